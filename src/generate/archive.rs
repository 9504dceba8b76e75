//! The best deck known for each cell of each measure.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::model::measure::{Key, bucket};
use crate::model::{Case, Game, Measures};

/// Values below 64 have a cell each; above that there are 32 cells to each doubling.
pub(crate) const CELL_BITS: u32 = 6;

/// A measure's value, and the deck that gives it.
pub(crate) type Holder<G> = (u64, Case<G>);

/// The cells of one measure under one outcome.
pub(crate) struct Column<G> {
    /// The highest value in each cell, by the cell's lowest value.
    pub cells: BTreeMap<u64, Holder<G>>,
    pub lowest: Holder<G>,
}

impl<G: Game> Column<G> {
    pub fn highest(&self) -> Holder<G> {
        *self.cells.values().next_back().unwrap_or(&self.lowest)
    }

    fn wants(&self, value: u64) -> bool {
        value < self.lowest.0
            || self.cells.get(&bucket(value, CELL_BITS)).is_none_or(|&(best, _)| value > best)
    }
}

pub(crate) struct Archive<G>(FxHashMap<Key, Column<G>>);

impl<G: Game> Archive<G> {
    pub fn new() -> Self {
        Self(FxHashMap::default())
    }

    /// Takes the deck for each of its measures in which it beats both this archive and `known`.
    pub fn offer(&mut self, case: &Case<G>, measures: &Measures, known: Option<&Self>) {
        for &(key, value) in &measures.values {
            if known.and_then(|known| known.0.get(&key)).is_none_or(|column| column.wants(value)) {
                self.insert(key, (value, *case));
            }
        }
    }

    fn insert(&mut self, key: Key, holder: Holder<G>) {
        let column =
            self.0.entry(key).or_insert_with(|| Column { cells: BTreeMap::new(), lowest: holder });
        let cell = column.cells.entry(bucket(holder.0, CELL_BITS)).or_insert(holder);
        if holder.0 > cell.0 {
            *cell = holder;
        }
        if holder.0 < column.lowest.0 {
            column.lowest = holder;
        }
    }

    /// Keeps each cell's best; on a tie, the one already here.
    pub fn absorb(&mut self, other: Self) {
        for (key, column) in other.0 {
            column
                .cells
                .into_values()
                .chain([column.lowest])
                .for_each(|holder| self.insert(key, holder));
        }
    }

    /// Headline measures first, and otherwise in an order that does not depend on the search.
    pub fn columns(&self) -> Vec<(Key, &Column<G>)> {
        let mut columns: Vec<_> = self.0.iter().map(|(&key, column)| (key, column)).collect();
        columns.sort_by_key(|&(key, _)| (!key.is_headline::<G>(), key.name, key.nth, key.outcome));
        columns
    }

    pub fn cell_count(&self) -> u64 {
        self.0.values().map(|column| column.cells.len() as u64).sum()
    }
}
