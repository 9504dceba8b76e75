//! An ordinary Hit or Miss solution, for the exact rule, with faults that can be switched on.

use std::collections::VecDeque;

use twindeck::Engine;
use twindeck::games::HitOrMiss;
use twindeck::games::hit_or_miss::{Case, Outcome, State};

super::faults! {
    HitOrMiss:
    Public StallResetOnReceipt "the stall rule, reset on receipt",
    Public WaitsForAllCards "each player starts only once all 52 cards have arrived",
    Public CountRunsWhileEmpty "the count runs on while a hand is empty",
    Public Quiet120 "gives up after 120 rounds with no hit",
    Public Quiet200 "gives up after 200 rounds with no hit",
    Public StopsAt1500 "gives up after 1,500 rounds",
    Known Quiet600 "gives up after 600 rounds with no hit",
    Known LaterHandOf40 "later players' hands have room for 40 cards",
    Known Moves8000 "gives up after 8,000 moves",
    Known StuckWith26 "takes a hand of 26 that goes two laps unchanged for stuck",
    Known TwoStuckHands "lists at most two stuck hands",
    Known IdleByte "counts a player's idle rounds in a byte",
    Known TopFiveRecur "state key keeps the top five cards of each hand",
    Known TwoAsleep "takes two hands stuck at the same time for a deadlock",
    Known FifthSleep "gives up on a hand that sticks for the fifth time",
    Known WakesModRanks "catches a freed hand up by its missed turns modulo 13, not modulo its size",
    Known LapOfHits "passes a run of hits on through a buffer of 12 cards",
    Known SixRetire "lists at most six players who finish in one round",
    Known Spells48 "lists at most 48 spells of holding cards for a player",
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
    /// Hits since the last miss.
    streak: usize,
    /// Times that a card has reached the hand while it was stuck.
    wakes: usize,
    /// Times that the hand has run out.
    spells: usize,
}

impl Player {
    /// Stuck until a card arrives: each further lap would meet the same counts.
    fn asleep(&self, ranks: u8) -> bool {
        let size = self.hand.len();
        size > 0 && size.is_multiple_of(ranks.into()) && self.unchanged >= size
    }

    fn wake(&mut self, fault: Fault, ranks: u8) {
        self.wakes += 1;
        if fault == Fault::WakesModRanks {
            // The hand has really kept turning, so undo the turns that the fault loses.
            let turns = self.unchanged % self.hand.len();
            self.hand.rotate_right(turns - turns % usize::from(ranks));
        }
    }
}

/// Whether the tops of the hands are as they were at the same counts, early in this quiet spell.
fn tops_recur(known: &mut Vec<Vec<u8>>, seated: &[Player], quiet: usize, ranks: u8) -> bool {
    let tops = || {
        seated
            .iter()
            .map(|player| player.hand.iter().copied().take(5).collect())
            .collect::<Vec<Vec<u8>>>()
    };
    if quiet == 1 {
        *known = tops();
    }
    quiet > 1 && (quiet - 1).is_multiple_of(ranks.into()) && *known == tops()
}

pub fn play(fault: Fault, case: &Case, mut show: Option<&mut dyn FnMut(&State)>) -> Outcome {
    let (ranks, cards) = (case.ranks(), case.cards().len());
    let mut players = vec![Player::default(); case.players() + 1];
    (players[0].hand, players[0].received) = (case.cards().iter().copied().collect(), cards);
    let (mut quiet, mut moves) = (0, 0);
    let mut tops = Vec::new();
    for round in 1.. {
        let mut retired = 0;
        quiet += 1;
        for index in 0..case.players() {
            let [player, next] = players.get_disjoint_mut([index, index + 1]).unwrap();
            let may_move = fault != Fault::WaitsForAllCards || player.received == cards;
            let card = if may_move { player.hand.pop_front() } else { None };
            let hit = card.filter(|&card| card == player.count + 1);
            if let Some(card) = hit {
                if next.asleep(ranks) {
                    next.wake(fault, ranks);
                }
                next.hand.push_back(card);
                (next.received, next.unchanged) = (next.received + 1, 0);
                (player.last_card, player.unchanged, quiet) = (card, 0, 0);
                player.streak += 1;
                player.spells += usize::from(player.hand.is_empty());
                retired += usize::from(next.received == cards);
            } else {
                player.hand.extend(card);
                player.unchanged += usize::from(card.is_some());
                if card.is_some() {
                    player.streak = 0;
                }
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
                Fault::LapOfHits => assert!(player.streak <= 12, "run overflow"),
                Fault::SixRetire => assert!(retired <= 6, "too many players finish"),
                Fault::Spells48 => assert!(player.spells <= 48, "too many spells"),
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
            Fault::TopFiveRecur => tops_recur(&mut tops, seated, quiet, ranks),
            Fault::TwoAsleep => seated.iter().filter(|player| player.asleep(ranks)).count() >= 2,
            Fault::FifthSleep => {
                seated.iter().any(|player| player.wakes >= 4 && player.asleep(ranks))
            }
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
