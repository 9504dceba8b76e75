//! Which three cards to pick up, for one game and for a vector of games.
//!
//! Each rule takes some cards from the front of the pile and the rest of three from the back, so
//! one number says which rule applies: the first takes 2 from the front, the second 1, the third 0.

use std::hint::select_unpredictable;

use fearless_simd::{mask8x32, prelude::*, u8x32};

/// The cards that the rules look at: a pile's first two, then its last three.
pub(super) type Ends<Card> = [Card; 5];

/// How many cards to take from the front of a pile of this height, if any rule fits.
#[inline(always)]
pub(super) fn from_front(height: usize, ends: Ends<u8>) -> Option<usize> {
    let [first, second, third_last, second_last, last] = ends;
    // With a last card of 31 nothing adds up, which saves a branch on the height.
    let last = select_unpredictable(height >= 3, last, 31);
    let adds_up = |a: u8, b: u8| ADDS_UP[usize::from(a + b + last)];
    // Each rule has all the bits of those after it, so `|` picks the first with no branch.
    let rule = adds_up(first, second) & 0b111
        | adds_up(first, second_last) & 0b011
        | adds_up(third_last, second_last) & 0b001;
    (rule != 0).then_some(usize::from(rule + 1) / 4)
}

/// All ones at the sums that are picked up.
static ADDS_UP: [u8; 256] = {
    let mut table = [0; 256];
    (table[10], table[20], table[30]) = (u8::MAX, u8::MAX, u8::MAX);
    table
};

/// The lanes where a rule fits that takes at least 0, at least 1, and 2 cards from the front.
#[inline(always)]
pub(super) fn lanes_taking<S: Simd>(ends: Ends<u8x32<S>>) -> [mask8x32<S>; 3] {
    #[inline(always)]
    fn adds_up<S: Simd>(sum: u8x32<S>) -> mask8x32<S> {
        sum.simd_eq(10) | sum.simd_eq(20) | sum.simd_eq(30)
    }
    let [first, second, third_last, second_last, last] = ends;
    let two = adds_up(first + second + last);
    let one = two | adds_up(first + second_last + last);
    [one | adds_up(third_last + second_last + last), one, two]
}

#[cfg(test)]
mod tests {
    use std::array;

    use super::*;
    use crate::simd::{Cpu, dispatch};

    /// One of the 100,000 sets of five cards.
    fn ends(number: usize) -> Ends<u8> {
        [1, 10, 100, 1000, 10_000].map(|digit| (number / digit % 10 + 1) as u8)
    }

    fn first_rule_that_fits([a, b, x, y, z]: Ends<u8>) -> Option<usize> {
        let rules = [(a + b + z, 2), (a + y + z, 1), (x + y + z, 0)];
        rules.iter().find(|(sum, _)| sum % 10 == 0).map(|&(_, from_front)| from_front)
    }

    #[test]
    fn one_game_takes_by_the_first_rule_that_fits() {
        for ends in (0..100_000).map(ends) {
            assert_eq!(from_front(3, ends), first_rule_that_fits(ends), "{ends:?}");
            assert_eq!(from_front(2, ends), None, "{ends:?}");
        }
    }

    #[test]
    fn each_lane_takes_by_the_first_rule_that_fits() {
        fn check<S: Simd>(simd: S, games: [Ends<u8>; 32]) {
            let rows = array::from_fn(|card| u8x32::from_fn(simd, |lane| games[lane][card]));
            let masks = lanes_taking(rows);
            for (lane, ends) in games.into_iter().enumerate() {
                let expected = [0, 1, 2].map(|least| first_rule_that_fits(ends) >= Some(least));
                assert_eq!(masks.map(|mask| mask.test(lane)), expected, "{ends:?}");
            }
        }
        for cpu in Cpu::all() {
            for first in (0..100_000).step_by(32) {
                dispatch!(cpu, simd => check(simd, array::from_fn(|lane| ends(first + lane))));
            }
        }
    }
}
