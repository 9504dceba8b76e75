//! Improves an archive in generations. A generation's tasks all read the same archive and are
//! merged in order, so the number of threads never changes the result.

use rayon::prelude::*;

use super::{Budget, Harness, Plan, Rerun, play};
use crate::diff::isolate::{NoOutcome, Role, install_panic_hook};
use crate::diff::{Engines, Failure};
use crate::generate::archive::Archive;
use crate::generate::climb::{Crash, Probe};
use crate::generate::select::select;
use crate::generate::suite;
use crate::generate::task::{Method, Task};
use crate::model::random::rng_for;
use crate::model::{Block, Finding, Game, InPlay, PlainGame, Shard, Source};
use crate::report::{Command, FindingReport, Header, Report};
use crate::store::FindingStore;

/// A generation repeats one round of tasks, so that many threads can share it.
const ROUNDS_PER_GENERATION: usize = 4;
/// Climbing and sampling tasks take a few hundredths of a second.
const CLIMB_STEPS: u64 = 1024;
const SAMPLED_DECKS: u64 = 32_768;
/// The game's own search takes seconds, so it runs in one generation of this many.
const SEARCH_INTERVAL: u64 = 32;
const SEARCHED_GAMES: u64 = 425_000;

/// Searches `cases` decks for rare games, on all cores, and gives a text for [`Game::HARD_SUITE`].
/// The same seed and count give the same text. It installs the [panic hook](crate::Check#handlers).
///
/// # Panics
/// With a report, if [`Game::scout`] panics. The deck is saved in `findings/`.
pub fn hunt<G: Game>(seed: u64, cases: u64) -> String {
    suite_of(PlainGame::of::<G>(), seed, cases)
}

fn suite_of(game: &'static PlainGame, seed: u64, cases: u64) -> String {
    let mut hunt = Hunt::new(game, seed, Shard::WHOLE);
    while hunt.cases < cases && hunt.first_panic().is_none() {
        hunt.advance(cases - hunt.cases, &|| false);
    }
    if hunt.first_panic().is_some() {
        let rerun = Rerun::of_this_thread(None);
        let mut harness = Harness::new(Engines::new(game, vec![(game.scout)()]), rerun);
        harness.store = Some(FindingStore::new(FindingStore::DEFAULT_FOLDER));
        panic!("{}", hunt.confirm(harness));
    }
    suite::to_text(&select(&hunt.archive))
}

pub(crate) struct Hunt {
    pub archive: Archive,
    /// Carried over when a hunt resumes, so that it does not repeat itself.
    pub generations: u64,
    /// Decks played since this value was made.
    pub cases: u64,
    /// If not empty, only measures with these names are climbed.
    pub focus: Vec<String>,
    pub crashes: Vec<Crash>,
    seed: u64,
    shard: Shard,
    can_sample: bool,
    can_search: bool,
}

impl Hunt {
    pub fn new(game: &'static PlainGame, seed: u64, shard: Shard) -> Self {
        install_panic_hook();
        let mut probe = Probe::new(game);
        let can_sample = probe.sample(&mut rng_for(0, 0), None, 1, 1).is_some();
        Self {
            archive: Archive::new(game),
            generations: 0,
            cases: 0,
            focus: Vec::new(),
            crashes: probe.crashes,
            seed,
            shard,
            can_sample,
            can_search: (game.search)(0, 1).is_some(),
        }
    }

