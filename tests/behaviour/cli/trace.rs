use crate::support::*;

#[test]
fn a_draw_shows_its_triples_and_its_cycle() {
    let ran = feed("trace 10-20-30 --case 3", case_file("10-20-30", "sample.in")).exits(0);
    snapshot!(
        "cli/trace-10-20-30-draw",
        &ran.prints("the cycle starts here").prints("Draw: 73").out
    );
}

#[test]
fn an_unwinnable_game_shows_the_stuck_hand() {
    let finding = "twindeck finding 1\ngame: hit-or-miss\ncase: players=2 ranks=4 give-up=exact cards=1 1 4 3 4 1 2\n";
    let traces = [
        feed("trace hit-or-miss", finding),
        feed("trace hit-or-miss --case 2", case_file("hit-or-miss", "sample.in")),
    ];
    snapshot!(
        "cli/trace-hit-or-miss-stuck",
        &traces.map(|ran| ran.exits(0).prints("is stuck").out).join("\n"),
    );
}

#[test]
fn the_stall_rule_is_shown_giving_up_on_a_winnable_game() {
    let ran =
        feed("trace hit-or-miss --give-up stall", case_file("hit-or-miss", "known-faults.in"))
            .exits(0);
    snapshot!("cli/trace-hit-or-miss-stall", &ran.prints("that is wrong").prints("with 6 8").out);
}

#[test]
fn a_case_that_is_not_there_is_refused() {
    feed("trace 10-20-30 --case 4", case_file("10-20-30", "sample.in"))
        .refuses("the input has 3 cases");
    feed("trace 10-20-30", "twindeck finding 1\ngame: hit-or-miss\n").refuses("not of 10-20-30");
}

#[test]
fn both_engines_are_shown_side_by_side_alone_and_in_a_batch() {
    let ran = run("trace 10-20-30 --deck 'piles=1 cards=6 8 1 8 6' --side-by-side").exits(0);
    ran.prints("naive | fast (").prints("after deal 5:").prints("both end with \"Draw: 8\"");
    run("trace 10-20-30 --deck 'piles=9 cards=1'").refuses("piles must be 1 to 7");

    let case = "case: players=2 ranks=3 give-up=exact cards=1 2 3 1\n";
    let finding = format!("twindeck finding 1\ngame: hit-or-miss\n{}", case.repeat(20));
    feed("trace hit-or-miss --case 18 --side-by-side", finding)
        .exits(0)
        .prints("after round 1, player 2:");
}
