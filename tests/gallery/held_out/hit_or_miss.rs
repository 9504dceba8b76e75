//! A Hit or Miss solution, for the exact rule, with held-out faults that can be switched on. It
//! parks a stuck hand, and catches it up when a card arrives.

use std::collections::VecDeque;

use twindeck::games::HitOrMiss;
use twindeck::games::hit_or_miss::{Case, Outcome};

super::faults! {
    HitOrMiss:
    TwelveLaps "seeks the next hit for only 12 laps in a hand too big for one word"
        "players=3 ranks=13 give-up=exact cards=6 5 6 8 3 2 10 4 4 8 9 8 10 11 10 7 11 3 4 1 1 13 2 11 3 9 5 7 8 9 10 9 12 13 11 5 3 4 5 7 2 2 12 7 13 6 12 1 13 12 6 1",
    SignedNap "keeps the turns that a parked hand has missed in a signed byte"
        "players=3 ranks=13 give-up=exact cards=12 6 7 5 11 13 8 9 5 5 5 11 13 8 12 6 3 7 12 7 12 7 1 2 4 3 8 3 2 8 9 4 10 10 1 11 2 9 1 9 4 10 13 10 6 11 2 3 6 4 1 13",
    LostWakeUp "a card that reaches a hand of over 16 just as it is parked does not wake it"
        "players=2 ranks=13 give-up=exact cards=8 13 6 2 10 7 5 13 13 1 6 1 9 3 11 8 4 11 1 4 12 9 4 6 12 12 7 5 7 7 6 12 5 9 3 2 11 2 9 3 3 1 13 10 10 2 11 4 8 10 5 8",
    LaterStickSmall "tests later players' hands for sticking only at 13 and 26 cards"
        "players=2 ranks=13 give-up=exact cards=8 12 10 5 7 5 4 11 11 13 8 10 3 10 3 5 6 9 10 6 4 2 13 12 1 7 9 11 8 13 13 1 2 4 12 6 3 1 5 9 11 2 12 8 1 7 2 3 4 9 6 7",
    FourSpillBuffers "hands of more than eight cards share four spill buffers"
        "players=6 ranks=13 give-up=exact cards=4 13 10 1 6 4 8 5 13 4 5 8 10 4 11 3 13 1 9 7 10 6 8 9 7 9 8 13 12 11 7 9 5 3 2 6 2 12 3 6 10 2 1 1 7 5 12 11 12 3 2 11",
    BlindOpening "plays 256 rounds before it first tests the first hand for being empty"
        "players=1 ranks=13 give-up=exact cards=8 12 12 13 1 11 8 8 2 4 3 2 6 7 1 8 6 10 9 6 11 9 7 9 10 7 10 9 3 12 13 1 5 5 3 2 4 11 5 11 2 6 4 13 3 4 5 10 1 12 7 13",
    SixteenHitsALap "lists at most 16 hits in one lap of the first hand"
        "players=1 ranks=13 give-up=exact cards=12 12 7 1 2 6 9 9 13 6 5 8 9 5 10 10 4 11 3 13 1 2 2 7 5 10 11 8 9 13 11 12 3 3 8 6 12 4 7 2 6 7 10 5 4 1 3 13 8 11 4 1",
    StaleCard "gives up on a card that one player has missed 128 times"
        "players=10 ranks=13 give-up=exact cards=4 1 9 4 4 5 13 6 2 6 10 5 2 6 7 4 13 9 2 8 5 2 13 10 12 3 1 7 1 9 11 3 8 1 12 12 7 10 7 6 3 11 11 5 13 11 3 10 8 8 12 9",
    DrainOf900 "allows 900 more rounds once the first player is out"
        "players=10 ranks=13 give-up=exact cards=5 3 4 6 10 11 9 3 8 12 5 11 13 6 8 1 9 13 6 7 1 12 13 2 6 13 1 5 10 11 3 3 2 5 10 8 7 2 12 8 9 11 7 2 10 4 4 4 1 7 12 9",
    SettledLastCard "once six players in a row end on the same card, copies it to the rest"
        "players=10 ranks=13 give-up=exact cards=3 12 5 4 2 10 4 6 8 1 4 13 7 6 12 5 4 6 9 7 9 12 1 1 8 8 1 8 2 11 10 7 9 13 2 9 11 5 12 11 10 5 7 6 2 3 3 10 13 13 11 3",
}

/// The solution with no fault switched on.
pub fn right(case: &Case) -> Outcome {
    play(Fault::None, case)
}

