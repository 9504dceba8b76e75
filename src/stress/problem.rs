//! The seam: where inputs come from, what the right answer is, and how an input shrinks.

use std::path::Path;

use anyhow::Result;

use super::runner::{Runner, Trial};
use super::shrinker::Shrinker;
use crate::judge::TestFiles;
use crate::report::{FindingReport, Report};
use crate::run::{Budget, Clock, Progress};
use crate::store::{FindingFiles, FindingStore};
use crate::timing::{Benchmark, Versions};

/// What a program is meant to solve.
pub(crate) trait Problem: Sync {
    /// An input, its answer, and where they came from.
    type Test: AsRef<TestFiles> + Clone + Send + Sync;
    /// How far one search has come through the drawn tests.
    type Supply: Default + Sync;

    /// A report of nothing run yet.
    fn open_report(&self) -> Report;

    /// The budget for the drawn tests.
    fn budget(&self) -> Budget;

    /// Saved findings, and the judge's or the user's own tests. These go first, and use no budget.
    fn given_tests(&self) -> Result<Vec<Self::Test>>;

    /// One judged run. Its test may be the part of this one that fails.
    fn trial(&self, runner: &Runner, test: Self::Test) -> Result<Trial<Self::Test>>;

    /// Draws the next test and runs it. `None` once there is no more, or no more time.
    fn next_trial(
        &self,
        runner: &Runner,
        supply: &Self::Supply,
        clock: Clock,
    ) -> Result<Option<Trial<Self::Test>>>;

    /// What one trial adds to a report's counts.
    fn tally(&self, trial: &Trial<Self::Test>, supply: &Self::Supply) -> Report;

    /// Adds what only the whole of the plain build's search shows, such as that it checked nothing.
    fn close_report(&self, supply: &Self::Supply, report: &mut Report) -> Result<()>;

    fn save(&self, trial: &Trial<Self::Test>, store: &FindingStore) -> FindingFiles;

    fn shrink(&self, shrinker: &mut Shrinker<Self::Test>) -> Result<()>;

    /// The report's entry, for a failure that is saved in these files.
    fn explain(&self, shrunk: &Shrinker<Self::Test>, files: &FindingFiles)
    -> Result<FindingReport>;

    /// Chooses the inputs for timing, and runs the benchmark on them.
    fn time(
        &self,
        benchmark: Benchmark,
        versions: &impl Versions<Test = Self::Test, Error = anyhow::Error>,
        given: Vec<Self::Test>,
        report: &mut Report,
    ) -> Result<()>;
}

/// What a search needs from its caller.
pub(crate) struct Context<'a> {
    pub jobs: usize,
    pub store: FindingStore,
    pub replay_command: &'a (dyn Fn(&Path) -> String + Sync),
    pub progress: &'a (dyn Fn(Progress) + Sync),
    /// Hears of a failure at once, since the report may be seconds away.
    pub notify: &'a (dyn Fn(&str) + Sync),
}
