//! Improves an archive in generations. A generation's tasks all read the same archive and are
//! merged in order, so the number of threads never changes the result.

use fastrand::Rng;
use rayon::prelude::*;

use crate::generate::archive::{Archive, Column};
use crate::generate::climb::{Goal, Probe, SAMPLE_BATCH, fresh_start};
use crate::generate::decks::rng_for;
use crate::generate::suite;
use crate::model::measure::Key;
use crate::model::{Case, Game, Measures};
use crate::report::Shard;

const TASKS_PER_GENERATION: u64 = 64;
/// Climbing and sampling tasks take a few hundredths of a second.
const CLIMB_STEPS: u64 = 1024;
const SAMPLED_DECKS: u64 = 32_768;
/// The game's own search takes seconds, so it runs in one generation of this many.
const SEARCH_INTERVAL: u64 = 32;
const SEARCHED_GAMES: u64 = 425_000;
/// Of each batch of sampled decks, this many are measured.
const MEASURED_PER_BATCH: usize = 16;

/// Searches `cases` decks for rare games, on all cores, and gives a text for [`Game::HARD_SUITE`].
/// The same seed and count give the same text.
pub fn hunt<G: Game>(seed: u64, cases: u64) -> String {
    let mut hunt = Hunt::<G>::new(seed, Shard::WHOLE);
    while hunt.cases < cases {
        hunt.advance(cases - hunt.cases, &|| false);
    }
    suite::to_text(&suite::select(&hunt.archive))
}

pub(crate) struct Hunt<G> {
    pub archive: Archive<G>,
    /// Carried over when a hunt resumes, so that it does not repeat itself.
    pub generations: u64,
    /// Decks played since this value was made.
    pub cases: u64,
    /// If not empty, only measures with these names are climbed.
    pub focus: Vec<String>,
    /// Decks on which the scout failed.
    pub mishaps: Vec<Case<G>>,
    seed: u64,
    shard: Shard,
    can_sample: bool,
    can_search: bool,
}

#[derive(Clone, Copy)]
enum Method {
    Fresh,
    Climb,
    Sample,
    Search,
}

impl<G: Game> Hunt<G> {
    pub fn new(seed: u64, shard: Shard) -> Self {
        let can_sample = Probe::<G>::new().sample(&mut rng_for(0, 0), None, 1, 1).is_some();
        Self {
            archive: Archive::new(),
            generations: 0,
            cases: 0,
            focus: Vec::new(),
            mishaps: Vec::new(),
            seed,
            shard,
            can_sample,
            can_search: G::search(0, 1).is_some(),
        }
    }

    /// Runs one generation of at most `most` decks. No task starts once `is_over`.
    pub fn advance(&mut self, most: u64, is_over: &(dyn Fn() -> bool + Sync)) {
        let mut columns = self.archive.columns();
        columns.retain(|(key, _)| {
            self.focus.is_empty() || self.focus.iter().any(|name| key.is_named(name))
        });
        let searches = self.can_search && (self.generations + 1).is_multiple_of(SEARCH_INTERVAL);
        let plan = |task: u64| match task % 16 {
            7 | 15 if searches => (Method::Search, SEARCHED_GAMES),
            0 => (Method::Fresh, CLIMB_STEPS),
            1..=6 if self.can_sample => (Method::Sample, SAMPLED_DECKS),
            _ if columns.is_empty() => (Method::Fresh, CLIMB_STEPS),
            _ => (Method::Climb, CLIMB_STEPS),
        };
        // A short last generation shrinks every task alike.
        let full: u64 = (0..TASKS_PER_GENERATION).map(|task| plan(task).1).sum();
        let size = most.min(full);
        let decks_before =
            |task: u64| (0..task).map(|task| plan(task).1).sum::<u64>() * size / full;
        let first = self.shard.pick(self.generations) * TASKS_PER_GENERATION;
        let run = |task: u64| {
            let mut run = Task {
                rng: rng_for(self.seed, first + task),
                probe: Probe::new(),
                known: &self.archive,
                found: Archive::new(),
            };
            let decks = if is_over() { 0 } else { decks_before(task + 1) - decks_before(task) };
            match plan(task).0 {
                Method::Fresh => run.fresh(decks),
                Method::Climb => run.climb(&columns, decks),
                Method::Sample => run.sample(&columns, decks),
                Method::Search => run.search(decks),
            }
            (run.found, run.probe.mishaps, decks)
        };
        let tasks: Vec<u64> = (0..TASKS_PER_GENERATION).collect();
        let results: Vec<_> = tasks.into_par_iter().with_max_len(1).map(run).collect();
        for (found, mishaps, decks) in results {
            self.cases += decks;
            self.archive.absorb(found);
            self.mishaps.extend(mishaps);
        }
        self.generations += 1;
    }
}

struct Task<'a, G: Game> {
    rng: Rng,
    probe: Probe<G>,
    known: &'a Archive<G>,
    found: Archive<G>,
}

impl<G: Game> Task<'_, G> {
    fn offer(&mut self, case: &Case<G>) {
        self.probe
            .measure(case)
            .inspect(|measures| self.found.offer(case, measures, Some(self.known)));
    }

    fn fresh(&mut self, decks: u64) {
        for _ in 0..decks {
            let case = fresh_start(&mut self.rng);
            self.offer(&case);
        }
    }

    fn search(&mut self, games: u64) {
        let cases = G::search(self.rng.u64(..), games as usize).unwrap_or_default();
        cases.iter().filter(|case| case.is_standard()).for_each(|case| self.offer(case));
    }

    /// A goal, a third of the time a headline one, and a deck that is at or near its record.
    fn choose(&mut self, columns: &[(Key, &Column<G>)]) -> Option<(Goal, Case<G>)> {
        let rng = &mut self.rng;
        let headlines = columns.partition_point(|(key, _)| key.is_headline::<G>());
        let among = if headlines > 0 && rng.u8(..3) == 0 { &columns[..headlines] } else { columns };
        let &(key, column) = rng.choice(among)?;
        let lowest = column.lowest.0 > 0 && rng.u8(..8) == 0;
        // Runners-up are other decks altogether, so they lead out of the record's dead end.
        let rank = (rng.f64().powi(8) * column.cells.len() as f64) as usize;
        let holder = if lowest {
            column.cells.values().nth(rank)
        } else {
            column.cells.values().nth_back(rank)
        };
        Some((Goal { key, lowest }, holder?.1))
    }

    fn climb(&mut self, columns: &[(Key, &Column<G>)], steps: u64) {
        let Some((goal, start)) = self.choose(columns) else { return };
        let visit = |case: &Case<G>, measures: &Measures, _| {
            self.found.offer(case, measures, Some(self.known))
        };
        self.probe.climb(&mut self.rng, start, goal, steps, visit);
    }

    /// Plays at the engine's full speed, half the time on decks that open as a rare game does.
    fn sample(&mut self, columns: &[(Key, &Column<G>)], decks: u64) {
        for start in (0..decks).step_by(SAMPLE_BATCH) {
            let parent = self.choose(columns).filter(|_| self.rng.bool());
            let parent =
                parent.map(|(_, case)| (case, self.rng.usize(..case.cards().len() * 5 / 6 + 1)));
            let size = SAMPLE_BATCH.min((decks - start) as usize);
            let best = self.probe.sample(&mut self.rng, parent, size, MEASURED_PER_BATCH);
            best.iter().flatten().for_each(|case| self.offer(case));
        }
    }
}
