use std::collections::VecDeque;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestError, TestRunner};
use twindeck::fuzz::strategies::{any_case, rare, standard};
use twindeck::games::hit_or_miss::{self, GiveUp};
use twindeck::games::{HitOrMiss, TenTwentyThirty, ten_twenty_thirty};
use twindeck::{Case, Engine, Game, Simd, State};

use crate::support::faults::hit_or_miss::Fault as HitFault;
use crate::support::faults::ten_twenty_thirty::Fault;
use crate::support::states;

fn any_kind<G: Game>() -> impl Strategy<Value = Case<G>> {
    prop_oneof![2 => standard::<G>(), 1 => rare::<G>(), 3 => any_case::<G>()]
}

fn patience() -> impl Strategy<Value = ten_twenty_thirty::Case> {
    any_kind()
}

fn hits() -> impl Strategy<Value = hit_or_miss::Case> {
    any_kind::<HitOrMiss>().prop_map(|case| case.with_give_up(GiveUp::Exact))
}

/// The case that proptest ends with, for a property that the engine gives the right outcome.
fn shrunk<G: Game>(cases: impl Strategy<Value = Case<G>>, engine: impl Engine<G>) -> Case<G> {
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let result = TestRunner::new(config).run(&cases, |case| {
        prop_assert_eq!(engine.play(&case), G::oracle().play(&case));
        Ok(())
    });
    let Err(TestError::Fail(_, case)) = result else { panic!("the fault was missed") };
    assert_ne!(engine.play(&case), G::oracle().play(&case));
    case
}

#[test]
fn the_strategies_find_faults_and_shrink_well() {
    assert!(shrunk(any_case(), Fault::RulesSwapped).cards().len() <= 12);
    assert!(shrunk(any_case(), HitFault::CountRunsWhileEmpty).cards().len() <= 4);
    assert!(shrunk(rare(), Fault::StopsAt2500).is_standard());

    let case = shrunk(standard(), HitFault::CountRunsWhileEmpty);
    let out_of_order = case.cards().windows(2).filter(|pair| pair[0] > pair[1]).count();
    assert!(case.is_standard() && case.players() == 2 && out_of_order <= 6, "{case}");
}

#[test]
fn a_filter_keeps_the_failing_case() {
    let is_win = |case: &_| matches!(Fault::None.play(case), ten_twenty_thirty::Outcome::Win(_));
    let never_wins = |_: &_| ten_twenty_thirty::Outcome::Loss(0);
    assert!(is_win(&shrunk::<TenTwentyThirty>(
        standard().prop_filter("a win", is_win),
        never_wins
    )));
    let of_five = any_case().prop_filter("five cards or more", |case| case.cards().len() >= 5);
    assert_eq!(shrunk::<TenTwentyThirty>(of_five, never_wins).cards().len(), 5);
}

fn sorted<'a>(cards: impl IntoIterator<Item = &'a u8>) -> Vec<u8> {
    let mut cards: Vec<_> = cards.into_iter().copied().collect();
    cards.sort();
    cards
}

/// The statement's round: everyone compares, and only then are the passed cards received.
fn play_in_two_steps(case: &hit_or_miss::Case) -> hit_or_miss::Outcome {
    let players = case.players();
    let mut hands = vec![VecDeque::new(); players + 1];
    hands[0].extend(case.cards());
    let (mut counts, mut last_cards, mut seen) =
        (vec![1; players], vec![0; players], std::collections::HashSet::new());
    while hands[players].len() < case.cards().len() {
        if !seen.insert((hands.clone(), counts.clone())) {
            return hit_or_miss::Outcome::UNWINNABLE;
        }
        let mut passed = Vec::new();
        for player in 0..players {
            let Some(card) = hands[player].pop_front() else { continue };
            if card == counts[player] {
                passed.push((player, card));
            } else {
                hands[player].push_back(card);
            }
            counts[player] = counts[player] % case.ranks() + 1;
        }
        for (player, card) in passed {
            hands[player + 1].push_back(card);
            last_cards[player] = card;
        }
    }
    hit_or_miss::Outcome::win(&last_cards)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(246), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_engines_agree_at_every_level(patience in patience(), hits in hits()) {
        for level in Simd::available() {
            twindeck::fuzz::check(&[patience], ten_twenty_thirty::Fast::at(level).unwrap());
            twindeck::fuzz::check(&[hits, hits.with_give_up(GiveUp::Stall)], hit_or_miss::Fast::at(level).unwrap());
        }
    }

    #[test]
    fn no_card_leaves_the_table(case in patience()) {
        for state in [states(&ten_twenty_thirty::Naive, &case), states(&ten_twenty_thirty::Fast::default(), &case)].concat() {
            prop_assert_eq!(sorted(state.piles().flatten().chain(state.deck())), sorted(case.cards()));
        }
    }

    #[test]
    fn every_card_is_in_a_hand_or_discarded(case in hits()) {
        let mut discards = Vec::new();
        for round in states(&hit_or_miss::Naive, &case).chunks(case.players()) {
            discards.extend(round[case.players() - 1].hit());
            prop_assert_eq!(sorted(round.iter().flat_map(|state| state.hand()).chain(&discards)), sorted(case.cards()));
        }
        let fast = states(&hit_or_miss::Fast::default(), &case);
        prop_assert!(fast.iter().filter(|state| state.player() == case.players() - 1).filter_map(|state| state.hit()).eq(discards));
    }

    #[test]
    fn a_win_begins_with_the_win_of_one_player_fewer(case in hits()) {
        let fewer = Case::new(&[case.players() as u8 - 1, case.ranks(), 0], case.cards());
        if let (Some(cards), Ok(fewer)) = (hit_or_miss::Fast::default().play(&case).last_cards(), fewer) {
            prop_assert_eq!(hit_or_miss::Naive.play(&fewer), hit_or_miss::Outcome::win(&cards[..cards.len() - 1]));
        }
    }

    #[test]
    fn the_statements_two_step_round_gives_the_same_answer(case in hits()) {
        prop_assert_eq!(play_in_two_steps(&case), hit_or_miss::Naive.play(&case));
    }

    #[test]
    fn the_stall_rule_only_turns_wins_into_unwinnable(case in hits()) {
        let stall = hit_or_miss::Naive.play(&case.with_give_up(GiveUp::Stall));
        prop_assert!(stall == hit_or_miss::Naive.play(&case) || stall == hit_or_miss::Outcome::UNWINNABLE);
    }

    #[test]
    fn a_case_reads_back_from_its_text(patience in patience(), hits in hits()) {
        prop_assert_eq!(patience.to_string().parse(), Ok(patience));
        prop_assert_eq!(hits.with_give_up(GiveUp::Stall).to_string().parse(), Ok(hits.with_give_up(GiveUp::Stall)));
    }
}
