//! A pass says what it checked, and checking nothing is no pass.

use std::time::Duration;

use serde_json::{Value, json};
use twindeck::games::TenTwentyThirty;
use twindeck::games::ten_twenty_thirty::{Case, Fast, Naive, Outcome, State};
use twindeck::{Check, Engine, Report, State as _};

use crate::support::faults::ten_twenty_thirty::Fault;
use crate::support::*;

fn as_json(report: &Report) -> Value {
    serde_json::to_value(report).unwrap()
}

fn overlong_finding() -> String {
    format!("twindeck finding 1\ngame: 10-20-30\ncase: piles=7 cards={OVERLONG_DECK}\n")
}

#[test]
fn a_command_that_checked_nothing_exits_2_and_says_why() {
    let folder = Folder::new();
    folder.write("none.in", "0\n");
    folder.write("long.finding", overlong_finding());
    let lines = [
        ("verify 10-20-30 --time 1ns", "the time ran out"),
        ("verify 10-20-30 --time 1ns --seed 1 --shard 2/2", "the time ran out"),
        ("replay long.finding", "that the oracle cannot finish"),
        ("replay none.in", "given no case"),
        ("hunt 10-20-30 --time 1ns", "before its first case"),
    ];
    for (line, cause) in lines {
        folder.run(line).refuses(cause).prints("nothing was checked");
        let json = line.replacen(' ', " --json --junit junit.xml ", 1);
        assert_eq!(folder.run(&json).exits(2).report()["verdict"], "NONE", "{line}");
        assert!(folder.read("junit.xml").contains(r#"errors="1""#), "{line}");
    }
}

#[test]
fn a_check_that_compared_nothing_has_not_passed() {
    let folder = Folder::new();
    folder.write("long.finding", overlong_finding());
    let check = || Check::new(Fast::default()).findings(folder.path("found"));
    for check in [
        check().cases(0),
        check().time(Duration::from_nanos(1)),
        check().replay(folder.path("long.finding")),
        check().replay(in_repo("tests/regressions/4d359567b5.finding")),
    ] {
        let report = check.run().unwrap();
        assert!(!report.passed() && report.to_string().contains("no case was compared"));
    }
}

#[test]
fn an_idle_shard_says_so_and_merges() {
    let folder = Folder::new();
    let line = |shard| format!("verify 10-20-30 --seed 1 --cases 9 --shard {shard}/2");
    folder.run(&line(2)).exits(0).prints("idle");
    for shard in 1..=2 {
        folder.write(&format!("{shard}.json"), folder.run(&(line(shard) + " --json")).exits(0).out);
    }
    folder.run("merge 2.json 1.json").exits(0).prints("agree on 9 cases");
}

#[test]
fn the_replay_variable_is_harmless_only_for_another_game() {
    if part().is_some() {
        return twindeck::check(Fast::default());
    }
    let folder = Folder::new();
    folder.write("long.finding", overlong_finding());
    let replay = |path: &str| {
        Ran::from(folder.this_test("check").env("TWINDECK_REPLAY", path).output().unwrap())
    };
    replay(&in_repo("tests/regressions/4d359567b5.finding")).exits(0).prints("1 passed");
    replay("long.finding").exits(101).prints("no case was compared");
    folder.write("empty/notes.txt", "");
    replay("empty").exits(101).prints("no case was compared");
}

#[test]
fn a_budget_that_cuts_the_suite_short_is_in_the_verdict_line() {
    let line = "verify 10-20-30 --seed 1 --cases";
    assert!(run(&format!("{line} 12")).line("10-20-30:").contains("12 of 2,000"));
    assert_eq!(run(&format!("{line} 12 --json")).report()["suite"], json!([12, 2000]));
    assert_eq!(run(&format!("{line} 5 --uniform --json")).report()["suite"], Value::Null);
    if cfg!(unix) {
        let ran = run(&stress_script("--cases 15", "\"$0\" solve 10-20-30")).exits(0);
        assert!(ran.line("10-20-30:").contains("12 of 2,000"));
    }
}

/// Plays rightly, and shows the deals for which `number` gives one, under that number.
struct Renumbered(fn(u64) -> Option<u64>);

impl Engine<TenTwentyThirty> for Renumbered {
    fn play(&self, case: &Case) -> Outcome {
        Fast::default().play(case)
    }

    fn play_showing(&self, case: &Case, show: &mut dyn FnMut(&State)) -> Outcome {
        Fast::default().play_showing(case, &mut |state| {
            // The turn is at the first pile that is no taller, modulo 3, than the last.
            let heights: Vec<_> = state.piles().map(|pile| pile.len() % 3).collect();
            let next = heights.iter().position(|height| Some(height) == heights.last());
            if let Some(deal) = self.0(state.moment()) {
                show(&State::new(deal, state.deck(), state.piles(), next.unwrap_or(0)));
            }
        })
    }
}

#[test]
fn an_engine_that_numbers_its_moves_wrongly_fails() {
    let check = |number| plain_check(Renumbered(number), &Folder::new().path("")).run().unwrap();
    for number in [|_| Some(0), |deal| Some(deal + 1_000_000)] {
        let report = check(number);
        assert!(
            has_finding(&report) && report.to_string().contains("numbers its moves"),
            "{report}"
        );
    }
    let once_a_game = check(|deal| (deal == 1).then_some(1_000_000));
    assert!(!once_a_game.passed() && once_a_game.to_string().contains("numbered alike"));
    assert!(check(|deal| (deal % 100 == 0).then_some(deal)).passed());
}

#[test]
fn a_pass_counts_the_states_that_it_compared() {
    let folder = Folder::new();
    let deals = twindeck::shuffles(0).take(256).map(|case: Case| Naive.play(&case).deals());
    let report = plain_check(Renumbered(Some), &folder.path("")).run().unwrap();
    assert_eq!(as_json(&report)["states"], json!({"compared": deals.sum::<u64>(), "unmatched": 0}));

    let first_is_stray = Renumbered(|deal| Some(if deal == 1 { 0 } else { deal }));
    let report = plain_check(first_is_stray, &folder.path("")).run().unwrap();
    assert!(report.passed() && report.to_string().contains("256 with no match"), "{report}");
    let report = plain_check(Fault::None, &folder.path("")).run().unwrap();
    assert!(report.to_string().contains("only outcomes were compared"), "{report}");
}