    /// Runs one generation of at most `most` decks. No task starts once `is_over`.
    pub fn advance(&mut self, most: u64, is_over: &(dyn Fn() -> bool + Sync)) {
        let mut columns = self.archive.columns();
        if !self.focus.is_empty() {
            columns.retain(|(key, _)| self.focus.iter().any(|name| key.is_named(name)));
        }
        let methods = self.methods(!columns.is_empty());
        let sizes = share_out(&methods, most);
        let first_number = self.shard.pick(self.generations) * methods.len() as u64;
        let run = |index: usize| {
            let rng = rng_for(self.seed, first_number + index as u64);
            let mut task = Task::new(rng, &self.archive, &columns);
            let decks = if is_over() { 0 } else { sizes[index] };
            task.run(methods[index], decks);
            (task.found, task.probe.crashes, decks)
        };
        let results: Vec<_> = (0..methods.len()).into_par_iter().with_max_len(1).map(run).collect();
        for (found, crashes, decks) in results {
            self.archive.absorb(found);
            self.crashes.extend(crashes);
            self.cases += decks;
        }
        self.generations += 1;
    }

    /// The next generation's tasks. Most of the time goes to climbing, which sets most records; a
    /// fresh start in each round keeps the archive from closing in on a few decks.
    fn methods(&self, has_goals: bool) -> Vec<Method> {
        let climb = if has_goals { Method::Climb } else { Method::Fresh };
        let sample = if self.can_sample { Method::Sample } else { climb };
        let searches = self.can_search && (self.generations + 1).is_multiple_of(SEARCH_INTERVAL);
        let search = if searches { Method::Search } else { climb };
        let round = [&[Method::Fresh][..], &[sample; 6], &[search], &[climb; 7], &[search]];
        round.concat().repeat(ROUNDS_PER_GENERATION)
    }

    /// A game that is only too long to measure is no fault.
    fn first_panic(&self) -> Option<&Crash> {
        self.crashes.iter().find(|crash| matches!(crash.cause, NoOutcome::Panic(_)))
    }

    /// A search that trusts the scout is drawn to its faults, so this compares the harness's
    /// engines on every record and every crash.
    pub fn confirm(&self, harness: Harness) -> Report {
        /// A scout that is badly broken crashes on most decks, and a few show why.
        const MAX_CRASHES: usize = 1000;
        /// Records are long games, so small blocks keep every thread busy.
        const RECORDS_PER_BLOCK: usize = 64;
        let crashes = self.first_panic().into_iter().chain(self.crashes.iter().take(MAX_CRASHES));
        let mut groups: Vec<_> = crashes.map(|crash| crash.cases.clone()).collect();
        let columns = self.archive.columns();
        for columns in columns.chunks(RECORDS_PER_BLOCK) {
            groups.push(columns.iter().map(|(_, column)| column.highest().case).collect());
        }
        let blocks =
            move |nth| Some(Block::new(Source::Records, groups.get(nth as usize)?.clone()));
        let store = harness.store.clone();
        let plan = Plan::new(
            self.archive.game,
            Header::new(Command::Hunt),
            Budget::UNLIMITED,
            Box::new(blocks),
        );
        let mut report = play(harness, plan, &|_| {});

        if let (Some(Crash { cases, cause }), []) = (self.first_panic(), report.findings()) {
            let failure =
                Failure::no_outcome(Role::Scout, "the scout", InPlay::games(cases), cause.clone());
            let finding = Finding::of(cases);
            let mut unrepeated = FindingReport::of_failure(&failure, &finding);
            if let Some(store) = store {
                unrepeated.set_files(&store.save(&finding, &failure.summary, || None));
            }
            report.add_finding(FindingReport { flaky: true, ..unrepeated });
        }
        report
    }
}

/// The decks for each task, `most` at most in all. A short generation shrinks every task alike.
fn share_out(methods: &[Method], most: u64) -> Vec<u64> {
    let full_size = |method: &Method| match method {
        Method::Fresh | Method::Climb => CLIMB_STEPS,
        Method::Sample => SAMPLED_DECKS,
        Method::Search => SEARCHED_GAMES,
    };
    let full: u64 = methods.iter().map(full_size).sum();
    let before =
        |task: usize| methods[..task].iter().map(full_size).sum::<u64>() * most.min(full) / full;
    (0..methods.len()).map(|task| before(task + 1) - before(task)).collect()
}
