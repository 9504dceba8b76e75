//! What the text of a snapshot shows of a fault.

use std::collections::HashSet;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};

use twindeck::games::ten_twenty_thirty::{Fast, Naive, Outcome, State};
use twindeck::games::{HitOrMiss, TenTwentyThirty, hit_or_miss, ten_twenty_thirty};
use twindeck::snapshot::{assert_agreed, games, games_of_each, moves};
use twindeck::{Case, Engine, Game};

use crate::support::faults::ten_twenty_thirty::Fault;
use crate::support::faults::{self, Planted, Solution};
use crate::support::*;

fn committed<G: Game>() -> String {
    fs::read_to_string(in_repo(&format!("snapshots/hard-suite/{}.snap", G::NAME))).unwrap()
}

fn marks(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| Some(line.split_once(" ! ")?.1)).collect()
}

/// Made in both engines, a fault would be in the naive engine's own line.
fn changes_a_line<G: Game>(fault: Solution<G>) -> bool {
    let is_right = |case: &Case<G>| {
        catch_unwind(AssertUnwindSafe(|| fault(case))).is_ok_and(|it| it == G::scout().play(case))
    };
    let Some(case) = twindeck::hard_suite().into_iter().find(|case| !is_right(case)) else {
        return false;
    };
    // The gallery knows only the exact rule, and Hit or Miss's third setting is the rule.
    let engine =
        move |other: &Case<G>| if *other == case { fault(other) } else { G::scout().play(other) };
    let text = games(&engine, &[case]);
    committed::<G>().contains(text.lines().next().unwrap()) && !marks(&text).is_empty()
}

#[test]
fn each_engine_fault_of_the_gallery_would_change_a_line() {
    let mut unseen = faults::all();
    unseen.retain(|fault| match fault.planted {
        Planted::TenTwentyThirty(engine) => !changes_a_line::<TenTwentyThirty>(engine),
        Planted::HitOrMiss(engine) => !changes_a_line::<HitOrMiss>(engine),
        Planted::Program => false,
    });
    assert_eq!(Vec::from_iter(unseen.iter().map(|fault| fault.story)), [""; 0]);
}

#[test]
fn no_two_decks_of_a_suite_share_a_key() {
    for text in [committed::<TenTwentyThirty>(), committed::<HitOrMiss>()] {
        let keys = text.lines().filter_map(|line| Some(line.split_once(" | ")?.0));
        assert_eq!(keys.collect::<HashSet<_>>().len(), 2000);
    }
}

#[test]
fn other_play_with_the_same_answer_is_marked() {
    let case = twindeck::hard_suite::<HitOrMiss>()[3];
    let [right, other] = [games(&hit_or_miss::Naive, &[case]), games(&CancelsOut, &[case])];
    assert!(other.starts_with(&right) && marks(&right).is_empty());
    assert!(marks(&other)[2].contains("next count is wrongly"), "{other}");
}

/// Both rules take a 6, an 8 and a 6 here, and leave the other two cards in different orders.
#[test]
fn the_first_wrong_move_is_given_and_accepting_it_mends_nothing() {
    let case: ten_twenty_thirty::Case = "piles=1 cards=6 8 1 8 6".parse().unwrap();
    assert_eq!(moves(&Showing(Fault::None), &case), moves(&Fault::None, &case));
    assert!(
        moves(&Showing(Fault::RulesSwapped), &case)
            .contains("deal 5: pile 1 gives up 6 8 6 by rule 2")
    );

    let text = games_of_each(
        &[Fault::RulesSwapped, Fault::None, Fault::RulesSwapped].map(Showing),
        &[case],
    );
    let expected = [
        "engine, engine | naive has | deal 5: pile 1 gives up 6 8 6 by rule 1",
        "engine, engine | this has  | deal 5: pile 1 gives up 6 8 6 by rule 2",
        "engine, engine | trace     | twindeck trace 10-20-30 --deck 'piles=1 cards=6 8 1 8 6'",
    ];
    assert_eq!(marks(&text)[1..], expected);
    let failure = catch_unwind(|| assert_agreed(&text)).unwrap_err().downcast::<String>().unwrap();
    assert!(failure.starts_with("engine, engine disagrees with naive on 1 deck\n"), "{failure}");
    assert_agreed(&games(&Naive, &[case]));
}

