//! Counts what a run has covered.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::generate::stream::SAVED;
use crate::model::Game;
use crate::model::measure::{Measures, bucket};
use crate::report::{Histogram, Report};

/// Four bars to each doubling keeps a report small.
const HISTOGRAM_BITS: u32 = 3;

/// One thread's counts.
#[derive(Default)]
pub(crate) struct Coverage {
    outcomes: FxHashMap<&'static str, u64>,
    sources: FxHashMap<&'static str, u64>,
    pub events: FxHashMap<&'static str, u64>,
    pub skipped: u64,
    pub screened: u64,
    replayed: u64,
    length: &'static str,
    /// By name and outcome. All piles or players share one histogram.
    measures: FxHashMap<(&'static str, &'static str), Tally>,
}

struct Tally {
    lowest: u64,
    highest: u64,
    bars: FxHashMap<u64, u64>,
}

impl Coverage {
    pub fn count<G: Game>(&mut self, source: &'static str, outcome: &G::Outcome) {
        // Saved findings differ from machine to machine, so they stay out of a run's totals.
        if source == SAVED {
            self.replayed += 1;
            return;
        }
        *self.sources.entry(source).or_default() += 1;
        *self.outcomes.entry(G::outcome_kind(outcome)).or_default() += 1;
    }

    pub fn add_measures(&mut self, measures: &Measures) {
        self.length = measures.values.first().map_or(self.length, |(key, _)| key.name);
        for &(key, value) in &measures.values {
            let first = || Tally { lowest: value, highest: value, bars: FxHashMap::default() };
            let tally = self.measures.entry((key.name, key.outcome)).or_insert_with(first);
            (tally.lowest, tally.highest) = (tally.lowest.min(value), tally.highest.max(value));
            *tally.bars.entry(bucket(value, HISTOGRAM_BITS)).or_default() += 1;
        }
    }

    pub fn report<G: Game>(&self) -> Report {
        let owned = |counts: &FxHashMap<&str, u64>| -> BTreeMap<_, _> {
            counts.iter().map(|(&name, &count)| (name.to_owned(), count)).collect()
        };
        let histogram = |(&(name, outcome), tally): (&(&str, &str), &Tally)| Histogram {
            name: name.to_owned(),
            outcome: outcome.to_owned(),
            headline: name == self.length || G::HEADLINE_MEASURES.contains(&name),
            best_known: None,
            lowest: tally.lowest,
            highest: tally.highest,
            bars: tally.bars.iter().map(|(&start, &count)| (start, count)).collect(),
        };
        let longest = self
            .measures
            .iter()
            .filter(|(key, _)| key.0 == self.length)
            .map(|(_, tally)| tally.highest)
            .max();
        Report {
            cases: self.outcomes.values().sum(),
            outcomes: owned(&self.outcomes),
            sources: owned(&self.sources),
            events: owned(&self.events),
            skipped: self.skipped,
            screened: self.screened,
            replayed: self.replayed,
            longest: longest.map(|value| (value, self.length.to_owned())),
            measures: self.measures.iter().map(histogram).collect(),
            ..Report::new::<G>()
        }
    }
}
