//! One seeded piece of a hunt: it tries to beat an archive by one method.

use fastrand::Rng;

use super::archive::{Archive, Column};
use super::climb::{Goal, Opening, Probe, SAMPLE_BATCH, fresh_start};
use crate::model::measure::Key;
use crate::model::{Measures, PlainCase};

/// Of each batch of sampled decks, this many are measured.
const MEASURED_PER_BATCH: usize = 16;
/// Headline measures are a few among hundreds, so they get a share of their own.
const HEADLINE_ONE_IN: u8 = 3;
/// Low records are sooner reached than high ones, since most measures stop at 0.
const LOWEST_ONE_IN: u8 = 3;
/// A start's rank is a uniform fraction to this power, so most starts are near the record.
const RANK_BIAS: i32 = 8;

#[derive(Clone, Copy)]
pub(crate) enum Method {
    /// Built, patterned and shuffled decks, as they come.
    Fresh,
    /// Annealing on one measure.
    Climb,
    /// Many decks at the engine's full speed, of which the most promising are measured.
    Sample,
    /// The game's own [`Game::search`](crate::Game::search).
    Search,
}

pub(crate) struct Task<'a> {
    rng: Rng,
    known: &'a Archive,
    /// The measures to work on, headlines first.
    columns: &'a [(Key, &'a Column)],
    pub probe: Probe,
    /// The decks that beat the known archive.
    pub found: Archive,
}

impl<'a> Task<'a> {
    pub fn new(rng: Rng, known: &'a Archive, columns: &'a [(Key, &'a Column)]) -> Self {
        Self { rng, known, columns, probe: Probe::new(known.game), found: Archive::new(known.game) }
    }

    pub fn run(&mut self, method: Method, decks: u64) {
        match method {
            Method::Fresh => self.fresh(decks),
            Method::Climb => self.climb(decks),
            Method::Sample => self.sample(decks),
            Method::Search => self.search(decks),
        }
    }

    fn offer(&mut self, case: &PlainCase) {
        if let Some(measures) = self.probe.measure(case) {
            self.found.offer(case, measures, Some(self.known));
        }
    }

    fn fresh(&mut self, decks: u64) {
        for _ in 0..decks {
            let case = fresh_start(self.known.game, &mut self.rng);
            self.offer(&case);
        }
    }

    fn search(&mut self, games: u64) {
        for case in (self.known.game.search)(self.rng.u64(..), games as usize).unwrap_or_default() {
            if case.is_standard() {
                self.offer(&case);
            }
        }
    }

    fn climb(&mut self, steps: u64) {
        let Some((goal, start)) = self.choose_goal() else { return };
        let visit = |case: &PlainCase, measures: &Measures, _| {
            self.found.offer(case, measures, Some(self.known))
        };
        self.probe.climb(&mut self.rng, start, goal, steps, visit);
    }

    /// Half the batches open as a rare game does.
    fn sample(&mut self, decks: u64) {
        for start in (0..decks).step_by(SAMPLE_BATCH) {
            let mut opening = None;
            if let Some((_, case)) = self.choose_goal()
                && self.rng.bool()
            {
                // The last sixth is always redrawn, or the batch would repeat itself.
                let kept = self.rng.usize(..=case.cards().len() * 5 / 6);
                opening = Some(Opening { case, kept });
            }
            let size = SAMPLE_BATCH.min((decks - start) as usize);
            let best = self.probe.sample(&mut self.rng, opening, size, MEASURED_PER_BATCH);
            for case in best.unwrap_or_default() {
                self.offer(&case);
            }
        }
    }

    /// A goal, and a deck that is at or near its record.
    fn choose_goal(&mut self) -> Option<(Goal, PlainCase)> {
        let rng = &mut self.rng;
        let mut columns = self.columns;
        let headlines = columns
            .partition_point(|(key, _)| self.known.game.headline_measures.contains(&key.name));
        if headlines > 0 && rng.u8(..HEADLINE_ONE_IN) == 0 {
            columns = &columns[..headlines];
        }
        let &(key, column) = rng.choice(columns)?;
        let lowest = column.lowest.value > 0 && rng.u8(..LOWEST_ONE_IN) == 0;
        // Runners-up are other decks altogether, so they lead out of the record's dead end.
        let rank = (rng.f64().powi(RANK_BIAS) * column.cells.len() as f64) as usize;
        let mut holders = column.cells.values();
        let holder = if lowest { holders.nth(rank) } else { holders.nth_back(rank) };
        Some((Goal { key, lowest }, holder?.case))
    }
}
