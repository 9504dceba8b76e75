//! The library's way to ask whether a new engine is still right, and really faster.

use std::cell::{OnceCell, RefCell};
use std::fs;
use std::marker::PhantomData;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::benchmark::Benchmark;
use super::decks::DeckWorkloads;
use super::versions::{Input, Sample, Version, Versions};
use crate::diff::isolate::{EngineThread, Guards, Loss, Role, protect};
use crate::diff::{Failure, Place};
use crate::model::{Answer, Engine, Game, InPlay, PlainCase, PlainEngine, PlainGame, Source};
use crate::report::Report;
use crate::run::{Budget, CheckError, Harness, OpenCheck, PlainCheck};
use crate::store::FindingStore;

/// A timed batch is sized to take a second at most, however many games it has.
const HANG_LIMIT: Duration = Duration::from_secs(10);
const NEW: Role = Role::Checked(0);
const OLD: Role = Role::Checked(1);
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
pub struct Comparison<G: Game>(PlainComparison, PhantomData<G>);

/// All of a [`Comparison`] but the type of its game.
struct PlainComparison {
    old: PlainEngine<'static>,
    check: PlainCheck,
    benchmark: Benchmark,
}

impl<G: Game> Comparison<G> {
    /// The check is that of [`Check::new`], and the timing takes ten seconds, or up to forty
    /// while noise could hide a change of a tenth.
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
    fn run(mut self) -> Result<Report, CheckError> {
        let mut report = self.check.run()?;
        report.timed.timing = Some(Vec::new());
        // A replay is of one finding, and has nothing to time.
        if report.passed() && report.cases() > 0 {
            let (started, check) = (Instant::now(), OpenCheck::start());
            Rivals::new(self.check.harness, self.old).time(
                self.benchmark,
                self.check.seed,
                &mut report,
            );
            report.seconds += started.elapsed().as_secs_f64();
            check.finish(&report);
        }
        Ok(report)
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

/// The two engines, and the thread on which they take turns.
struct Rivals {
    /// It checks the new engine alone.
    harness: Arc<Harness>,
    /// It has the old one too.
    both: Arc<Harness>,
    thread: RefCell<EngineThread>,
    old_fault: OnceCell<String>,
}

/// Cases that are played together, and the outcomes of the version that played them first.
struct Heat {
    cases: Vec<PlainCase>,
    first: RefCell<Option<Vec<Answer>>>,
}

impl Rivals {
    fn new(harness: Harness, old: PlainEngine<'static>) -> Self {
        let mut both = harness.clone();
        both.engines.checked.push(old);
        let thread = EngineThread::new(Guards {
            per_game: Duration::ZERO,
            ..Guards::with_limit(HANG_LIMIT)
        });
        Self {
            harness: harness.into(),
            both: both.into(),
            thread: thread.into(),
            old_fault: OnceCell::new(),
        }
    }

    fn time(self, benchmark: Benchmark, seed: u64, report: &mut Report) {
        match self.run_benchmark(benchmark, seed, report) {
            Ok(()) => {}
            Err(failure) if failure.engine == OLD => {
                let Failure { summary, in_play, .. } = self.both.narrow(&failure).failure;
                let among =
                    if in_play.cases().len() > 1 { "a batch that starts with " } else { "" };
                report.add_gap(format!(
                    "the old engine cannot be timed: {summary}, on {among}{}",
                    in_play.cases()[0]
                ));
            }
            Err(failure) => {
                let history = self.thread.borrow().watch().history();
                report.add_finding(self.harness.settle(*failure, vec![history]));
            }
        }
        report.notes.extend(self.old_fault.get().map(|cause| format!("the old engine {cause}")));
    }

    fn run_benchmark(
        &self,
        benchmark: Benchmark,
        seed: u64,
        report: &mut Report,
    ) -> Result<(), Box<Failure>> {
        let engines = &self.both.engines;
        let decks = DeckWorkloads {
            game: engines.game,
            versions: self,
            adapt: &|case| engines.checked.iter().all(|engine| engine.plays(&case)).then_some(case),
            make_test: &|cases| Heat { cases: cases.to_vec(), first: RefCell::default() },
            max_cases: MAX_CASES,
            start_up: None,
        };
        let workloads = Vec::from_iter(decks.uniform(seed)?.into_iter().chain(decks.hard_suite()?));
        if workloads.is_empty() {
            report.add_gap("nothing was timed, since no standard case is played by both engines");
        }
        benchmark.run(self, workloads, &decks.suspects(Source::HardSuite, decks.suite()), report)
    }

    fn on_the_thread<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Harness) -> T + Send + 'static,
    ) -> Result<T, Box<Failure>> {
        let both = self.both.clone();
        let lost = |loss: Loss| self.both.engines.lost(loss).into();
        self.thread.borrow_mut().run(move || work(&both)).map_err(lost)
    }

    /// The oracle settles each difference between the two, before either is blamed.
    fn settle(
        &self,
        cases: &[PlainCase],
        old: &[Answer],
        new: Vec<Answer>,
    ) -> Result<(), Box<Failure>> {
        let differing = Vec::from_iter((0..cases.len()).filter(|&at| old.get(at) != new.get(at)));
        let Some(&first) = differing.first() else { return Ok(()) };
        let batch = cases.to_vec();
        self.on_the_thread(move |both| {
            both.engines.settle_differences(NEW, &batch, &new, &differing)
        })??;
        let _ = self.old_fault.set(format!("gives a wrong outcome for {}", cases[first]));
        Ok(())
    }
}

impl Versions for Rivals {
    type Test = Heat;
    /// The new engine has gone wrong, or the old one is lost.
    type Error = Box<Failure>;

    fn run(&self, version: Version, input: &Input<Heat>) -> Result<Option<Sample>, Box<Failure>> {
        let Heat { cases, first } = &input.test;
        let (role, batch) = (if version == Version::Old { OLD } else { NEW }, cases.clone());
        let played = self.on_the_thread(move |both| {
            let mut clicks = Vec::with_capacity(2);
            let play =
                || both.engines.get(role).time_batch(&batch, &mut || clicks.push(Click::now()));
            let answers = protect(role, InPlay::games(&batch), play)?;
            Ok((answers, clicks[1].seconds_since(&clicks[0])))
        })?;
        let (answers, seconds) = match played {
            Ok(played) => played,
            Err(cause) if version == Version::Old => {
                let _ = self.old_fault.set(format!("{cause}"));
                return Ok(None);
            }
            Err(cause) => {
                let failure =
                    self.both.engines.lost(Loss { role, in_play: InPlay::games(cases), cause });
                return Err(Failure { place: Place::Batch, ..failure }.into());
            }
        };
        match (first.take(), version) {
            (None, _) => *first.borrow_mut() = Some(answers),
            (Some(old), Version::New) => self.settle(cases, &old, answers)?,
            (Some(new), Version::Old) => self.settle(cases, &answers, new)?,
        }
        Ok(Some(Sample { seconds, peak_bytes: 0 }))
    }
}

/// One reading of the clocks.
struct Click {
    at: Instant,
    /// The thread's total wait for a core so far, which only Linux tells.
    waited: Duration,
}

impl Click {
    fn now() -> Self {
        let fields = fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
        let nanoseconds = fields.split(' ').nth(1).and_then(|field| field.parse().ok());
        Self { at: Instant::now(), waited: Duration::from_nanos(nanoseconds.unwrap_or(0)) }
    }

    fn seconds_since(&self, start: &Self) -> f64 {
        (self.at - start.at).saturating_sub(self.waited.saturating_sub(start.waited)).as_secs_f64()
    }
}
