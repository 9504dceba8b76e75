//! What `compare` times, and what its gate makes of that.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::fake::*;
use crate::games::TenTwentyThirty as Game;
use crate::generate::stream::Mix;
use crate::judge::{self, TestFiles};
use crate::model::random::shuffles;
use crate::model::{Case, Verdict};
use crate::report::{Change, Report};
use crate::stress::runner::{Purpose, Runner};
use crate::stress::timed::TimedPrograms;
use crate::stress::{CardProblem, Problem};
use crate::timing::{Benchmark, Input, Sample, Version, Versions};

type Batch = <CardProblem as Problem>::Test;

/// Two versions whose runs take what a function says, on a clock that only those runs move.
struct MadeUp<F> {
    seconds: F,
    clock: Cell<Instant>,
    runs: RefCell<Vec<Vec<Case<Game>>>>,
}

impl<F: Fn(Version, f64) -> f64> Versions for MadeUp<F> {
    type Test = Batch;
    type Error = anyhow::Error;

    fn run(
        &self,
        version: Version,
        input: &Input<Batch>,
        _: Option<usize>,
    ) -> Result<Option<Sample>> {
        let files: &TestFiles = input.test.as_ref();
        self.runs.borrow_mut().push(judge::read_input(&files.input[..])?);
        let seconds = (self.seconds)(version, input.cases as f64);
        self.clock.set(self.clock.get() + Duration::from_secs_f64(seconds));
        Ok(Some(Sample { seconds, ..Sample::default() }))
    }

    fn now(&self) -> Instant {
        self.clock.get()
    }
}

/// The report, and the decks of every run.
fn compare(
    problem: &CardProblem,
    seconds: impl Fn(Version, f64) -> f64,
) -> (Report, Vec<Vec<Case<Game>>>) {
    let versions = MadeUp { seconds, clock: Cell::new(Instant::now()), runs: RefCell::default() };
    let benchmark = Benchmark { time: Some(Duration::from_secs(1)), gate: Some(0.5) };
    let mut report = problem.open_report();
    problem.time(benchmark, &versions, problem.given_tests().unwrap(), &mut report).unwrap();
    (report, versions.runs.into_inner())
}

fn given_shuffles(count: usize) -> CardProblem {
    given::<Game>(
        judge::write_input(&Vec::from_iter(shuffles::<Game>(1).take(count))).unwrap().as_bytes(),
    )
}

#[test]
fn a_given_input_is_timed_whole_and_with_its_start_up() {
    let slow_start: fn(f64) -> f64 = |decks| 0.15 + 1e-5 * decks;
    let quadratic: fn(f64) -> f64 = |decks| 1e-5 * decks + 1e-8 * decks * decks;
    for (new, speedup) in [(slow_start, 0.02 / 0.17), (quadratic, 1.0 / 3.0)] {
        let (report, runs) = compare(&given_shuffles(2000), |version, decks| match version {
            Version::Old => 1e-5 * decks,
            Version::New => new(decks),
        });
        assert!((report.timing()[0].speedup - speedup).abs() < 1e-9, "{report}");
        assert_eq!(report.findings()[0].verdict, Verdict::TLE);
        assert!(runs.iter().all(|run| [1, 2000].contains(&run.len())));
    }
}

#[test]
fn drawn_runs_outlast_their_start_up_and_repeat_no_deck() {
    let problem = Desk::new().drawing::<Game>(Mix::Quick, 3, 1);
    let (report, runs) = compare(&problem, |_, decks| 0.002 + 1e-4 * decks);
    for timing in report.timing() {
        assert!(timing.new.seconds_a_case < 1.07e-4, "{report}");
    }
    assert!(report.to_string().contains("hard suite  no change beyond 2%"), "{report}");
    assert!(runs.iter().all(|run| HashSet::<_>::from_iter(run).len() == run.len()));
    let seen = HashSet::<_>::from_iter(runs.into_iter().flatten());
    assert!(
        crate::generate::suite::hard_suite().iter().all(|case| seen.contains(case)),
        "a gate sees them all"
    );
}

fn time_programs(old: fn(&mut Play<Game>), new: fn(&mut Play<Game>)) -> Report {
    let (desk, problem) = (Desk::new(), given_shuffles(40));
    let timed = |play| Runner::new(program(play), JUDGE, Purpose::Timed);
    let benchmark = Benchmark { time: Some(Duration::ZERO), gate: None };
    let mut report = problem.open_report();
    let given = problem.given_tests().unwrap();
    let programs = TimedPrograms::new(&problem, timed(old), timed(new));
    programs.time(benchmark, given, &desk.context(), &mut report);
    report
}

#[test]
fn time_spent_waiting_counts_in_full_and_the_worst_deck_is_named() {
    let report = time_programs(|_| {}, |play| play.sleep_seconds = play.seconds);
    let timing = &report.timing()[0];
    assert!(timing.change == Change::Slower && (timing.speedup - 0.5).abs() < 1e-6, "{report}");
    assert!(report.timed.worst.is_some_and(|worst| worst.case.starts_with("piles=7")));
}

#[test]
fn a_failure_while_timing_is_a_finding_for_the_new_version_and_a_note_for_the_old() {
    let wrong: fn(&mut Play<Game>) = |play| play.cases.reverse();
    let report = time_programs(|_| {}, wrong);
    finding(&report, Verdict::WA, 2);
    assert!(report.timing().is_empty());

    let report = time_programs(wrong, |_| {});
    assert!(report.notes[0].starts_with("the old version is WA") && report.timing().len() == 1);
    let report = time_programs(|play| play.status = 1, |_| {});
    assert!(report.gaps()[0].contains("finished too few runs"), "{report}");
}
