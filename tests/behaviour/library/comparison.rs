//! The library's `Comparison`, on engines whose speeds differ some fiftyfold.

use std::time::Duration;

use twindeck::games::TenTwentyThirty;
use twindeck::games::ten_twenty_thirty::{Case, Fast, Naive, Outcome};
use twindeck::{Change, Comparison, Engine, Report};

use crate::support::*;

fn compare(old: impl Engine<TenTwentyThirty>, new: impl Engine<TenTwentyThirty>) -> Report {
    let comparison = Comparison::new(old, new).cases(50).time(Duration::from_millis(500));
    comparison.fail_if_slower(0.05).findings(Folder::new().path("")).run().unwrap()
}

fn never_draws(case: &Case) -> Outcome {
    match Naive.play(case) {
        Outcome::Draw(deals) => Outcome::Loss(deals),
        outcome => outcome,
    }
}

#[test]
fn a_faster_engine_passes_and_a_slower_one_trips_the_gate() {
    let words =
        |report: &Report| Vec::from_iter(report.timing().iter().map(|timing| timing.change));
    let faster = compare(Naive, Fast::default());
    assert!(faster.passed() && words(&faster) == [Change::Faster; 2], "{faster}");
    let slower = compare(Fast::default(), Naive);
    assert!(has_finding(&slower) && words(&slower).contains(&Change::Slower), "{slower}");
}

#[test]
fn a_wrong_new_engine_is_not_timed_and_a_wrong_old_one_gets_a_note() {
    let wrong = compare(Naive, never_draws);
    assert!(has_finding(&wrong) && wrong.timing().is_empty(), "{wrong}");
    let right = compare(never_draws, Fast::default());
    assert!(
        right.passed() && right.to_string().contains("the old engine gives a wrong"),
        "{right}"
    );
}
