//! The way in from a test.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::kinds::Kinds;
use super::pair::{Pair, PlainPair};
use super::play::outside_a_run;
use super::settle::Subject;
use super::trial::Trial;
use crate::diff::Detail;
use crate::diff::isolate::{EngineThread, Guards, NoOutcome};
use crate::model::Verdict;
use crate::report::{Command, FindingReport, Header, Report};
use crate::run::{Budget, CheckError, Replay, all_cores, assert_passed, run_in_turn};
use crate::store::FindingStore;

const DEFAULT_RUNS: u64 = 100_000;

/// Checks a pair with the settings of [`Search::new`]. It installs
/// [handlers in the process](crate::Check#handlers).
///
/// # Panics
/// With the report, at the first difference.
#[track_caller]
pub fn check<P: Pair>() {
    Search::<P>::new().assert();
}

/// A search for operations on which a [`Pair`] differs. It replays saved findings, and then plays
/// fresh runs on all cores. It stops at the first fault, which it shrinks and saves.
///
/// If the environment variable `TWINDECK_REPLAY` names a path, only that is played.
#[must_use]
pub struct Search<P>(PlainSearch, PhantomData<fn() -> P>);

/// All of a [`Search`] but the type of its pair.
struct PlainSearch {
    pair: PlainPair,
    seed: u64,
    budget: Budget,
    jobs: usize,
    guards: Guards,
    findings: PathBuf,
    replay: Option<PathBuf>,
}

/// The part of a findings folder that all pairs share.
pub(super) fn folder_in(findings: impl AsRef<Path>) -> PathBuf {
    findings.as_ref().join("ops")
}

impl<P: Pair> Default for Search<P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: Pair> Search<P> {
    /// Searches with seed 0 until 100,000 runs or 8 seconds, whichever comes first. Findings go to
    /// `findings/ops/`.
    pub fn new() -> Self {
        Self(PlainSearch::new(PlainPair::of::<P>()), PhantomData)
    }

    /// Chooses the runs.
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.seed = seed;
        self
    }

    /// Plays just this many runs, however long they take.
    pub fn runs(mut self, runs: u64) -> Self {
        self.0.budget = Budget::of_cases(runs);
        self
    }

    /// Searches for just this long. Shrinking a fault takes more.
    pub fn time(mut self, time: Duration) -> Self {
        self.0.budget = Budget::of_time(time);
        self
    }

    /// Plays on this many threads, in place of one for each core. 0 counts as 1.
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.0.jobs = jobs.max(1);
        self
    }

    /// Calls the pair hung after this long in one call, in place of 5 seconds.
    pub fn hang_limit(mut self, limit: Duration) -> Self {
        self.0.guards = Guards::with_limit(limit);
        self
    }

    /// Saves findings under `ops/` in this folder, and replays those that are there.
    pub fn findings(mut self, folder: impl Into<PathBuf>) -> Self {
        self.0.findings = folder.into();
        self
    }

    /// Plays only a finding or a libFuzzer artifact, or those in a folder.
    pub fn replay(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.replay = Some(path.into());
        self
    }

    /// Runs the search. If the pair kills the process, this saves the operations, prints the findings
    /// of every check in the process to standard error, and exits with status 1.
    ///
    /// # Errors
    /// If a saved finding cannot be read.
    pub fn run(self) -> Result<Report, CheckError> {
        self.0.run()
    }

    /// Runs the search as a test.
    ///
    /// # Panics
    /// With the report, if anything is found, no operation was done, or a finding cannot be replayed.
    #[track_caller]
    pub fn assert(self) {
        assert_passed(self.0.run());
    }
}

impl PlainSearch {
    fn new(pair: PlainPair) -> Self {
        Self {
            pair,
            seed: 0,
            budget: Budget::by_default(Budget::TIME_OF_A_TEST, Some(DEFAULT_RUNS)),
            jobs: all_cores(),
            guards: Guards::default(),
            findings: FindingStore::DEFAULT_FOLDER.into(),
            replay: None,
        }
    }

    /// An operation may hold a structure that its `Arbitrary` builds, so this is guarded too.
    fn learn_the_kinds(&self) -> Result<Kinds, NoOutcome> {
        let pair = self.pair;
        let learn = move || outside_a_run(|| Kinds::of(pair));
        EngineThread::new(self.guards).run(learn).unwrap_or_else(|loss| Err(loss.cause))
    }

    /// There is nothing to save, since every search starts with the same samples.
    fn report_on_the_enum(&self, cause: NoOutcome) -> Report {
        let verdict = if let NoOutcome::Hang(_) = cause { Verdict::TLE } else { Verdict::RE };
        let summary = format!("before any run, the operations' `Arbitrary` or `Debug` {cause}");
        let mut report = Report::titled(self.pair.name, Header::new(Command::Ops));
        report.add_finding(FindingReport::new(verdict, summary, Detail::default()));
        report
    }

    fn run(&self) -> Result<Report, CheckError> {
        run_in_turn(&mut |rerun| {
            let kinds = match self.learn_the_kinds() {
                Ok(kinds) => Arc::new(kinds),
                Err(cause) => return Ok(self.report_on_the_enum(cause)),
            };
            let subject = Subject { kinds, guards: self.guards, folder: None, rerun };
            if let Some(Replay { path, may_be_idle }) = Replay::asked_for(self.replay.clone())? {
                let mut trial = Trial::new(subject, None);
                trial.replay(&path)?;
                return Ok(trial.finish(may_be_idle));
            }
            let folder = folder_in(&self.findings);
            let mut trial =
                Trial::new(Subject { folder: Some(folder.clone()), ..subject }, Some(self.seed));
            if folder.is_dir() {
                trial.replay(&folder)?;
            }
            trial.search(self.budget, self.jobs);
            Ok(trial.finish(false))
        })
    }
}
