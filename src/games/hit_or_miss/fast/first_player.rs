//! The first player of many games at once, one game to a byte lane, one hit to a step.
//!
//! Nothing arrives, so after the same number of hits every lane holds the same number of cards.
//! The cards stay in the order dealt, a row for each place, and the player goes round them in
//! laps. Each lap moves the count at a place on by the size of the hand, so the laps until a card
//! hits depend only on how far it is from that count: a table that fits one byte shuffle. The next
//! hit is the earliest card with the fewest laps. If no card ever hits, the hand is stuck.

use fearless_simd::{prelude::*, u8x16};

use super::row::{LANES, Lanes, Row, one_if};
use super::{Case, State};

/// A card's wait is `16 * laps + distance`, or this if it never hits.
const NEVER: u8 = u8::MAX;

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

/// The card in each lane that hits next.
struct NextHit<S: Simd> {
    wait: Lanes<S>,
    place: Lanes<S>,
    card: Lanes<S>,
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
        // Play starts as if after a hit at place 0, which is why the rows start with a gap.
        let mut rows = [[0; LANES]; 1 + 2 * LANES];
        for (half, rows) in rows[1..].as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            for (row, case) in rows.iter_mut().zip(cases) {
                *row = case.padded_cards().as_chunks().0[half];
            }
            transpose(simd, rows);
        }

        let zero = Lanes::splat(simd, 0);
        let mut hits = [Hit::default(); 52];
        // Counts are held less one.
        let (mut gap, mut count_at_0, mut longest_wait) = (zero, zero + (count - 1), zero);
        let mut round_at_0 = [0; LANES];
        for held in (1..=size).rev() {
            let next = close_gap_and_find_hit(&mut rows[..=held], gap, count_at_0, ranks);
            let (laps, place) = ((next.wait >> 4).to_array(), next.place.to_array());
            let hit = &mut hits[held - 1];
            hit.card = next.card.to_array();
            for lane in 0..LANES {
                round_at_0[lane] += u16::from(laps[lane]) * held as u16;
                hit.round[lane] = round_at_0[lane] + u16::from(place[lane]);
                round_at_0[lane] += 1;
            }
            // Closing the gap brings the cards after it one place nearer, to a count one higher.
            let moved_on = wrap_down(count_at_0 + (next.wait & 15), ranks);
            count_at_0 = wrap_down(moved_on + 1, ranks);
            gap = next.place;
            longest_wait = longest_wait.max(next.wait);
            debug_assert!(gap.simd_lt(held as u8).all_true(), "the card hit was in the hand");
            debug_assert!(
                (count_at_0.simd_lt(ranks) | longest_wait.simd_eq(NEVER)).all_true(),
                "the count is a rank, unless the hand is stuck"
            );
            let (count_at_0, longest_wait) = (count_at_0.to_array(), longest_wait.to_array());
            watch(AfterHit { hit, place, longest_wait, rows: &rows[..held], count_at_0, ranks });
        }
        Self { hits, size, longest_wait: longest_wait.to_array() }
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

/// Drops the card at the `gap`, and looks for the next hit from there on. For one lane, that is:
///
/// ```text
/// hand.remove(gap)
/// hand.min_by_key(|card| laps until it meets its count, of which one if it lies before the gap)
/// ```
#[inline(always)]
fn close_gap_and_find_hit<S: Simd>(
    rows: &mut [Row],
    gap: Lanes<S>,
    count_at_0: Lanes<S>,
    ranks: u8,
) -> NextHit<S> {
    let (simd, held) = (gap.simd, rows.len() - 1);
    let zero = Lanes::splat(simd, 0);
    let waits = &WAITS[usize::from(ranks)][held % usize::from(ranks)];
    let waits = Lanes::block_splat(u8x16::load_array_ref(simd, waits));
    let mut next = NextHit { wait: zero + NEVER, place: zero, card: zero };
    let (mut place, mut count) = (zero, count_at_0);
    for index in 0..held {
        let passed = place.cast_signed().simd_lt(gap.cast_signed());
        let card = passed.select(
            Lanes::load_array_ref(simd, &rows[index]),
            Lanes::load_array_ref(simd, &rows[index + 1]),
        );
        card.store_array(&mut rows[index]);
        // A card already passed in this lap is 1 to `ranks` away, never 0.
        let least = one_if(passed);
        let distance = wrap_up(card - 1 - count - least, ranks) + least;
        let wait = next.wait.min(waits.swizzle_dyn_within_blocks(distance));
        let no_sooner = wait.simd_eq(next.wait);
        next = NextHit {
            wait,
            place: no_sooner.select(next.place, place),
            card: no_sooner.select(next.card, card),
        };
        place += 1;
        count = wrap_down(count + 1, ranks);
    }
    next
}

/// Turns a row for each game into a row for each place. That is:
///
/// ```text
/// for (row, lane) in all { new[row][lane] = old[lane][row] }
/// ```
#[inline(always)]
fn transpose<S: Simd>(simd: S, rows: &mut [Row; LANES]) {
    // A perfect shuffle of all the bytes rotates their index by one bit. Five swap row and lane.
    for _ in 0..LANES.ilog2() {
        let old = *rows;
        for (index, [even, odd]) in rows.as_chunks_mut().0.iter_mut().enumerate() {
            let upper = Lanes::load_array_ref(simd, &old[index]);
            let lower = Lanes::load_array_ref(simd, &old[index + LANES / 2]);
            let (left, right) = upper.interleave(lower);
            (*even, *odd) = (left.to_array(), right.to_array());
        }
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

/// Numbers from `-ranks` to `ranks - 1`, modulo `ranks`.
#[inline(always)]
fn wrap_up<S: Simd>(numbers: Lanes<S>, ranks: u8) -> Lanes<S> {
    numbers.min(numbers + ranks)
}

/// Numbers from 0 to `2 * ranks - 1`, modulo `ranks`.
#[inline(always)]
fn wrap_down<S: Simd>(numbers: Lanes<S>, ranks: u8) -> Lanes<S> {
    numbers.min(numbers - ranks)
}

/// The wait for each number of ranks, size of hand modulo that, and distance from the count up to
/// the card. A distance of `ranks` is one of 0 that needs at least one lap.
static WAITS: [[[u8; 16]; 13]; 14] = {
    let mut table = [[[NEVER; 16]; 13]; 14];
    let mut index = 14 * 13 * 14;
    // Backwards, so that the fewest laps are written last.
    while index > 13 * 14 {
        index -= 1;
        let (ranks, size, laps) = (index / (13 * 14), index / 14 % 13, index % 14);
        let distance = if laps == 0 { 0 } else { (laps * size + ranks - 1) % ranks + 1 };
        table[ranks][size][distance] = (16 * laps + distance) as u8;
    }
    table
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_are_the_fewest_laps() {
        for (ranks, size) in (1..=13).flat_map(|ranks| (1..=52).map(move |size| (ranks, size))) {
            for (distance, &wait) in WAITS[ranks][size % ranks][..=ranks].iter().enumerate() {
                let hits = |laps: &usize| laps * size % ranks == distance % ranks;
                let laps = (usize::from(distance == ranks)..100).find(hits);
                let expected = laps.map_or(NEVER, |laps| (16 * laps + distance) as u8);
                assert_eq!(wait, expected, "{ranks} {size} {distance}");
            }
        }
    }
}
