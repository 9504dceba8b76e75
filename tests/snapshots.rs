//! The games under snapshot. The naive engine writes each text, and a fast engine that disagrees
//! with it adds lines with a `!`.

use std::fs;

use twindeck::games::hit_or_miss::GiveUp;
use twindeck::games::{HitOrMiss, TenTwentyThirty, hit_or_miss, ten_twenty_thirty};
use twindeck::judge::{self, Judged};
use twindeck::snapshot::{assert_agreed, games_of_each, moves};
use twindeck::{Case, Engine, Simd};

#[path = "support/snapshot.rs"]
mod support;
use support::snapshot;

fn ten_twenty_thirty() -> Vec<ten_twenty_thirty::Fast> {
    Simd::available().into_iter().filter_map(ten_twenty_thirty::Fast::at).collect()
}

fn hit_or_miss() -> Vec<hit_or_miss::Fast> {
    Simd::available().into_iter().filter_map(hit_or_miss::Fast::at).collect()
}

fn hard_suite<G: Judged>(engines: &[impl Engine<G>]) {
    let text = games_of_each(engines, &twindeck::hard_suite());
    snapshot!(format!("hard-suite/{}", G::NAME), text);
    assert_agreed(&text);
}

#[test]
fn the_hard_suite_of_ten_twenty_thirty() {
    hard_suite(&ten_twenty_thirty());
}

#[test]
fn the_hard_suite_of_hit_or_miss() {
    hard_suite(&hit_or_miss());
}

/// The judge's output for the sample and for the known faults. insta trims a text and folds its line
/// ends, so the naive engine's is also held to a file, byte for byte.
fn answers<G: Judged>(engines: &[impl Engine<G>], rule: &str, under_it: fn(Case<G>) -> Case<G>) {
    let read = |name: &str| {
        fs::read_to_string(format!("{}/tests/cases/{}/{name}", env!("CARGO_MANIFEST_DIR"), G::NAME))
            .unwrap()
    };
    let known_faults = judge::read_input(read("known-faults.in").as_bytes()).unwrap();
    for (file, cases) in [("sample", judge::sample()), ("known-faults", known_faults)] {
        let cases: Vec<_> = cases.into_iter().map(under_it).collect();
        let text = judge::write_answers::<G>(&G::oracle().play_batch(&cases));
        snapshot!(format!("samples/answers-{}-{file}-{rule}", G::NAME), text);
        assert_eq!(text, read(&format!("{file}.{rule}.ans").replace(".exact", "")));
        let marked = games_of_each(engines, &cases).contains(" ! ");
        assert!(!marked, "a fast engine disagrees on {file}.in");
    }
}

#[test]
fn the_answers_to_the_samples_and_the_known_faults() {
    answers(&ten_twenty_thirty(), "exact", |case| case);
    answers(&hit_or_miss(), "exact", |case| case);
    answers(&hit_or_miss(), "stall", |case| case.with_give_up(GiveUp::Stall));
}

fn sample_moves<G: Judged>() {
    for (case, number) in judge::sample::<G>().iter().zip(1..) {
        let text = moves(&G::oracle(), case);
        snapshot!(format!("samples/moves-{}-sample-{number}", G::NAME), text);
    }
}

#[test]
fn the_samples_move_by_move() {
    sample_moves::<TenTwentyThirty>();
    sample_moves::<HitOrMiss>();
}