#[derive(Clone, Default)]
struct Player {
    /// Each card, and the times that this player has missed it.
    hand: VecDeque<(u8, u32)>,
    /// From 0.
    count: u8,
    last_card: u8,
    /// Misses since the hand last changed.
    misses: usize,
    /// The turns skipped so far, if the hand is parked.
    nap: Option<i32>,
}

impl Player {
    /// Plays the top card, and returns it on a hit.
    fn turn(&mut self, ranks: u8) -> Option<u8> {
        let (card, missed) = self.hand.pop_front()?;
        let hit = card == self.count + 1;
        self.count = if self.count + 1 == ranks { 0 } else { self.count + 1 };
        if hit {
            (self.last_card, self.misses) = (card, 0);
        } else {
            self.hand.push_back((card, missed + 1));
            self.misses += 1;
        }
        hit.then_some(card)
    }

    /// Whether every card has met every count that it ever will.
    fn stuck(&self, fault: Fault, index: usize, ranks: usize) -> bool {
        let size = self.hand.len();
        if size == 0 || self.misses < size {
            return false;
        }
        match fault {
            Fault::LaterStickSmall if index > 0 && size > 26 => false,
            _ if size.is_multiple_of(ranks) => true,
            Fault::TwelveLaps if size > 8 => self.misses >= 12 * size,
            _ => self.misses >= ranks * size,
        }
    }

    fn receive(&mut self, fault: Fault, card: u8, ranks: u8) {
        let size = self.hand.len();
        let unheard = fault == Fault::LostWakeUp && size > 16 && self.nap == Some(0);
        if let Some(nap) = self.nap.take_if(|_| !unheard) {
            let nap = if fault == Fault::SignedNap { i32::from(nap as i8) } else { nap };
            self.hand.rotate_left(nap.rem_euclid(size as i32) as usize);
            self.count = (i32::from(self.count) + nap).rem_euclid(ranks.into()) as u8;
        }
        self.hand.push_back((card, 0));
        self.misses = 0;
    }
}

fn play(fault: Fault, case: &Case) -> Outcome {
    let ranks = case.ranks();
    let mut players = vec![Player::default(); case.players()];
    players[0].hand = case.cards().iter().map(|&card| (card, 0)).collect();
    // The players before `first` are out, so no card can reach that one any more.
    let (mut first, mut draining) = (0, 0);
    let (mut lap_left, mut lap_hits) = (case.cards().len(), 0);
    for round in 1..300_000 {
        for index in first..players.len() {
            let player = &mut players[index];
            if let Some(nap) = &mut player.nap {
                *nap += 1;
                continue;
            }
            let hit = player.turn(ranks);
            if player.stuck(fault, index, ranks.into()) {
                player.nap = Some(0);
            }
            match fault {
                Fault::StaleCard if player.hand.back().is_some_and(|card| card.1 >= 128) => {
                    return Outcome::UNWINNABLE;
                }
                Fault::BlindOpening if index == 0 && round < 256 => {
                    assert!(!player.hand.is_empty(), "the next turn plays from an empty hand");
                }
                Fault::SixteenHitsALap if index == 0 => {
                    (lap_left, lap_hits) = (lap_left - 1, lap_hits + usize::from(hit.is_some()));
                    assert!(lap_hits <= 16, "hit list overflow");
                    if lap_left == 0 {
                        (lap_left, lap_hits) = (player.hand.len(), 0);
                    }
                }
                _ => {}
            }
            if let (Some(card), Some(next)) = (hit, players.get_mut(index + 1)) {
                next.receive(fault, card, ranks);
            }
        }
        if fault == Fault::FourSpillBuffers {
            let spilled = players.iter().filter(|player| player.hand.len() > 8).count();
            assert!(spilled <= 4, "no spill buffer is free");
        }

        draining += usize::from(first > 0);
        while players[first].hand.is_empty() {
            let card = players[first].last_card;
            first += 1;
            let settled = fault == Fault::SettledLastCard
                && first >= 6
                && players[first - 6..first].iter().all(|player| player.last_card == card);
            if settled || first == players.len() {
                let mut cards: Vec<u8> = players.iter().map(|player| player.last_card).collect();
                cards[first..].fill(card);
                return Outcome::win(&cards);
            }
        }
        if players[first].nap.is_some() || (fault == Fault::DrainOf900 && draining == 900) {
            return Outcome::UNWINNABLE;
        }
    }
    panic!("this game would never end")
}
