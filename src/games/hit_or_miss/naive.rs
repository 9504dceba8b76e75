//! The oracle: `reference/hit-or-miss.cpp` and `reference/hit-or-miss-stall.cpp`, step for step.

use std::collections::BTreeSet;

use super::{Case, GiveUp, HitOrMiss, Outcome, State};
use crate::model::Engine;

/// Keeps hands as strings, moves one card at a time, and finds repeats in a set of spelled-out
/// states.
#[derive(Clone, Copy, Debug, Default)]
pub struct Naive;

impl Engine<HitOrMiss> for Naive {
    fn play(&self, case: &Case) -> Outcome {
        self.play_showing(case, &mut |_| {})
    }

    fn play_showing(&self, case: &Case, show: &mut dyn FnMut(&State)) -> Outcome {
        let (players, ranks) = (case.players(), case.ranks());
        // The extra hand at the end holds the discards.
        let mut hands = vec![String::new(); players + 1];
        hands[0] = case.cards().iter().map(|&value| letter(value)).collect();
        let mut counts = vec![1; players];
        let mut steps = vec![0; players];
        let mut last_cards = vec![0; players];
        let mut seen = BTreeSet::new();
        let mut round = 0;

        while hands[players].len() < case.cards().len() {
            if case.give_up() == GiveUp::Exact && !seen.insert(spell(&hands, &counts)) {
                return Outcome::UNWINNABLE;
            }
            round += 1;
            for player in 0..players {
                if hands[player].is_empty() {
                    show(&State::new(round, player, None, counts[player], values("")));
                    continue;
                }
                let card = hands[player].remove(0);
                let hit = (card == letter(counts[player])).then_some(counts[player]);
                if let Some(value) = hit {
                    hands[player + 1].push(card);
                    last_cards[player] = value;
                    steps[player] = 0;
                } else {
                    hands[player].push(card);
                }
                counts[player] = counts[player] % ranks + 1;
                show(&State::new(round, player, hit, counts[player], values(&hands[player])));

                let patience = usize::from(ranks) * hands[player].len();
                if case.give_up() == GiveUp::Stall && steps[player] > patience {
                    return Outcome::UNWINNABLE;
                }
                steps[player] += 1;
            }
        }
        Outcome::win(&last_cards)
    }

    fn name(&self) -> String {
        "naive".to_owned()
    }
}

fn spell(hands: &[String], counts: &[u8]) -> String {
    let mut state = String::new();
    for (hand, &count) in hands.iter().zip(counts) {
        state.push(letter(count));
        state += hand;
        state.push('#');
    }
    state
}

fn letter(value: u8) -> char {
    char::from(b'A' + value)
}

fn values(letters: &str) -> impl Iterator<Item = u8> {
    letters.bytes().map(|letter| letter - b'A')
}
