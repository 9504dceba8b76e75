//! The library's way to ask whether a new engine is still right, and really faster.

use std::marker::PhantomData;
use std::path::PathBuf;
use std::time::Duration;

use super::benchmark::Benchmark;
use super::rivals::{InThisProcess, check_and_time};
use crate::model::{Engine, Game, PlainEngine, PlainGame};
use crate::report::Report;
use crate::run::{Budget, CheckError, PlainCheck};
use crate::store::FindingStore;

/// Checks a new engine as [`check`](crate::check) does, and then times it against an old one.
///
/// The two take turns at [`Engine::play_batch`] on the same shuffles, and on the hard suite. A
/// call is timed from start to end, less the time that its thread waits for a core. Run it with
/// `--release`.
///
/// ```no_run
/// use twindeck::Comparison;
/// use twindeck::games::hit_or_miss::{Fast, Naive};
///
/// let report = Comparison::new(Naive, Fast::default()).run()?;
/// print!("{report}");
/// assert!(report.passed() && report.timing()[0].low > 10.0);
/// # Ok::<(), twindeck::CheckError>(())
/// ```
///
/// In a test, it can be a gate:
///
/// ```no_run
/// # use twindeck::games::hit_or_miss::{Fast, Naive as OldEngine};
/// # #[allow(non_snake_case)] let NewEngine = Fast::default();
/// twindeck::Comparison::new(OldEngine, NewEngine).fail_if_slower(0.05).assert();
/// ```
#[must_use]
pub struct Comparison<G: Game>(PlainComparison, PhantomData<G>);

/// All of a [`Comparison`] but the type of its game.
struct PlainComparison {
    old: PlainEngine<'static>,
    check: PlainCheck,
    benchmark: Benchmark,
}

impl<G: Game> Comparison<G> {
    /// The check is that of [`Check::new`](crate::Check::new), and the timing stops as soon as its answer is
    /// clear, or after forty seconds.
    pub fn new(old: impl Engine<G>, new: impl Engine<G>) -> Self {
        let mut check = PlainCheck::new(PlainGame::of::<G>(), PlainEngine::new(new));
        check.harness.fail_fast = true;
        let benchmark = Benchmark { time: None, gate: None };
        Self(PlainComparison { old: PlainEngine::new(old), check, benchmark }, PhantomData)
    }

    /// Checks the new engine on just this many cases.
    pub fn cases(mut self, cases: u64) -> Self {
        self.0.check.budget = Budget::of_cases(cases);
        self
    }

    /// Times the two for this long.
    pub fn time(mut self, time: Duration) -> Self {
        self.0.benchmark.time = Some(time);
        self
    }

    /// Chooses the fresh decks.
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.check.seed = seed;
        self
    }

    /// Saves findings in this folder, and replays those that are there.
    pub fn findings(mut self, folder: impl Into<PathBuf>) -> Self {
        self.0.check.harness.store = Some(FindingStore::new(folder));
        self
    }

    /// Passes only if the new engine surely takes no more than this fraction longer, such as `0.05`.
    /// While that is unclear, the timing goes on for up to four times as long.
    pub fn fail_if_slower(mut self, fraction: f64) -> Self {
        self.0.benchmark.gate = Some(fraction.max(0.0));
        self
    }

    /// A wrong new engine is not timed, and a wrong old one gets a note. An old one that hangs or
    /// crashes leaves the comparison with no verdict, and its deck is named.
    ///
    /// # Errors
    /// If a saved finding cannot be read.
    pub fn run(self) -> Result<Report, CheckError> {
        self.0.run()
    }

    /// Runs the comparison as a test, and prints the report.
    ///
    /// # Panics
    /// With the report, unless it has passed.
    #[track_caller]
    pub fn assert(self) {
        self.0.assert();
    }
}

impl PlainComparison {
    fn run(self) -> Result<Report, CheckError> {
        let Self { old, check, benchmark } = self;
        let mut harness = check.harness.clone();
        harness.engines.checked.push(old);
        check_and_time(check, benchmark, &|| Ok(Box::new(InThisProcess::new(harness.clone()))))
    }

    #[track_caller]
    fn assert(self) {
        match self.run() {
            Ok(report) if report.passed() => print!("{report}"),
            Ok(report) => panic!("{report}"),
            Err(error) => panic!("{error}"),
        }
    }
}
