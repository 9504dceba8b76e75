//! Lockstep inside an engine's batch code.

use std::panic::catch_unwind;

use twindeck::fuzz::{self, Standard};
use twindeck::games::ten_twenty_thirty::{Case, Naive, Outcome, State};
use twindeck::games::{HitOrMiss, TenTwentyThirty, hit_or_miss, ten_twenty_thirty};
use twindeck::{Check, Engine, Game, Simd, State as _};

use crate::support::faults::ten_twenty_thirty::Fault;
use crate::support::*;

fn shown_in_batch<G: Game>(
    engine: &impl Engine<G>,
    cases: &[twindeck::Case<G>],
    at: usize,
) -> Vec<G::State> {
    let mut shown = Vec::new();
    let outcomes = engine.play_batch_showing(cases, at, &mut |state| shown.push(state.clone()));
    assert_eq!(outcomes, engine.play_batch(cases));
    shown
}

/// More games than lanes, so that some are watched in a lane that has been used before.
fn mixed<G: Game>() -> Vec<twindeck::Case<G>> {
    twindeck::hard_suite().into_iter().take(30).chain(twindeck::shuffles(1).take(40)).collect()
}

#[test]
fn the_lanes_of_ten_twenty_thirty_show_every_deal_until_they_hand_a_game_back() {
    let cases = mixed::<TenTwentyThirty>();
    for (at, case) in cases.iter().enumerate() {
        let expected = states(&Naive, case);
        let deals = expected.len().min(400);
        for level in Simd::available() {
            let shown = shown_in_batch(&ten_twenty_thirty::Fast::at(level).unwrap(), &cases, at);
            assert!(shown[..deals] == expected[..deals], "{case}");
        }
    }
}

#[test]
fn the_lanes_of_hit_or_miss_show_every_hit() {
    let cases = mixed::<HitOrMiss>();
    for (at, case) in cases.iter().enumerate() {
        let mut expected = states(&hit_or_miss::Naive, case);
        expected.retain(|state| state.hit().is_some());
        // If the first player sticks, the others are not played.
        if expected.iter().filter(|state| state.player() == 0).count() < 52 {
            expected.retain(|state| state.player() == 0);
        }
        for level in Simd::available() {
            let mut shown = shown_in_batch(&hit_or_miss::Fast::at(level).unwrap(), &cases, at);
            shown.sort_by_key(|state| state.moment());
            assert!(shown == expected, "{case}");
        }
    }
}

/// Right alone. In a batch of twelve or more, every lane but the first does this.
#[derive(Clone, Copy, PartialEq)]
enum Lanes {
    SwapTwoRules,
    /// And yet give the right outcome.
    SwapTwoRulesWhenWatched,
    PanicOnAWin,
    StopAtDeal20,
}

impl Lanes {
    fn lane(self, case: &Case, show: &mut dyn FnMut(&State)) -> Outcome {
        match self {
            Self::SwapTwoRules => Showing(Fault::RulesSwapped).play_showing(case, show),
            Self::SwapTwoRulesWhenWatched => {
                Showing(Fault::RulesSwapped).play_showing(case, show);
                Naive.play(case)
            }
            Self::PanicOnAWin => Naive.play_showing(case, &mut |state| {
                assert!(state.piles().len() > 0, "no pile");
                show(state);
            }),
            Self::StopAtDeal20 => {
                let shown = states(&Naive, case);
                shown.iter().take(20).for_each(show);
                if shown.len() > 20 { Outcome::Loss(20) } else { Naive.play(case) }
            }
        }
    }
}

impl Engine<TenTwentyThirty> for Lanes {
    fn play(&self, case: &Case) -> Outcome {
        ten_twenty_thirty::Fast::default().play(case)
    }

    fn play_showing(&self, case: &Case, show: &mut dyn FnMut(&State)) -> Outcome {
        Naive.play_showing(case, show)
    }

    fn play_batch(&self, cases: &[Case]) -> Vec<Outcome> {
        self.play_batch_showing(cases, usize::MAX, &mut |_| {})
    }

    fn play_batch_showing(
        &self,
        cases: &[Case],
        watched: usize,
        show: &mut dyn FnMut(&State),
    ) -> Vec<Outcome> {
        let play = |(lane, case)| match lane {
            _ if cases.len() < 12 || lane == 0 => self.play(case),
            _ if lane == watched => self.lane(case, show),
            _ => self.lane(case, &mut |_| {}),
        };
        cases.iter().enumerate().map(play).collect()
    }
}

/// A panic's line would change with any edit of this file.
fn without_line_numbers(text: &str) -> String {
    let parts = text.split(".rs:").map(|part| part.trim_start_matches(char::is_numeric));
    parts.collect::<Vec<_>>().join(".rs")
}

#[test]
fn a_batch_finding_marks_the_wrong_game_and_shows_its_move() {
    for (engine, name, most_cards) in [
        (Lanes::SwapTwoRules, "wrong-move", 12),
        (Lanes::PanicOnAWin, "panic", 3),
        (Lanes::StopAtDeal20, "missing-move", 21),
    ] {
        let folder = Folder::new();
        let report = plain_check(engine, &folder.path("findings")).run().unwrap();
        let cases = report.failing_cases::<TenTwentyThirty>();
        let mut sizes: Vec<_> = cases.iter().map(|case| case.cards().len()).collect();
        sizes.sort();
        assert!(sizes.len() == 12 && sizes[10] == 1 && sizes[11] <= most_cards, "{report}");
        let text = without_line_numbers(&finding_text(&report, &folder));
        snapshot!(format!("cli/report-lane-{name}"), text);

        let again = Check::new(engine).replay(folder.path("findings")).run().unwrap().to_string();
        let marked =
            |text: &str| text.lines().find(|line| line.starts_with("WRONG:")).map(str::to_owned);
        assert_eq!(marked(&again), marked(&report.to_string()), "{again}");
        assert!(again.contains("WRONG: ") && again.contains("after deal"), "{again}");
    }
}

