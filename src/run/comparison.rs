//! The library's way to ask whether a new engine is still right, and really faster.

use std::hint::black_box;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use super::race::{Race, SHUFFLED_RUNS, Stopwatch, cases_in_a_run, costliest, dealt_out};
use super::{Check, CheckError};
use crate::generate::decks::shuffles;
use crate::generate::suite::hard_suite;
use crate::isolate::{NoOutcome, Role, protect};
use crate::model::{Case, Engine, Game, Source};
use crate::report::{Pair, Report, Sample, WorstCase};

const WORST_SEARCH_TIME: Duration = Duration::from_secs(1);
/// Enough to fill an engine's lanes, for a first guess at its speed and for timing one case.
const FEW_CASES: usize = 64;
/// More at once would only time the cache.
const MOST_CASES: usize = 16_384;

/// Checks a new engine as [`check`](crate::check) does, and then times it against an old one.
///
/// The two take turns at [`Engine::play_batch`] on the same shuffles, and on the hard suite. The
/// clock is the calling thread's CPU time, so work on an engine's own threads is not counted. Run
/// it with `--release`.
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
    race: Race,
}

impl<G: Game> Comparison<G> {
    /// The check is that of [`Check::new`], and the timing takes ten seconds, or up to forty
    /// while noise could hide a change of a tenth.
    pub fn new(old: impl Engine<G>, new: impl Engine<G>) -> Self {
        let new: Arc<dyn Engine<G>> = Arc::new(new);
        let check = Check::new(Shared(Arc::clone(&new))).fail_fast();
        let race = Race { time: None, gate: None };
        Self { old: Box::new(old), new, check, seed: 0, race }
    }

    /// Checks the new engine on just this many cases.
    pub fn cases(self, cases: u64) -> Self {
        Self { check: self.check.cases(cases), ..self }
    }

    /// Times the two for this long.
    pub fn time(mut self, time: Duration) -> Self {
        self.race.time = Some(time);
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
        self.race.gate = Some(fraction.max(0.0));
        self
    }

    /// A wrong new engine is not timed, and a wrong old one gets a note.
    ///
    /// # Errors
    /// If a saved finding cannot be read.
    pub fn run(self) -> Result<Report, CheckError> {
        let mut report = self.check.run()?;
        report.timing = Some(Vec::new());
        if report.passed() && !report.idle {
            let started = Instant::now();
            let mut timer =
                Timer { old: &*self.old, new: &*self.new, runs: Vec::new(), old_fault: None };
            if let Err(NewFailed(cause)) = timer.time(self.race, self.seed, &mut report) {
                report.timing = Some(Vec::new());
                report.add_gap(format!("the new engine passed its check, but then {cause}"));
            }
            report.notes.extend(timer.old_fault.map(|cause| format!("the old engine {cause}")));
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
struct Run<G: Game> {
    cases: Vec<Case<G>>,
    outcomes: Vec<G::Outcome>,
}

impl<G: Game> Run<G> {
    fn of(cases: Vec<Case<G>>) -> Self {
        Self { outcomes: G::scout().play_batch(&cases), cases }
    }
}

struct Timer<'a, G: Game> {
    old: &'a dyn Engine<G>,
    new: &'a dyn Engine<G>,
    /// For each kind of case.
    runs: Vec<Vec<Run<G>>>,
    old_fault: Option<String>,
}

impl<G: Game> Timer<'_, G> {
    fn time(&mut self, race: Race, seed: u64, report: &mut Report) -> Result<(), NewFailed> {
        let shuffled = shuffles(seed).take(SHUFFLED_RUNS * MOST_CASES).collect();
        let (mut names, mut hardest) = (Vec::new(), Vec::new());
        for (source, mut cases) in [(Source::Uniform, shuffled), (Source::HardSuite, hard_suite())]
        {
            cases.retain(|case| self.old.plays(case) && self.new.plays(case));
            let Some(few) = dealt_out(&cases, FEW_CASES).into_iter().next() else { continue };
            let size = match self.seconds_a_case(&few)? {
                Some(seconds) => cases_in_a_run(seconds, 0.0).min(MOST_CASES),
                None => FEW_CASES,
            };
            if source == Source::Uniform {
                cases.truncate(SHUFFLED_RUNS * size);
            }
            names.push(source.name());
            self.runs.push(dealt_out(&cases, size).into_iter().map(Run::of).collect());
            hardest = cases;
        }
        if names.is_empty() {
            report.add_gap("nothing was timed, since no standard case is played by both engines");
        }
        let timings = race.run(&names, self)?;
        race.conclude(&names, timings, report);

        let loss = |cases: &[Case<G>]| {
            Ok(self.seconds_a_case(cases)?.map_or(f64::MIN, |[old, new]| new - old))
        };
        if let Some(case) = costliest(hardest, Instant::now() + WORST_SEARCH_TIME, loss)?
            && let Some([old_seconds, new_seconds]) = self.seconds_a_case(&[case])?
        {
            let worst = WorstCase { case: case.to_string(), old_seconds, new_seconds };
            report.worst = Some(worst).filter(WorstCase::is_a_loss);
        }
        Ok(())
    }

    /// The old engine's and the new one's.
    fn seconds_a_case(&mut self, cases: &[Case<G>]) -> Result<Option<[f64; 2]>, NewFailed> {
        let run = Run::of(cases.repeat(FEW_CASES.div_ceil(cases.len())));
        let pair = play_both([self.old, self.new], &run, true, &mut self.old_fault)?;
        Ok(pair.map(|pair| [pair.old, pair.new].map(|side| side.seconds / pair.cases as f64)))
    }
}

impl<G: Game> Stopwatch for Timer<'_, G> {
    type Error = NewFailed;

