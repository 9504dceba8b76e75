//! Counts what a run has covered.

use rustc_hash::FxHashMap;

use super::{Counts, Header, Histogram, Report};
use crate::diff::StateCount;
use crate::model::measure::bucket;
use crate::model::{Measures, PlainGame, Source};

/// Four bars to each doubling keeps a report small.
const HISTOGRAM_BITS: u32 = 3;

/// One thread's counts.
#[derive(Default)]
pub(crate) struct Coverage {
    pub skipped: u64,
    pub states: Option<StateCount>,
    outcomes: FxHashMap<&'static str, u64>,
    sources: FxHashMap<Source, u64>,
    events: FxHashMap<&'static str, u64>,
    pub screened: u64,
    pub replayed: u64,
    pub parsed: u64,
    suite_played: u64,
    /// The name of the measure that is a game's length.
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
    pub fn count(&mut self, source: Source, kind: &'static str) {
        // Saved findings differ from machine to machine, so they stay out of a run's totals.
        if source == Source::Saved {
            self.replayed += 1;
            return;
        }
        self.suite_played += u64::from(source == Source::HardSuite);
        *self.sources.entry(source).or_default() += 1;
        *self.outcomes.entry(kind).or_default() += 1;
    }

    pub fn count_event(&mut self, event: &'static str) {
        *self.events.entry(event).or_default() += 1;
    }

    pub fn add_measures(&mut self, measures: &Measures) {
        if let Some((key, _)) = measures.values.first() {
            self.length = key.name;
        }
        for &(key, value) in &measures.values {
            let first = || Tally { lowest: value, highest: value, bars: FxHashMap::default() };
            let tally = self.measures.entry((key.name, key.outcome)).or_insert_with(first);
            tally.lowest = tally.lowest.min(value);
            tally.highest = tally.highest.max(value);
            *tally.bars.entry(bucket(value, HISTOGRAM_BITS)).or_default() += 1;
        }
    }

    pub fn add_to(&self, game: &PlainGame, report: &mut Report) {
        let counts = Counts {
            cases: self.outcomes.values().sum(),
            outcomes: self.outcomes.iter().map(|(&kind, &n)| (kind.to_owned(), n)).collect(),
            sources: self.sources.iter().map(|(from, &n)| (from.name().to_owned(), n)).collect(),
            events: self.events.iter().map(|(&event, &n)| (event.to_owned(), n)).collect(),
            states: self.states,
            skipped: self.skipped,
            screened: self.screened,
            replayed: self.replayed,
            parsed: self.parsed,
            ..Counts::default()
        };
        let mut part = Report { counts, ..Report::new(game, Header::default()) };
        for (&(name, outcome), tally) in &self.measures {
            if name == self.length {
                part.counts.longest =
                    part.counts.longest.max(Some((tally.highest, name.to_owned())));
            }
            part.measures.push(Histogram {
                name: name.to_owned(),
                outcome: outcome.to_owned(),
                headline: name == self.length || game.headline_measures.contains(&name),
                lowest: tally.lowest,
                highest: tally.highest,
                bars: tally.bars.iter().map(|(&start, &count)| (start, count)).collect(),
            });
        }
        report.absorb(part);
        if let Some(suite) = &mut report.counts.suite {
            suite.played += self.suite_played;
        }
    }
}
