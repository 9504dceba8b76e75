//! The measures of one player's hand, followed through its arrivals and hits.

use arrayvec::ArrayVec;

use super::round_measures::Round;
use crate::model::Measures;
use crate::model::case::MAX_CARDS;

#[derive(Default)]
pub(super) struct Hand {
    pub size: u64,
    pub largest: u64,
    pub moves: u64,
    pub last_event: u64,
    /// The first round whose move is not yet counted.
    now: u64,
    times_emptied: u64,
    longest_idle: u64,
    streaks: Streaks,
    by_card: MissesByCard,
    pub waits: Waits,
}

impl Hand {
    /// `arrivals` and `hits` are rounds, in order. A hand that is left with cards plays to the `end`.
    pub fn follow(
        arrivals: &[u64],
        hits: &[u64],
        ranks: u64,
        end: u64,
        rounds: &mut [Round],
        measures: &mut Measures,
    ) -> Self {
        let mut hand = Self { now: 1, ..Self::default() };
        let mut hits = hits.iter().copied().peekable();
        for (index, &arrival) in arrivals.iter().enumerate() {
            while let Some(hit) = hits.next_if(|&hit| hit < arrival) {
                hand.hit(hit, rounds, measures);
            }
            hand.receive(arrival, index + 1 == arrivals.len(), ranks, rounds, measures);
        }
        for hit in hits {
            hand.hit(hit, rounds, measures);
        }
        if hand.size > 0 {
            hand.moves += end + 1 - hand.now;
        }
        hand
    }

    /// Counts the rounds before the event in this one, and gives their number.
    fn wait_until(&mut self, round: u64) -> u64 {
        let waited = round - self.now;
        if self.size > 0 {
            self.moves += waited;
            self.streaks.miss(waited, self.size);
            self.by_card.miss(waited);
        } else if self.times_emptied > 0 {
            self.longest_idle = self.longest_idle.max(waited);
        }
        self.last_event = round;
        waited
    }

    fn receive(
        &mut self,
        round: u64,
        is_last: bool,
        ranks: u64,
        rounds: &mut [Round],
        measures: &mut Measures,
    ) {
        let waited = self.wait_until(round);
        if self.waits.end_one(waited, self.size, ranks, is_last) {
            measures.put_if_at_a_boundary("hand freed in round #", round);
            measures.put_if_at_a_boundary("hand freed after # rounds", waited);
            rounds[(self.now + self.size) as usize].change_in_stuck += 1;
            rounds[round as usize].change_in_stuck -= 1;
        }
        rounds[round as usize].change_in_holders += i8::from(self.size == 0);
        self.size += 1;
        self.largest = self.largest.max(self.size);
        self.by_card.held.push(0);
        self.now = round;
    }

    fn hit(&mut self, round: u64, rounds: &mut [Round], measures: &mut Measures) {
        self.wait_until(round);
        measures.put_if_at_a_boundary("hit after # misses", self.streaks.misses);
        self.streaks.hit();
        self.by_card.hit();
        self.size -= 1;
        self.moves += 1;
        self.now = round + 1;
        self.times_emptied += u64::from(self.size == 0);
        rounds[round as usize].hits += 1;
        rounds[self.now as usize].change_in_holders -= i8::from(self.size == 0);
    }

    pub fn report(&self, player: usize, hits: &[u64], measures: &mut Measures) {
        let mut put = |name, value| measures.put_nth(name, player, value);
        put("moves by player #", self.moves);
        put("misses in a row by player #", self.streaks.max_misses);
        put("tenths of a lap with no hit by player #", self.streaks.max_tenths_of_laps);
        put("misses of one card by player #", self.by_card.max);
        put("hits in a row by player #", self.streaks.max_hits);
        if let (Some(&first), Some(&last)) = (hits.first(), hits.last()) {
            put("rounds to the first hit of player #", first);
            put("rounds to the last hit of player #", last);
        }
        if player > 1 {
            let [one_suit, two_suits, three_suits] = self.waits.longest_by_suits;
            put("cards at once with player #", self.largest);
            put("times empty-handed for player #", self.times_emptied);
            put("idle rounds in a row for player #", self.longest_idle);
            put("rounds that player # waits with 13 cards", one_suit);
            put("rounds that player # waits with 26 cards", two_suits);
            put("rounds that player # waits with 39 cards", three_suits);
            put("rounds that player # waits, stuck, for the last card", self.waits.for_last_card);
        }
    }
}

/// Misses and hits in a row.
#[derive(Default)]
struct Streaks {
    misses: u64,
    max_misses: u64,
    /// Misses in a row per card held, in tenths: the stall rule gives up past 130.
    max_tenths_of_laps: u64,
    hits: u64,
    max_hits: u64,
}

impl Streaks {
    fn miss(&mut self, times: u64, hand_size: u64) {
        self.misses += times;
        self.max_tenths_of_laps = self.max_tenths_of_laps.max(10 * self.misses / hand_size);
    }

    fn hit(&mut self) {
        self.hits = if self.misses == 0 { self.hits + 1 } else { 1 };
        self.max_hits = self.max_hits.max(self.hits);
        self.max_misses = self.max_misses.max(self.misses);
        self.misses = 0;
    }
}

/// How often each card is missed before it hits.
#[derive(Default)]
struct MissesByCard {
    /// Top card first.
    held: ArrayVec<u64, MAX_CARDS>,
    max: u64,
}

impl MissesByCard {
    fn miss(&mut self, times: u64) {
        if times == 0 {
            return;
        }
        let size = self.held.len() as u64;
        let (laps, more) = (times / size, (times % size) as usize);
        for (place, misses) in self.held.iter_mut().enumerate() {
            *misses += laps + u64::from(place < more);
        }
        self.held.rotate_left(more);
    }

    fn hit(&mut self) {
        self.max = self.max.max(self.held.remove(0));
    }
}

/// Waits for a card with one, two or three times as many cards as ranks. Each card of such a hand
/// meets the same count on every lap.
#[derive(Default)]
pub(super) struct Waits {
    longest_by_suits: [u64; 3],
    for_last_card: u64,
    /// Arrivals after a whole lap in which no card could hit.
    pub times_freed: u64,
}

impl Waits {
    /// Takes note of an arrival, and tells whether it frees a stuck hand.
    fn end_one(&mut self, waited: u64, hand_size: u64, ranks: u64, is_last: bool) -> bool {
        let suits = (hand_size / ranks) as usize;
        if !hand_size.is_multiple_of(ranks) || !(1..=self.longest_by_suits.len()).contains(&suits) {
            return false;
        }
        self.longest_by_suits[suits - 1] = self.longest_by_suits[suits - 1].max(waited);
        self.for_last_card = if is_last { waited } else { 0 };
        self.times_freed += u64::from(waited > hand_size);
        waited > hand_size
    }
}