#[test]
fn a_fuzzers_input_meets_the_same_batch_in_the_target_and_in_replay() {
    let engine = Lanes::SwapTwoRulesWhenWatched;
    let mut crashes = fuzz::seeds::<TenTwentyThirty>().into_iter().filter_map(|bytes| {
        let input = decode::<Standard<TenTwentyThirty>>(&bytes);
        Some((bytes, catch_unwind(|| fuzz::check(&input, engine)).err()?))
    });
    let (bytes, crash) = crashes.next().unwrap();
    let crash = crash.downcast::<String>().unwrap();
    assert!(crash.contains("WRONG:    piles=1 ") && crash.contains("cancels out"), "{crash}");

    let folder = Folder::new();
    folder.write("my_standard/crash-1", bytes);
    let report = Check::new(engine).replay(folder.path("my_standard")).run().unwrap().to_string();
    let original = crash.lines().find_map(|line| line.strip_prefix("in the original, ")).unwrap();
    assert!(report.contains(original.split(", for case").next().unwrap()), "{report}");
}

/// Wrong only where every lane holds the same game.
struct ShortcutForCopies;

impl Engine<TenTwentyThirty> for ShortcutForCopies {
    fn play(&self, case: &Case) -> Outcome {
        ten_twenty_thirty::Fast::default().play(case)
    }

    fn play_batch(&self, cases: &[Case]) -> Vec<Outcome> {
        let are_copies = cases.len() >= 32 && cases.iter().all(|case| *case == cases[0]);
        cases
            .iter()
            .map(|case| if are_copies { Outcome::Win(0) } else { self.play(case) })
            .collect()
    }
}

#[test]
fn a_check_by_count_watches_lanes_and_gives_batches_of_every_shape() {
    let report =
        plain_check(Lanes::SwapTwoRulesWhenWatched, &Folder::new().path("")).run().unwrap();
    assert!(report.to_string().contains("the difference cancels out"), "{report}");
    let report = plain_check(ShortcutForCopies, &Folder::new().path(""))
        .cases(1000)
        .fail_fast()
        .run()
        .unwrap();
    let cases = report.failing_cases::<TenTwentyThirty>();
    assert!(cases.len() == 32 && cases[0].cards().len() == 1, "{report}");
}

/// The first player's lane gives up after three hits, so no later player is shown at all.
struct FirstPlayerGivesUp;

impl Engine<HitOrMiss> for FirstPlayerGivesUp {
    fn play(&self, case: &hit_or_miss::Case) -> hit_or_miss::Outcome {
        hit_or_miss::Fast::default().play(case)
    }

    fn play_showing(
        &self,
        case: &hit_or_miss::Case,
        show: &mut dyn FnMut(&hit_or_miss::State),
    ) -> hit_or_miss::Outcome {
        hit_or_miss::Fast::default().play_showing(case, show)
    }

    fn play_batch(&self, cases: &[hit_or_miss::Case]) -> Vec<hit_or_miss::Outcome> {
        self.play_batch_showing(cases, usize::MAX, &mut |_| {})
    }

    fn play_batch_showing(
        &self,
        cases: &[hit_or_miss::Case],
        watched: usize,
        show: &mut dyn FnMut(&hit_or_miss::State),
    ) -> Vec<hit_or_miss::Outcome> {
        let mut outcomes = Vec::from_iter(cases.iter().map(|case| self.play(case)));
        // It needs a neighbour of its own size that is won, and is not a copy.
        if let [neighbour, case, ..] = cases
            && (case.players() > 1 && case.cards().len() > 3 && outcomes[0].last_cards().is_some())
            && (neighbour.cards().len() == case.cards().len() && neighbour.cards() != case.cards())
        {
            outcomes[1] = hit_or_miss::Outcome::UNWINNABLE;
            states(self, case).iter().take(if watched == 1 { 3 } else { 0 }).for_each(show);
        }
        outcomes
    }
}

#[test]
fn a_batch_finding_names_the_right_player_and_its_neighbour_is_shrunk_too() {
    let report = plain_check(FirstPlayerGivesUp, &Folder::new().path(""))
        .cases(1000)
        .fail_fast()
        .run()
        .unwrap();
    let (text, cases) = (report.to_string(), report.failing_cases::<HitOrMiss>());
    assert!(cases.len() == 2 && cases.iter().all(|case| case.cards().len() == 4), "{text}");
    let left_out = text.lines().find(|line| line.starts_with("the batch never shows"));
    assert!(left_out.is_some_and(|line| line.contains("player 1")), "{text}");
}

#[test]
fn an_artifact_of_a_position_or_of_the_parser_is_not_taken_for_a_deck() {
    for target in ["position", "parser"] {
        let corpus = in_repo(&format!("tests/corpus/ten_twenty_thirty_{target}"));
        let report = Check::new(Naive).replay(corpus).run().unwrap();
        assert!(
            !report.passed() && report.to_string().contains("only for twindeck's own code"),
            "{report}"
        );
    }
}
