//! The first player of many games at once, one game to a byte lane, one hit to a step.
//!
//! Nothing arrives, so after the same number of hits every lane holds the same number of cards.
//! The cards stay in the order dealt, a row for each place, and the player goes round them in
//! laps. Each lap moves the count at a place on by the size of the hand, so the laps until a card
//! hits depend only on how far it is from that count: a table that fits one byte shuffle. The next
//! hit is the earliest card with the fewest laps. If no card ever hits, the hand is stuck.

use fearless_simd::{prelude::*, u8x16};

use super::{Case, LANES, Lanes, Row, State, one_if};

/// A card's wait is `16 * laps + distance`, or this if it never hits.
const NEVER: u8 = u8::MAX;

/// One hit in each lane.
#[derive(Clone, Copy, Default)]
struct Hit {
    wait: Row,
    place: Row,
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
    played: &'a FirstPlayer,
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
        let mut rows = [[0; LANES]; 53];
        for (lane, case) in (0..LANES).zip(cases) {
            for (row, &card) in rows[1..].iter_mut().zip(case.padded_cards()) {
                row[lane] = card;
            }
        }

        let zero = Lanes::splat(simd, 0);
        let mut played = Self { hits: [Hit::default(); 52], size, longest_wait: [0; LANES] };
        // Play starts as if after a hit at place 0, which is why the rows start with a gap.
        // Counts are held less one.
        let (mut gap, mut count_at_0, mut longest_wait) = (zero, zero + (count - 1), zero);
        for held in (1..=size).rev() {
            let waits = &WAITS[usize::from(ranks)][held % usize::from(ranks)];
            let waits = Lanes::block_splat(u8x16::load_array_ref(simd, waits));
            let (mut least_wait, mut hit_place, mut hit_card) = (zero + NEVER, zero, zero);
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
                let wait = waits.swizzle_dyn_within_blocks(distance);
                let no_sooner = wait.simd_ge(least_wait);
                hit_place = no_sooner.select(hit_place, place);
                hit_card = no_sooner.select(hit_card, card);
                least_wait = least_wait.min(wait);
                place += 1;
                count = wrap_down(count + 1, ranks);
            }

            // Closing the gap brings the cards after it one place nearer, to a count one higher.
            let moved_on = wrap_down(count_at_0 + (least_wait & 15), ranks);
            count_at_0 = wrap_down(moved_on + 1, ranks);
            gap = hit_place;
            longest_wait = longest_wait.max(least_wait);
            played.hits[held - 1] = Hit {
                wait: least_wait.to_array(),
                place: hit_place.to_array(),
                card: hit_card.to_array(),
            };
            debug_assert!(hit_place.simd_lt(held as u8).all_true(), "the card hit was in the hand");
            debug_assert!(
                (count_at_0.simd_lt(ranks) | longest_wait.simd_eq(NEVER)).all_true(),
                "the count is a rank, unless the hand is stuck"
            );
            let count_at_0 = count_at_0.to_array();
            watch(AfterHit { played: &played, rows: &rows[..held], count_at_0, ranks });
        }
        played.longest_wait = longest_wait.to_array();
        played
    }

    /// The last card that the player got rid of, unless they got stuck.
    pub(super) fn last_card(&self, lane: usize) -> Option<u8> {
        (self.longest_wait[lane] != NEVER).then_some(self.hits[0].card[lane])
    }

    /// The round, from 0, and the card of each hit of a player who did not get stuck.
    pub(super) fn hits(&self, lane: usize) -> impl Iterator<Item = (usize, u8)> {
        let mut round_at_0 = 0;
        self.hits[..self.size].iter().enumerate().rev().map(move |(left, hit)| {
            round_at_0 += usize::from(hit.wait[lane] / 16) * (left + 1);
            let round = round_at_0 + usize::from(hit.place[lane]);
            round_at_0 += 1;
            (round, hit.card[lane])
        })
    }
}

impl AfterHit<'_> {
    /// `None` once the lane's hand is stuck.
    pub(super) fn state(&self, lane: usize) -> Option<State> {
        let left = self.rows.len() - 1;
        let so_far = &self.played.hits[left..self.played.size];
        if so_far.iter().any(|hit| hit.wait[lane] == NEVER) {
            return None;
        }
        let (round, card) = self.played.hits(lane).nth(so_far.len() - 1)?;
        let place = so_far[0].place[lane];
        let count = (self.count_at_0[lane] + place) % self.ranks + 1;
        let (before, after) = (&self.rows[..place.into()], &self.rows[usize::from(place) + 1..]);
        let hand = after.iter().chain(before).map(|row| row[lane]);
        Some(State::new(round as u64 + 1, 0, Some(card), count, hand))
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
