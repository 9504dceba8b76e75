//! The library's way to ask whether a new engine is still right, and really faster.

use std::cell::OnceCell;
use std::fs;
use std::hint::black_box;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::benchmark::Benchmark;
use super::decks::DeckWorkloads;
use super::versions::{Input, Sample, Version, Versions};
use crate::diff::isolate::{NoOutcome, Role, protect};
use crate::model::{Case, Engine, Game, Source};
use crate::report::Report;
use crate::run::{Check, CheckError};

/// More at once would only time the cache.
const MAX_CASES: usize = 16_384;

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
#[must_use]
pub struct Comparison<G: Game> {
    old: Box<dyn Engine<G>>,
    new: Arc<dyn Engine<G>>,
    check: Check<G>,
    seed: u64,
    benchmark: Benchmark,
}

impl<G: Game> Comparison<G> {
    /// The check is that of [`Check::new`], and the timing takes ten seconds, or up to forty
    /// while noise could hide a change of a tenth.
    pub fn new(old: impl Engine<G>, new: impl Engine<G>) -> Self {
        let new: Arc<dyn Engine<G>> = Arc::new(new);
        let check = Check::new(SharedEngine(Arc::clone(&new))).fail_fast();
        let benchmark = Benchmark { time: None, gate: None };
        Self { old: Box::new(old), new, check, seed: 0, benchmark }
    }

    /// Checks the new engine on just this many cases.
    pub fn cases(self, cases: u64) -> Self {
        Self { check: self.check.cases(cases), ..self }
    }

    /// Times the two for this long.
    pub fn time(mut self, time: Duration) -> Self {
        self.benchmark.time = Some(time);
        self
    }

    /// Chooses the fresh decks.
    pub fn seed(self, seed: u64) -> Self {
        Self { check: self.check.seed(seed), seed, ..self }
    }

    /// Saves findings in this folder, and replays those that are there.
    pub fn findings(self, folder: impl Into<PathBuf>) -> Self {
        Self { check: self.check.findings(folder), ..self }
    }

    /// Passes only if the new engine surely takes no more than this fraction longer, such as `0.05`.
    /// While that is unclear, the timing goes on for up to four times as long.
    pub fn fail_if_slower(mut self, fraction: f64) -> Self {
        self.benchmark.gate = Some(fraction.max(0.0));
        self
    }

    /// A wrong new engine is not timed, and a wrong old one gets a note.
    ///
    /// # Errors
    /// If a saved finding cannot be read.
    pub fn run(self) -> Result<Report, CheckError> {
        let mut report = self.check.run()?;
        report.timed.timing = Some(Vec::new());
        if report.passed() && !report.idle {
            let started = Instant::now();
            let engines = Engines { old: &*self.old, new: &*self.new, old_fault: OnceCell::new() };
            if let Err(NewFailed(cause)) = engines.time(self.benchmark, self.seed, &mut report) {
                report.add_gap(format!("the new engine passed its check, but then {cause}"));
            }
            report
                .notes
                .extend(engines.old_fault.get().map(|cause| format!("the old engine {cause}")));
            report.seconds += started.elapsed().as_secs_f64();
        }
        Ok(report)
    }

    /// Runs the comparison as a test, and prints the report.
    ///
    /// # Panics
    /// With the report, unless it has passed.
    #[track_caller]
    pub fn assert(self) {
        match self.run() {
            Ok(report) if report.passed() => print!("{report}"),
            Ok(report) => panic!("{report}"),
            Err(error) => panic!("{error}"),
        }
    }
}

struct NewFailed(String);

/// Cases that are played together, and their right outcomes.
struct Batch<G: Game> {
    cases: Vec<Case<G>>,
    outcomes: Vec<G::Outcome>,
}

struct Engines<'a, G: Game> {
    old: &'a dyn Engine<G>,
    new: &'a dyn Engine<G>,
    old_fault: OnceCell<String>,
}

impl<G: Game> Engines<'_, G> {
    fn time(&self, benchmark: Benchmark, seed: u64, report: &mut Report) -> Result<(), NewFailed> {
        let decks = DeckWorkloads {
            versions: self,
            adapt: &|case| (self.old.plays(&case) && self.new.plays(&case)).then_some(case),
            make_test: &|cases| Batch {
                cases: cases.to_vec(),
                outcomes: G::scout().play_batch(cases),
            },
            max_cases: MAX_CASES,
            start_up: None,
        };
        let workloads = Vec::from_iter(decks.uniform(seed)?.into_iter().chain(decks.hard_suite()?));
        if workloads.is_empty() {
            report.add_gap("nothing was timed, since no standard case is played by both engines");
        }
        benchmark.run(self, workloads, &decks.suspects(Source::HardSuite, decks.suite()), report)
    }
}

impl<G: Game> Versions for Engines<'_, G> {
    type Test = Batch<G>;
    type Error = NewFailed;

    fn run(&self, version: Version, input: &Input<Batch<G>>) -> Result<Option<Sample>, NewFailed> {
        let Batch { cases, outcomes } = &input.test;
        let engine = if version == Version::Old { self.old } else { self.new };
        let (played, seconds) =
            timed(|| protect(Role::Helper, cases, || engine.play_batch(black_box(cases))));
        let fault = match &played {
            Ok(actual) => (0..cases.len())
                .find(|&at| actual.get(at) != Some(&outcomes[at]))
                .map(|at| format!("gives a wrong outcome for {}", cases[at])),
            Err(NoOutcome::Panic { location, message }) => {
                Some(format!("panics at {location}: {message}"))
            }
            Err(NoOutcome::TooLong) => Some("does not stop".to_owned()),
        };
        match fault {
            Some(fault) if version == Version::New => return Err(NewFailed(fault)),
            Some(fault) => _ = self.old_fault.set(fault),
            None => {}
        }
        Ok(played.is_ok().then_some(Sample { seconds, peak_bytes: 0 }))
    }
}

/// The result, and the seconds that it took but for any wait for a core.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    // Each wait that is taken off lies between the two readings of the clock.
    let started = Instant::now();
    let waited_before = wait_for_a_core();
    let result = work();
    let waited = wait_for_a_core().saturating_sub(waited_before);
    (result, started.elapsed().saturating_sub(waited).as_secs_f64())
}

/// This thread's total so far, which only Linux tells.
fn wait_for_a_core() -> Duration {
    let fields = fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    let nanoseconds = fields.split(' ').nth(1).and_then(|field| field.parse().ok());
    Duration::from_nanos(nanoseconds.unwrap_or(0))
}

/// Lets a check own the engine that is timed after it.
struct SharedEngine<G: Game>(Arc<dyn Engine<G>>);

impl<G: Game> Engine<G> for SharedEngine<G> {
    fn play(&self, case: &Case<G>) -> G::Outcome {
        self.0.play(case)
    }

    fn play_showing(&self, case: &Case<G>, show: &mut dyn FnMut(&G::State)) -> G::Outcome {
        self.0.play_showing(case, show)
    }

    fn play_batch(&self, cases: &[Case<G>]) -> Vec<G::Outcome> {
        self.0.play_batch(cases)
    }

    fn play_batch_showing(
        &self,
        cases: &[Case<G>],
        watched: usize,
        show: &mut dyn FnMut(&G::State),
    ) -> Vec<G::Outcome> {
        self.0.play_batch_showing(cases, watched, show)
    }

    fn plays(&self, case: &Case<G>) -> bool {
        self.0.plays(case)
    }

    fn name(&self) -> String {
        self.0.name()
    }
}
