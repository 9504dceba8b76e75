//! The best deck known for each cell of each measure.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::model::measure::{Key, bucket};
use crate::model::{Measures, PlainCase, PlainGame};

/// Values below 64 have a cell each; above that there are 32 cells to each doubling.
pub(crate) const CELL_BITS: u32 = 6;

/// A measure's value, and the deck that gives it.
#[derive(Clone, Copy)]
pub(crate) struct Holder {
    pub value: u64,
    pub case: PlainCase,
}

/// The cells of one measure under one outcome.
pub(crate) struct Column {
    /// The highest value in each cell, by the cell's lowest value.
    pub cells: BTreeMap<u64, Holder>,
    pub lowest: Holder,
}

impl Column {
    pub fn highest(&self) -> Holder {
        *self.cells.values().next_back().unwrap_or(&self.lowest)
    }

    fn wants(&self, value: u64) -> bool {
        let cell = self.cells.get(&bucket(value, CELL_BITS));
        value < self.lowest.value || cell.is_none_or(|best| value > best.value)
    }
}

pub(crate) struct Archive {
    pub game: &'static PlainGame,
    columns: FxHashMap<Key, Column>,
}

impl Archive {
    pub fn new(game: &'static PlainGame) -> Self {
        Self { game, columns: FxHashMap::default() }
    }

    /// Takes the deck for each of its measures in which it beats both this archive and `known`.
    pub fn offer(&mut self, case: &PlainCase, measures: &Measures, known: Option<&Self>) {
        for &(key, value) in &measures.values {
            if known
                .and_then(|known| known.columns.get(&key))
                .is_none_or(|column| column.wants(value))
            {
                self.insert(key, Holder { value, case: *case });
            }
        }
    }

    fn insert(&mut self, key: Key, holder: Holder) {
        let column = self
            .columns
            .entry(key)
            .or_insert_with(|| Column { cells: BTreeMap::new(), lowest: holder });
        let cell = column.cells.entry(bucket(holder.value, CELL_BITS)).or_insert(holder);
        if holder.value > cell.value {
            *cell = holder;
        }
        if holder.value < column.lowest.value {
            column.lowest = holder;
        }
    }

    /// Keeps each cell's best; on a tie, the one already here.
    pub fn absorb(&mut self, other: Self) {
        for (key, column) in other.columns {
            for holder in column.cells.into_values().chain([column.lowest]) {
                self.insert(key, holder);
            }
        }
    }

    /// Headline measures first, and otherwise in an order that does not depend on the search.
    pub fn columns(&self) -> Vec<(Key, &Column)> {
        let mut columns: Vec<_> = self.columns.iter().map(|(&key, column)| (key, column)).collect();
        columns.sort_by_key(|&(key, _)| {
            (!self.game.headline_measures.contains(&key.name), key.name, key.nth, key.outcome)
        });
        columns
    }
}

/// Only the commands store an archive and report on it.
#[cfg(feature = "cli")]
mod stored {
    use rustc_hash::FxHashSet;

    use super::Archive;
    use crate::generate::climb::{Crash, Probe};
    use crate::generate::suite::{Entry, HIGHEST, LOWEST, SPREAD};

    impl Archive {
        /// Measures the decks afresh, so that an archive outlives any change to the measures. Gives
        /// the scout's crashes, whose decks are left out.
        pub fn restore(&mut self, entries: &[Entry]) -> Vec<Crash> {
            let mut probe = Probe::new(self.game);
            for entry in entries {
                if let Some(measures) = probe.measure(&entry.case) {
                    self.offer(&entry.case, measures, None);
                }
            }
            probe.crashes
        }

        /// Every deck, once, with the records first.
        pub fn entries(&self) -> Vec<Entry> {
            let columns = self.columns();
            let mut held = Vec::new();
            for &(key, column) in &columns {
                held.extend([(HIGHEST, key, column.highest()), (LOWEST, key, column.lowest)]);
            }
            for &(key, column) in &columns {
                held.extend(column.cells.values().map(|&holder| (SPREAD, key, holder)));
            }
            let mut seen = FxHashSet::default();
            held.retain(|(_, _, holder)| seen.insert(holder.case));
            held.into_iter()
                .map(|(reason, key, holder)| Entry::new(reason, key, holder.value, holder.case))
                .collect()
        }

        pub fn cell_count(&self) -> u64 {
            self.columns.values().map(|column| column.cells.len() as u64).sum()
        }
    }
}
