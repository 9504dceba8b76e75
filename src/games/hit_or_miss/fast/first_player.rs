//! The first player of many games at once, one game to a byte lane, one hit to a step.
//!
//! Nothing arrives, so after the same number of hits every lane holds the same number of cards. A
//! hand keeps its size between hits, so a hit comes within `ranks * size` moves or never, and the
//! stall rule needs no check.

use fearless_simd::prelude::*;

use super::next_hit::{NEVER, NextHit, close_gap_and_find_hit, wrap_down};
use super::row::{LANES, Lanes, Row};
use super::transpose::transpose;
use super::{Case, State};

/// One hit in each lane.
#[derive(Clone, Copy, Default)]
struct Hit {
    /// From 0. No game is long enough to overflow this: 52 hits take at most 16 laps each.
    round: [u16; LANES],
    card: Row,
}

/// What the first player did in each lane.
pub(super) struct FirstPlayer {
    /// By the cards left after the hit.
    hits: [Hit; 52],
    size: usize,
    longest_wait: Row,
}

/// Every lane just after a hit, for a watcher.
pub(super) struct AfterHit<'a> {
    hit: &'a Hit,
    place: Row,
    longest_wait: Row,
    /// The cards held before the hit.
    rows: &'a [Row],
    count_at_0: Row,
    ranks: u8,
}

impl FirstPlayer {
    /// Plays up to [`LANES`] cases with the same ranks and number of cards, each from the `count`.
    /// For one lane, that is:
    ///
    /// ```text
    /// while let Some(card) = hand.pop_front() {
    ///     if card != count { hand.push_back(card) }
    ///     count = count % ranks + 1
    /// }
    /// ```
    #[inline(always)]
    pub(super) fn play<S: Simd>(
        simd: S,
        cases: &[&Case],
        count: u8,
        mut watch: impl FnMut(AfterHit),
    ) -> Self {
        let (ranks, size) = (cases[0].ranks(), cases[0].cards().len());
        debug_assert!(
            cases.len() <= LANES
                && cases.iter().all(|case| (case.ranks(), case.cards().len()) == (ranks, size)),
            "the games fit the lanes, and are of one size"
        );
        let mut rows = deal_out(simd, cases);
        let mut hits = [Hit::default(); 52];
        let mut progress = Progress::new(simd, count);
        for held in (1..=size).rev() {
            let next = close_gap_and_find_hit(
                &mut rows[..=held],
                progress.gap,
                progress.count_at_0,
                ranks,
            );
            let hit = &mut hits[held - 1];
            *hit = progress.go_to(&next, held, ranks);
            watch(AfterHit {
                hit,
                place: next.place.to_array(),
                longest_wait: progress.longest_wait.to_array(),
                rows: &rows[..held],
                count_at_0: progress.count_at_0.to_array(),
                ranks,
            });
        }
        Self { hits, size, longest_wait: progress.longest_wait.to_array() }
    }

    /// The last card that the player got rid of, unless they got stuck.
    pub(super) fn last_card(&self, lane: usize) -> Option<u8> {
        (self.longest_wait[lane] != NEVER).then_some(self.hits[0].card[lane])
    }

    /// The round, from 0, of the last hit of a player who did not get stuck.
    pub(super) fn last_round(&self, lane: usize) -> usize {
        self.hits[0].round[lane].into()
    }

    /// The round and the card of each of their hits, from the last to the first.
    pub(super) fn hits(&self, lane: usize) -> impl Iterator<Item = (usize, u8)> {
        self.hits[..self.size].iter().map(move |hit| (hit.round[lane].into(), hit.card[lane]))
    }
}

/// A row for each place. Play starts as if after a hit at place 0, so the first row is a gap.
#[inline(always)]
fn deal_out<S: Simd>(simd: S, cases: &[&Case]) -> [Row; 1 + 2 * LANES] {
    let mut rows = [[0; LANES]; _];
    for (half, rows) in rows[1..].as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        for (row, case) in rows.iter_mut().zip(cases) {
            *row = case.padded_cards().as_chunks().0[half];
        }
        transpose(simd, rows);
    }
    rows
}

/// Where each lane's player has got to.
struct Progress<S: Simd> {
    /// The place of the card last hit.
    gap: Lanes<S>,
    /// The count, less one, and the round at which this lap would have met place 0 with the gap closed.
    count_at_0: Lanes<S>,
    round_at_0: [u16; LANES],
    longest_wait: Lanes<S>,
}

impl<S: Simd> Progress<S> {
    #[inline(always)]
    fn new(simd: S, count: u8) -> Self {
        let zero = Lanes::splat(simd, 0);
        Self { gap: zero, count_at_0: zero + (count - 1), round_at_0: [0; _], longest_wait: zero }
    }

    /// Goes round a hand of `held` cards to the `next` hit.
    #[inline(always)]
    fn go_to(&mut self, next: &NextHit<S>, held: usize, ranks: u8) -> Hit {
        let (laps, place) = ((next.wait >> 4).to_array(), next.place.to_array());
        let mut hit = Hit { round: [0; _], card: next.card.to_array() };
        for lane in 0..LANES {
            self.round_at_0[lane] += u16::from(laps[lane]) * held as u16;
            hit.round[lane] = self.round_at_0[lane] + u16::from(place[lane]);
            self.round_at_0[lane] += 1;
        }
        // Closing the gap brings the cards after it one place nearer, to a count one higher.
        let moved_on = wrap_down(self.count_at_0 + (next.wait & 15), ranks);
        self.count_at_0 = wrap_down(moved_on + 1, ranks);
        self.gap = next.place;
        self.longest_wait = self.longest_wait.max(next.wait);
        debug_assert!(self.gap.simd_lt(held as u8).all_true(), "the card hit was in the hand");
        debug_assert!(
            (self.count_at_0.simd_lt(ranks) | self.longest_wait.simd_eq(NEVER)).all_true(),
            "the count is a rank, unless the hand is stuck"
        );
        hit
    }
}

impl AfterHit<'_> {
    /// `None` once the lane's hand is stuck.
    pub(super) fn state(&self, lane: usize) -> Option<State> {
        if self.longest_wait[lane] == NEVER {
            return None;
        }
        let (round, card) = (self.hit.round[lane], self.hit.card[lane]);
        let place = self.place[lane];
        let count = (self.count_at_0[lane] + place) % self.ranks + 1;
        let (before, after) = (&self.rows[..place.into()], &self.rows[usize::from(place) + 1..]);
        let hand = after.iter().chain(before).map(|row| row[lane]);
        Some(State::new(u64::from(round) + 1, 0, Some(card), count, hand))
    }
}