#[test]
fn a_wrong_answer_after_right_moves_is_called_that() {
    let draw = [twindeck::judge::sample::<TenTwentyThirty>()[2]];
    let text = games(&Showing(Fault::DrawOffByOne), &draw);
    assert!(marks(&text)[1].ends_with("agrees, and only the answer differs"), "{text}");
    assert!(marks(&games(&Fault::DrawOffByOne, &draw))[1].contains("none is shown"));
}

/// Swaps two rules in lane 20 alone.
struct OneLane;

impl Engine<TenTwentyThirty> for OneLane {
    fn play(&self, case: &ten_twenty_thirty::Case) -> Outcome {
        Fast::default().play(case)
    }

    fn play_batch(&self, cases: &[ten_twenty_thirty::Case]) -> Vec<Outcome> {
        self.play_batch_showing(cases, 0, &mut |_| {})
    }

    fn play_batch_showing(
        &self,
        cases: &[ten_twenty_thirty::Case],
        watched: usize,
        show: &mut dyn FnMut(&State),
    ) -> Vec<Outcome> {
        let mut outcomes = Fast::default().play_batch(cases);
        if let Some(case) = cases.get(20) {
            let show: &mut dyn FnMut(&State) = if watched == 20 { show } else { &mut |_| {} };
            outcomes[20] = Showing(Fault::RulesSwapped).play_showing(case, show);
        }
        outcomes
    }
}

#[test]
fn a_fault_in_one_lane_is_marked_with_its_move() {
    let text = games(&OneLane, &cases("known-faults.in")[..1]);
    let marks = marks(&text);
    assert!(marks[0].contains("Loss: 115 (in a batch: Loss: 172)"), "{text}");
    assert!(marks[2].contains("this has  | deal "), "{text}");
}

/// Right, but for one habit.
#[derive(Clone, Copy, PartialEq)]
enum Habit {
    Declines,
    OneOutcomeTooMany,
    CountsFromAMillion,
}

impl Engine<TenTwentyThirty> for Habit {
    fn play(&self, case: &ten_twenty_thirty::Case) -> Outcome {
        Fast::default().play(case)
    }

    fn play_showing(
        &self,
        case: &ten_twenty_thirty::Case,
        show: &mut dyn FnMut(&State),
    ) -> Outcome {
        if *self == Self::CountsFromAMillion {
            (0..20).for_each(|deal| show(&State::new(1_000_000 + deal, [1], [[1]], 0)));
        }
        self.play(case)
    }

    fn play_batch(&self, cases: &[ten_twenty_thirty::Case]) -> Vec<Outcome> {
        let extra = (*self == Self::OneOutcomeTooMany).then_some(Outcome::Win(1));
        cases.iter().map(|case| self.play(case)).chain(extra).collect()
    }

    fn plays(&self, _: &ten_twenty_thirty::Case) -> bool {
        *self != Self::Declines
    }
}

fn refusal(text: impl FnOnce() -> String) -> String {
    let cause = catch_unwind(AssertUnwindSafe(|| assert_agreed(&text()))).unwrap_err();
    cause
        .downcast_ref::<&str>()
        .map(|it| it.to_string())
        .unwrap_or_else(|| *cause.downcast().unwrap())
}

#[test]
fn a_snapshot_that_checked_nothing_or_cannot_be_compared_fails() {
    let sample = twindeck::judge::sample();
    for (habit, cases, words) in [
        (Habit::Declines, &sample[..], "compared on no case"),
        (Habit::OneOutcomeTooMany, &sample, "outcomes for a batch of"),
        (Habit::CountsFromAMillion, &sample, "numbers its moves differently"),
        (Habit::OneOutcomeTooMany, &[], "would check nothing"),
    ] {
        let refusal = refusal(|| games(&habit, cases));
        assert!(refusal.contains(words), "{refusal}");
    }
    assert!(refusal(String::new).contains("nothing was checked"));
}

#[test]
fn an_engine_that_knows_only_the_exact_rule_is_told_so() {
    let exact_only = |case: &hit_or_miss::Case| {
        hit_or_miss::Naive.play(&case.with_give_up(hit_or_miss::GiveUp::Exact))
    };
    let known_faults = cases("known-faults.in");
    assert!(refusal(|| games(&exact_only, &known_faults)).contains("only the stall rule differs"));
    let always_wrong = |_: &hit_or_miss::Case| hit_or_miss::Outcome::UNWINNABLE;
    assert!(!refusal(|| games(&always_wrong, &known_faults)).contains("only the stall"));
}