    fn runs_in_a_pass(&self, kind: usize) -> usize {
        self.runs[kind].len()
    }

    fn pair(
        &mut self,
        kind: usize,
        nth: usize,
        old_first: bool,
    ) -> Result<Option<Pair>, NewFailed> {
        let runs = &self.runs[kind];
        let run = &runs[nth % runs.len()];
        let pair = play_both([self.old, self.new], run, old_first, &mut self.old_fault)?;
        Ok(pair.map(|pair| Pair { pass: nth / runs.len(), ..pair }))
    }
}

/// `None` if the old engine panics.
fn play_both<G: Game>(
    [old, new]: [&dyn Engine<G>; 2],
    run: &Run<G>,
    is_old_first: bool,
    old_fault: &mut Option<String>,
) -> Result<Option<Pair>, NewFailed> {
    let mut pair = Pair { cases: run.cases.len(), ..Pair::default() };
    for is_old in [is_old_first, !is_old_first] {
        let (engine, side) = if is_old { (old, &mut pair.old) } else { (new, &mut pair.new) };
        let started = ThreadTime::now();
        let played = protect(Role::Helper, &run.cases, || engine.play_batch(black_box(&run.cases)));
        *side = Sample { seconds: started.elapsed().as_secs_f64(), ..Sample::default() };
        let fault = match &played {
            Ok(outcomes) => (0..run.cases.len())
                .find(|&at| outcomes.get(at) != Some(&run.outcomes[at]))
                .map(|at| format!("gives a wrong outcome for {}", run.cases[at])),
            Err(NoOutcome::Panic { location, message }) => {
                Some(format!("panics at {location}: {message}"))
            }
            Err(NoOutcome::TooLong) => Some("does not stop".to_owned()),
        };
        match fault {
            Some(fault) if !is_old => return Err(NewFailed(fault)),
            Some(fault) => _ = old_fault.get_or_insert(fault),
            None => {}
        }
        if played.is_err() {
            return Ok(None);
        }
    }
    Ok(Some(pair))
}

/// Lets a check own the engine that is timed after it.
struct Shared<G: Game>(Arc<dyn Engine<G>>);

impl<G: Game> Engine<G> for Shared<G> {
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

    fn play_in_lanes(&self, cases: &[Case<G>]) -> Vec<Option<G::Outcome>> {
        self.0.play_in_lanes(cases)
    }

    fn plays(&self, case: &Case<G>) -> bool {
        self.0.plays(case)
    }

    fn name(&self) -> String {
        self.0.name()
    }
}
