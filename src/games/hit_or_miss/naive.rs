//! The oracle: `reference/hit-or-miss.cpp` and `reference/hit-or-miss-stall.cpp`, step for step.

use std::collections::BTreeSet;

use super::position::Position;
use super::{Case, GiveUp, HitOrMiss, Outcome, State};
use crate::model::Engine;

/// Keeps hands as strings, moves one card at a time, and finds repeats in a set of serialized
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
            if case.give_up() == GiveUp::Exact && !seen.insert(serialize(&hands, &counts)) {
                return Outcome::UNWINNABLE;
            }
            round += 1;
            for player in 0..players {
                if hands[player].is_empty() {
                    show(&State::new(round, player, None, counts[player], values("")));
                    continue;
                }
                let hit = make_move(&mut hands[player], &mut counts[player], ranks);
                if let Some(value) = hit {
                    hands[player + 1].push(letter(value));
                    last_cards[player] = value;
                    steps[player] = 0;
                }
                show(&State::new(round, player, hit, counts[player], values(&hands[player])));

                if case.give_up() == GiveUp::Stall && stalls(steps[player], &hands[player], ranks) {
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

/// The same for one player alone, whose cards come by a timetable.
pub(super) fn play_one_player(position: &Position, show: &mut dyn FnMut(&State)) -> Outcome {
    let Position { ranks, give_up, mut count, .. } = *position;
    let mut hand: String = position.hand.iter().map(|&value| letter(value)).collect();
    let mut arrivals = position.arrivals.iter().peekable();
    let mut steps = 0;
    let mut last_card = 0;
    let mut seen = BTreeSet::new();
    let mut round = 0;

    while !hand.is_empty() || arrivals.peek().is_some() {
        if arrivals.peek().is_none() && !seen.insert((hand.clone(), count)) {
            return Outcome::UNWINNABLE;
        }
        round += 1;
        if !hand.is_empty() {
            let hit = make_move(&mut hand, &mut count, ranks);
            if let Some(value) = hit {
                last_card = value;
                steps = 0;
            }
            show(&State::new(round, 0, hit, count, values(&hand)));
            if give_up == GiveUp::Stall && stalls(steps, &hand, ranks) {
                return Outcome::UNWINNABLE;
            }
            steps += 1;
        }
        if let Some(arrival) = arrivals.next_if(|arrival| arrival.after_round == round) {
            hand.push(letter(arrival.card));
        }
    }
    Outcome::win(&[last_card])
}

/// Plays the top card against the count, and gives it if it hits.
fn make_move(hand: &mut String, count: &mut u8, ranks: u8) -> Option<u8> {
    let card = hand.remove(0);
    let hit = (card == letter(*count)).then_some(*count);
    if hit.is_none() {
        hand.push(card);
    }
    *count = *count % ranks + 1;
    hit
}

fn stalls(steps: usize, hand: &str, ranks: u8) -> bool {
    steps > usize::from(ranks) * hand.len()
}

fn serialize(hands: &[String], counts: &[u8]) -> String {
    let mut state = String::with_capacity(80);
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
