//! The naive engines against the C++ references that they mirror.

use std::io::Write;

use twindeck::games::hit_or_miss::{self, GiveUp};
use twindeck::games::{HitOrMiss, TenTwentyThirty, ten_twenty_thirty};
use twindeck::judge::{self, Judged};
use twindeck::{Case, Engine, State as _};

use crate::support::*;

#[test]
fn the_reference_programs_agree_with_both_engines() {
    if !has("c++") {
        return;
    }
    for reference in REFERENCES {
        let Reference { name, game, rule } = reference;
        let program = reference.built();
        let shuffles = run(&format!("gen {game} --cases 1000 --seed 1")).out;
        let files =
            ["sample.in", "known-faults.in", "odd-decks.in"].map(|name| case_file(game, name));
        for input in files.into_iter().chain([shuffles]) {
            let expected = answers_of(&program, &input);
            for engine in ["naive", "fast"] {
                let ran = feed(&format!("solve {game} --engine {engine} --give-up {rule}"), &input);
                assert_same_lines(&ran.out, &expected, &format!("{engine} against {name}.cpp"));
            }
        }
    }
}

fn write_cards(line: &mut Vec<u8>, cards: &[u8]) {
    for card in cards {
        line.push(b' ');
        line.extend((*card >= 10).then_some(b'1'));
        line.push(b'0' + card % 10);
    }
}

/// On the whole hard suite, the reference must give the naive engine's answers, and write the lines
/// that `write_move` makes of its states.
fn assert_mirrors<G: Judged>(
    reference: &Reference,
    under_its_rule: fn(Case<G>) -> Case<G>,
    write_move: fn(&mut Vec<u8>, &G::State),
) {
    let program = reference.built();
    for cases in twindeck::hard_suite::<G>().chunks(100) {
        let mut lines = Vec::new();
        let mut play = |&case| {
            G::oracle()
                .play_showing(&under_its_rule(case), &mut |state| write_move(&mut lines, state))
        };
        let outcomes: Vec<_> = cases.iter().map(&mut play).collect();
        let mut command = assert_cmd::Command::new(&program);
        command.env("TWINDECK_TRACE", "1").write_stdin(judge::write_input(cases).unwrap());
        let ran = Ran::from(command.output().unwrap()).exits(0);
        assert_same_lines(&judge::write_answers::<G>(&outcomes), &ran.out, reference.name);
        assert_same_lines(str::from_utf8(&lines).unwrap(), &ran.err, reference.name);
    }
}

#[test]
fn ten_twenty_thirty_mirrors_its_reference_deal_for_deal() {
    fn write_deal(lines: &mut Vec<u8>, state: &ten_twenty_thirty::State) {
        write!(lines, "@ {}:", state.moment()).unwrap();
        write_cards(lines, state.deck());
        for pile in state.piles() {
            lines.extend(b" |");
            write_cards(lines, pile);
        }
        lines.push(b'\n');
    }
    if has("c++") {
        assert_mirrors::<TenTwentyThirty>(&REFERENCES[0], |case| case, write_deal);
    }
}

#[test]
fn hit_or_miss_mirrors_its_references_hit_for_hit() {
    fn write_hit(lines: &mut Vec<u8>, state: &hit_or_miss::State) {
        if let Some(card) = state.hit() {
            write!(lines, "@ {}: {card} |", state.player() + 1).unwrap();
            write_cards(lines, state.hand());
            lines.push(b'\n');
        }
    }
    if has("c++") {
        assert_mirrors::<HitOrMiss>(&REFERENCES[1], |case| case, write_hit);
        assert_mirrors::<HitOrMiss>(
            &REFERENCES[2],
            |case| case.with_give_up(GiveUp::Stall),
            write_hit,
        );
    }
}
