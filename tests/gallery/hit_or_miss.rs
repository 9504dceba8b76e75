//! An ordinary Hit or Miss solution, for the exact rule, with faults that can be switched on.

use std::collections::VecDeque;

use twindeck::Engine;
use twindeck::games::HitOrMiss;
use twindeck::games::hit_or_miss::{Case, Outcome, State};

super::faults! {
    Public StallResetOnReceipt "the stall rule, reset on receipt",
    Public WaitsForAllCards "each player starts only once all 52 cards have arrived",
    Public CountRunsWhileEmpty "the count runs on while a hand is empty",
    Public Quiet120 "gives up after 120 rounds with no hit",
    Public Quiet200 "gives up after 200 rounds with no hit",
    Public StopsAt1500 "gives up after 1,500 rounds",
    Early Quiet600 "gives up after 600 rounds with no hit",
    Early LaterHandOf40 "later players' hands have room for 40 cards",
    Early Moves8000 "gives up after 8,000 moves",
    Early StuckWith26 "takes a hand of 26 that goes two laps unchanged for stuck",
    Early TwoStuckHands "lists at most two stuck hands",
    Early IdleByte "counts a player's idle rounds in a byte",
}

/// Gives only outcomes.
impl Engine<HitOrMiss> for Fault {
    fn play(&self, case: &Case) -> Outcome {
        play(*self, case, None)
    }
}

#[derive(Clone, Default)]
struct Player {
    hand: VecDeque<u8>,
    /// From 0.
    count: u8,
    received: usize,
    last_card: u8,
    /// Misses since the hand last changed.
    unchanged: usize,
    idle: usize,
}

pub fn play(fault: Fault, case: &Case, mut show: Option<&mut dyn FnMut(&State)>) -> Outcome {
    let (ranks, cards) = (case.ranks(), case.cards().len());
    let mut players = vec![Player::default(); case.players() + 1];
    (players[0].hand, players[0].received) = (case.cards().iter().copied().collect(), cards);
    let (mut quiet, mut moves) = (0, 0);
    for round in 1.. {
        quiet += 1;
        for index in 0..case.players() {
            let [player, next] = players.get_disjoint_mut([index, index + 1]).unwrap();
            let may_move = fault != Fault::WaitsForAllCards || player.received == cards;
            let card = if may_move { player.hand.pop_front() } else { None };
            let hit = card.filter(|&card| card == player.count + 1);
            if let Some(card) = hit {
                next.hand.push_back(card);
                (next.received, next.unchanged) = (next.received + 1, 0);
                (player.last_card, player.unchanged, quiet) = (card, 0, 0);
            } else {
                player.hand.extend(card);
                player.unchanged += usize::from(card.is_some());
            }
            if card.is_some() || fault == Fault::CountRunsWhileEmpty {
                player.count = (player.count + 1) % ranks;
            }
            let idle = player.idle;
            player.idle = if card.is_none() && player.received > 0 { idle + 1 } else { 0 };
            moves += usize::from(card.is_some());
            if let Some(show) = &mut show {
                show(&State::new(round, index, hit, player.count + 1, &player.hand));
            }
            let size = player.hand.len();
            match fault {
                Fault::StallResetOnReceipt if player.unchanged > usize::from(ranks) * size + 1 => {
                    return Outcome::UNWINNABLE;
                }
                Fault::StuckWith26 if size == 26 && player.unchanged > 2 * 26 => {
                    return Outcome::UNWINNABLE;
                }
                Fault::LaterHandOf40 if index > 0 => assert!(size <= 40, "hand overflow"),
                Fault::IdleByte if card.is_some() => assert!(idle < 256, "idle counter overflow"),
                _ => {}
            }
        }
        let (discards, seated) = players.split_last().unwrap();
        if discards.hand.len() == cards {
            return Outcome::win(&seated.iter().map(|player| player.last_card).collect::<Vec<_>>());
        }
        let gives_up = match fault {
            Fault::Quiet120 => quiet > 120,
            Fault::Quiet200 => quiet > 200,
            Fault::Quiet600 => quiet > 600,
            Fault::StopsAt1500 => round == 1500,
            Fault::Moves8000 => moves > 8000,
            _ => false,
        };
        // By then every card in every hand has met every count that it ever will.
        if gives_up || quiet > usize::from(ranks) * cards {
            let stuck = seated.iter().filter(|player| !player.hand.is_empty()).count();
            assert!(fault != Fault::TwoStuckHands || stuck <= 2, "too many stuck hands");
            return Outcome::UNWINNABLE;
        }
    }
    unreachable!()
}
