//! The moves that a program writes when `TWINDECK_TRACE` is set.

use std::fs;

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
