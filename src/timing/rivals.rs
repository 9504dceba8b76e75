//! Checks a new engine, and then times it against an old one, wherever the two are loaded.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::benchmark::Benchmark;
use super::clock::{Click, on_core};
use super::decks::DeckWorkloads;
use super::versions::{Input, Sample, Version, Versions};
use crate::diff::isolate::{EngineThread, Guards, Role, protect};
use crate::diff::{Failure, play_out};
use crate::model::{Answer, Block, InPlay, PlainCase, Source};
use crate::report::{Header, Report};
use crate::run::{Budget, CheckError, Harness, OpenCheck, PlainCheck, Plan, play};

/// A timed batch is sized to take a second at most, however many games it has.
const HANG_LIMIT: Duration = Duration::from_secs(10);
/// More at once would only time the cache.
const MAX_CASES: usize = 16_384;

/// Where the two versions are loaded.
pub(super) trait Venue {
    /// Whether both versions play the case.
    fn plays(&self, case: &PlainCase) -> bool;

    /// The outcomes as text, which is the same in every build, and the time that they took.
    fn play(
        &mut self,
        version: Version,
        cases: &[PlainCase],
        core: Option<usize>,
    ) -> Result<(Vec<String>, Sample), Mishap>;
}

/// Why a version gave no outcomes, as the rest of a sentence about it.
pub(super) enum Mishap {
    /// It can be given other cases.
    Passing(String),
    /// It has hung or crashed.
    Lost(String),
}

/// A wrong engine is never timed. `load` gives the venue, or says why there is none.
pub(super) fn check_and_time(
    mut check: PlainCheck,
    benchmark: Benchmark,
    load: &dyn Fn() -> Result<Box<dyn Venue>, String>,
) -> Result<Report, CheckError> {
    let mut report = check.run()?;
    report.timed.timing = Some(Vec::new());
    // A replay is of one finding, and has nothing to time.
    if !report.passed() || report.cases() == 0 {
        return Ok(report);
    }
    let (started, open) = (Instant::now(), OpenCheck::start());
    match load() {
        Ok(venue) => Rivals { venue: venue.into(), old_fault: OnceCell::new() }.time(
            check,
            benchmark,
            &mut report,
        ),
        Err(cause) => report.add_gap(cause),
    }
    report.seconds += started.elapsed().as_secs_f64();
    open.finish(&report);
    Ok(report)
}

struct Rivals {
    venue: RefCell<Box<dyn Venue>>,
    old_fault: OnceCell<String>,
}

/// Cases that are played together, and the outcomes of the version that played them first.
struct Heat {
    cases: Vec<PlainCase>,
    first: RefCell<Option<Vec<String>>>,
}

/// What ends the timing early: a version, what it did, and the cases that it had.
struct Stop(Version, String, Vec<PlainCase>);

impl Rivals {
    fn time(self, check: PlainCheck, benchmark: Benchmark, report: &mut Report) {
        let game = check.harness.engines.game;
        let decks = DeckWorkloads {
            game,
            versions: &self,
            adapt: &|case| self.venue.borrow().plays(&case).then_some(case),
            make_test: &|cases| Heat { cases: cases.to_vec(), first: RefCell::default() },
            max_cases: MAX_CASES,
            start_up: None,
        };
        let timed = decks.uniform(check.seed).and_then(|uniform| {
            let workloads = Vec::from_iter(uniform.into_iter().chain(decks.hard_suite()?));
            if workloads.is_empty() {
                report
                    .add_gap("nothing was timed, since no standard case is played by both engines");
            }
            benchmark.run(
                &self,
                workloads,
                &decks.suspects(Source::HardSuite, decks.suite()),
                report,
            )
        });
        match timed {
            Ok(()) => {}
            Err(Stop(Version::Old, deed, _)) => {
                report.add_gap(format!("the old engine cannot be timed: it {deed}"))
            }
            Err(Stop(Version::New, deed, cases)) => {
                // The check makes a finding of it, if it happens again.
                let block = Block::new(Source::Uniform, cases);
                let blocks = Box::new(move |nth| (nth == 0).then(|| block.clone()));
                let again = play(
                    check.harness,
                    Plan::new(game, Header::default(), Budget::UNLIMITED, blocks),
                    &|_| {},
                );
                again.findings().iter().for_each(|finding| report.add_finding(finding.clone()));
                report.add_gap(format!(
                    "the new engine passed its check, but while it was timed it {deed}"
                ));
            }
        }
        report.notes.extend(self.old_fault.get().map(|deed| format!("the old engine {deed}")));
    }

