//! The moves that a program writes when `TWINDECK_TRACE` is set.

use std::fs;

use twindeck::games::hit_or_miss::GiveUp;
use twindeck::games::{HitOrMiss, TenTwentyThirty, hit_or_miss, ten_twenty_thirty};
use twindeck::judge::{self, Judged};
use twindeck::{Case, State as _};

use crate::support::*;

fn stress_reference_with(game: &str, right: &str, wrong: &str) -> Ran {
    let source = fs::read_to_string(in_repo(&format!("reference/{game}.cpp"))).unwrap();
    assert!(source.contains(right));
    let folder = Folder::new();
    folder.write("a.cpp", source.replace(right, wrong));
    folder.run(&format!("stress {game} a.cpp --seed 1 --sanitize off --flags=-O0")).exits(1)
}

#[test]
fn a_wrong_answer_comes_with_the_first_wrong_move() {
    if !has("c++") {
        return;
    }
    stress_reference_with("10-20-30", "while (pick_up(", "if (pick_up(")
        .prints("the program first differs from naive at deal ")
        .prints("last agreed, after deal ");
    stress_reference_with(
        "hit-or-miss",
        "hands[p + 1] += card;",
        "hands[p + 1].insert(0, 1, card);",
    )
    .prints("the program first differs from naive at round ");
}

#[test]
fn a_program_that_writes_no_moves_is_told_how_to() {
    run(&stress_script("", "\"$0\" solve 10-20-30 | tr 6 7")).exits(1).prints("TWINDECK_TRACE");
}

fn spaced(cards: impl IntoIterator<Item = u8>) -> String {
    cards.into_iter().map(|card| format!(" {card}")).collect()
}

/// The reference's moves in the whole hard suite must be the lines that `naive` gives.
fn assert_mirrors<G: Judged>(reference: &Reference, naive: impl Fn(&Case<G>) -> String) {
    let program = reference.built();
    for cases in twindeck::hard_suite::<G>().chunks(100) {
        let mut command = assert_cmd::Command::new(&program);
        command.env("TWINDECK_TRACE", "1").write_stdin(judge::write_input(cases).unwrap());
        let written = Ran::from(command.output().unwrap()).exits(0).err;
        assert_same_lines(&String::from_iter(cases.iter().map(&naive)), &written, reference.name);
    }
}

#[test]
fn the_naive_engine_mirrors_the_reference_deal_for_deal() {
    if !has("c++") {
        return;
    }
    assert_mirrors::<TenTwentyThirty>(&REFERENCES[0], |case| {
        let mut lines = String::new();
        for state in states(&ten_twenty_thirty::Naive, case) {
            lines += &format!("@ {}:{}", state.moment(), spaced(state.deck().iter().copied()));
            lines.extend(state.piles().map(|pile| format!(" |{}", spaced(pile.iter().copied()))));
            lines += "\n";
        }
        lines
    });
}

#[test]
fn the_naive_engine_mirrors_the_references_hit_for_hit() {
    if !has("c++") {
        return;
    }
    for (reference, rule) in [(&REFERENCES[1], GiveUp::Exact), (&REFERENCES[2], GiveUp::Stall)] {
        assert_mirrors::<HitOrMiss>(reference, |case| {
            let mut lines = String::new();
            for state in states(&hit_or_miss::Naive, &case.with_give_up(rule)) {
                if let Some(card) = state.hit() {
                    let hand = spaced(state.hand().iter().copied());
                    lines += &format!("@ {}: {card} |{hand}\n", state.player() + 1);
                }
            }
            lines
        });
    }
}
