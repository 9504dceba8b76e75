//! Time and memory, the sanitized build, and what shrinking keeps.

use std::fs;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::fake::*;
use crate::games::TenTwentyThirty as Game;
use crate::generate::stream::Mix;
use crate::model::Verdict::{MLE, RE, TLE, WA};
use crate::model::random::shuffles;
use crate::run::{Budget, Progress};
use crate::stress::{Call, Context, Problem, Sanitize};

#[test]
fn a_slow_program_is_not_a_time_out() {
    let report = stress::<Game>(20, |play| play.seconds = 2.9 * play.cases.len() as f64);
    assert!(report.passed() && report.cases() == 20, "{report}");
}

#[test]
fn a_second_of_sleep_counts_as_a_third_of_one() {
    assert!(stress::<Game>(1, |play| play.sleep_seconds = 8.9).passed());
    finding(&stress::<Game>(1, |play| play.sleep_seconds = 9.1), TLE, 1);
}

#[test]
fn one_slow_case_cannot_hide_in_a_batch() {
    let slow = shuffles::<Game>(1).nth(2).unwrap();
    let report =
        stress(7, move |play| play.seconds = if play.cases.contains(&slow) { 3.1 } else { 1.0 });
    assert_eq!(finding(&report, TLE, 1).cases, [slow.to_string()]);
}

#[test]
fn a_program_that_starts_slowly_and_hangs_on_a_batch_is_tle() {
    let play =
        |play: &mut Play<Game>| play.seconds = if play.cases.len() < 3 { 1.0 } else { FOREVER };
    finding(&stress(3, play), TLE, 3);
}

#[test]
fn cases_that_hang_only_together_are_tle() {
    let report = stress::<Game>(50, |play| {
        if play.cases.windows(2).any(|pair| pair[0] == pair[1]) {
            play.seconds = FOREVER;
        }
    });
    finding(&report, TLE, 2);
}

#[test]
fn a_leak_too_slow_for_any_usual_batch_gets_one_that_is_long_enough() {
    // A long batch of a second and a half leaks only 900 MiB.
    let report = stress::<Game>(3000, |play| {
        let decks = play.cases.len() as f64;
        (play.seconds, play.mebibytes) = (0.005 * decks, 3.0 * decks);
    });
    let leak = &report.findings()[0];
    assert!(leak.verdict == MLE && leak.cases.len() >= 342, "{report}");
}

#[test]
fn a_wrong_answer_does_not_shrink_into_a_crash() {
    let report = stress::<Game>(50, |play| {
        play.cases.reverse();
        play.status = i32::from(play.cases.len() == 1);
    });
    finding(&report, WA, 2);
}

#[test]
fn a_failure_that_does_not_recur_is_flaky() {
    let runs = AtomicU64::new(0);
    let report =
        stress::<Game>(50, move |play| play.status = (runs.fetch_add(1, SeqCst) == 3).into());
    assert!(report.findings()[0].verdict == RE && report.findings()[0].flaky, "{report}");
}

#[test]
fn a_failure_is_on_disk_before_it_is_shrunk_and_only_the_shrunk_one_stays() {
    let desk = Desk::new();
    let folder = desk.0.path().join("10-20-30");
    let files = move || fs::read_dir(&folder).map_or(0, Iterator::count);
    let seen = Arc::new(Mutex::new(Vec::new()));
    let (log, count) = (seen.clone(), files.clone());
    let crashes = program::<Game>(move |play| {
        log.lock().unwrap().push(count());
        play.status = 1;
    });
    finding(&desk.test(&desk.drawing::<Game>(Mix::Uniform, 9, 1), crashes, None), RE, 1);
    assert_eq!((&seen.lock().unwrap()[..2], files()), (&[0, 3][..], 3));
}

#[test]
fn every_counted_case_is_sanitized() {
    let last = shuffles::<Game>(1).nth(996).unwrap();
    let sanitized = program(move |play| {
        if play.cases.contains(&last) {
            (play.status, play.stderr) = (1, "a.c:7:1: runtime error: shift exponent 40");
        }
    });
    let desk = Desk::new();
    let report = desk.test(
        &desk.drawing::<Game>(Mix::Uniform, 1000, 1),
        program::<Game>(|_| {}),
        Some(sanitized),
    );
    assert!(finding(&report, RE, 1).summary.contains("shift exponent N at a.c:7"), "{report}");
}

#[test]
fn a_sanitized_build_that_cannot_finish_is_a_gap_with_its_input() {
    let faults: [fn(&mut Play<Game>); 3] =
        [|play| play.seconds = FOREVER, |play| play.mebibytes = 1e6, |play| play.status = 1];
    for fault in faults {
        let desk = Desk::new();
        let problem = desk.drawing::<Game>(Mix::Uniform, 9, 1);
        let report = desk.test(&problem, program::<Game>(|_| {}), Some(program(fault)));
        assert!(
            !report.passed() && report.gaps()[0].starts_with("the sanitized build"),
            "{report}"
        );
        assert_eq!(fs::read_dir(desk.0.path().join("gaps")).unwrap().count(), 1);
    }
}

#[test]
fn the_default_budget_finishes_the_suite_and_says_why_it_goes_on() {
    let (desk, was_overtime) = (Desk::new(), AtomicBool::new(false));
    let problem = desk.within::<Game>(Mix::Quick, Budget::by_default(Duration::ZERO, None), 1);
    let progress = |progress: Progress| was_overtime.store(progress.is_overtime, SeqCst);
    let context = Context { progress: &progress, ..desk.context() };
    let call = Call { judge: JUDGE, sanitize: Sanitize::Off, context };
    let report =
        call.test(&problem, &problem.given_tests().unwrap(), program::<Game>(|_| {}), None);
    assert_eq!((report.cases(), report.counts.suite.unwrap().played), (2003, 2000));
    assert!(was_overtime.load(SeqCst));
}

#[test]
fn saved_findings_need_none_of_the_budget() {
    let desk = Desk::new();
    let problem = || desk.within::<Game>(Mix::Uniform, Budget::of_time(Duration::ZERO), 1);
    finding(&desk.test(&problem(), program::<Game>(|play| play.status = 1), None), RE, 1);
    let report = desk.test(&problem(), program::<Game>(|_| {}), None);
    assert_eq!((report.counts.replayed, report.cases()), (1, 3));
}

#[test]
fn batches_grow_behind_a_slow_start() {
    let runs = Arc::new(AtomicU64::new(0));
    let counter = runs.clone();
    let report = stress::<Game>(400, move |play| {
        counter.fetch_add(1, SeqCst);
        play.sleep_seconds = 5.0;
    });
    assert!(report.passed() && runs.load(SeqCst) < 30, "{runs:?} runs");
}