    /// The oracle settles each difference between the two, before either is blamed.
    fn settle(&self, cases: &[PlainCase], old: &[String], new: &[String]) -> Result<(), Stop> {
        let stop = |deed| Err(Stop(Version::New, deed, cases.to_vec()));
        if new.len() != cases.len() {
            return stop(format!("gives {} outcomes for a batch of {}", new.len(), cases.len()));
        }
        for (at, case) in cases.iter().enumerate().filter(|&(at, _)| old.get(at) != new.get(at)) {
            let Ok((right, _)) = play_out(case) else { continue };
            let deed = format!("gives a wrong outcome for {case}");
            if new[at] != right.to_string() {
                return stop(deed);
            }
            let _ = self.old_fault.set(deed);
        }
        Ok(())
    }
}

impl Versions for Rivals {
    type Test = Heat;
    type Error = Stop;

    fn run(
        &self,
        version: Version,
        input: &Input<Heat>,
        core: Option<usize>,
    ) -> Result<Option<Sample>, Stop> {
        let Heat { cases, first } = &input.test;
        let (outcomes, sample) = match self.venue.borrow_mut().play(version, cases, core) {
            Ok(played) => played,
            Err(Mishap::Passing(deed)) if version == Version::Old => {
                let _ = self.old_fault.set(deed);
                return Ok(None);
            }
            Err(Mishap::Passing(deed) | Mishap::Lost(deed)) => {
                return Err(Stop(version, deed, cases.clone()));
            }
        };
        match (first.take(), version) {
            (None, _) => *first.borrow_mut() = Some(outcomes),
            (Some(old), Version::New) => self.settle(cases, &old, &outcomes)?,
            (Some(new), Version::Old) => self.settle(cases, &outcomes, &new)?,
        }
        Ok(Some(sample))
    }
}

/// The harness's first checked engine is the new version, and its second is the old one. They take
/// turns on one thread.
pub(super) struct InThisProcess {
    harness: Arc<Harness>,
    thread: EngineThread,
}

impl InThisProcess {
    pub fn new(harness: Harness) -> Self {
        let guards = Guards { per_game: Duration::ZERO, ..Guards::with_limit(HANG_LIMIT) };
        Self { harness: harness.into(), thread: EngineThread::new(guards) }
    }
}

impl Venue for InThisProcess {
    fn plays(&self, case: &PlainCase) -> bool {
        self.harness.engines.checked.iter().all(|engine| engine.plays(case))
    }

    fn play(
        &mut self,
        version: Version,
        cases: &[PlainCase],
        core: Option<usize>,
    ) -> Result<(Vec<String>, Sample), Mishap> {
        let role = Role::Checked((version == Version::Old).into());
        let (engine, cases) = (self.harness.engines.get(role).clone(), cases.to_vec());
        let played = self.thread.run(move || {
            let mut clicks = Vec::with_capacity(2);
            let play = || engine.time_batch(&cases, &mut || clicks.push(Click::now()));
            let answers = on_core(core, || protect(role, InPlay::games(&cases), play));
            let answers = answers.map_err(|cause| Mishap::Passing(cause.to_string()))?;
            Ok((answers.iter().map(Answer::to_string).collect(), clicks[1].since(&clicks[0])))
        });
        played.unwrap_or_else(|loss| {
            let deed = loss.cause.to_string();
            let Failure { in_play, .. } =
                self.harness.narrow(&self.harness.engines.lost(loss)).failure;
            let among = if in_play.cases().len() > 1 { "a batch that starts with " } else { "" };
            Err(Mishap::Lost(format!("{deed}, on {among}{}", in_play.cases()[0])))
        })
    }
}
