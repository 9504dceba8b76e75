//! The search for the first player's next hit, in every lane.
//!
//! The cards stay in the order dealt, a row for each place, and the player goes round them in laps.
//! Each lap moves the count at a place on by the size of the hand. So a card `d` above its count
//! hits after the fewest laps with `laps * size = d` modulo the ranks, and never if there are none:
//! a table that fits one byte shuffle. The next hit is the earliest card with the fewest laps.

use fearless_simd::{prelude::*, u8x16};

use super::row::{Lanes, Row, one_if};

/// A card's wait is `16 * laps + distance`, or this if it never hits.
pub(super) const NEVER: u8 = u8::MAX;

/// The card in each lane that hits next.
pub(super) struct NextHit<S: Simd> {
    pub(super) wait: Lanes<S>,
    pub(super) place: Lanes<S>,
    pub(super) card: Lanes<S>,
}

/// Drops the card at the `gap`, and looks for the next hit from there on. For one lane, that is:
///
/// ```text
/// hand.remove(gap)
/// hand.min_by_key(|card| laps until it meets its count, of which one if it lies before the gap)
/// ```
#[inline(always)]
pub(super) fn close_gap_and_find_hit<S: Simd>(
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

/// Numbers from `-ranks` to `ranks - 1`, modulo `ranks`.
#[inline(always)]
fn wrap_up<S: Simd>(numbers: Lanes<S>, ranks: u8) -> Lanes<S> {
    numbers.min(numbers + ranks)
}

/// Numbers from 0 to `2 * ranks - 1`, modulo `ranks`.
#[inline(always)]
pub(super) fn wrap_down<S: Simd>(numbers: Lanes<S>, ranks: u8) -> Lanes<S> {
    numbers.min(numbers - ranks)
}

/// The [`waits_by_distance`] for each number of ranks, and size of hand modulo that.
static WAITS: [[[u8; 16]; 13]; 14] = {
    let mut table = [[[NEVER; 16]; 13]; 14];
    let mut ranks = 1;
    while ranks <= 13 {
        let mut size = 0;
        while size < 13 {
            table[ranks][size] = waits_by_distance(ranks, size);
            size += 1;
        }
        ranks += 1;
    }
    table
};

/// The wait for each distance from the count up to the card. A distance of `ranks` is one of 0 that
/// needs at least one lap.
const fn waits_by_distance(ranks: usize, size: usize) -> [u8; 16] {
    let mut waits = [NEVER; 16];
    waits[0] = 0;
    // The laps count down, so that the fewest are written last.
    let mut laps = 13;
    while laps > 0 {
        let moved_on = laps * size % ranks;
        let distance = if moved_on == 0 { ranks } else { moved_on };
        waits[distance] = (16 * laps + distance) as u8;
        laps -= 1;
    }
    waits
}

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
