//! The pile that each lane deals to, and the two things that can happen to it.

use fearless_simd::{mask8x32, prelude::*, u8x32};

use super::super::pick_up::lanes_taking;
use super::row::{Row, load, where_set};

/// One pile of each lane. Its ends are held as pairs: a card, plus 16 times the card before it.
/// Cards that a short pile lacks are rubbish.
#[derive(Clone, Copy)]
pub(super) struct Pile<S: Simd> {
    /// The pair that ends with the second card.
    pub(super) front: u8x32<S>,
    /// The pair that ends with the last card but one. It is known only once a card is dealt.
    pub(super) near_back: u8x32<S>,
    /// The pair that ends with the last card.
    pub(super) back: u8x32<S>,
    /// Which shelf holds the cards, and between which places.
    pub(super) shelf: u8x32<S>,
    pub(super) start: u8x32<S>,
    pub(super) end: u8x32<S>,
}

/// The first pick-up of a pile, in the `lanes` that have one.
pub(super) struct PickUp<S: Simd> {
    pub(super) lanes: mask8x32<S>,
    /// In the order in which the cards lay.
    pub(super) triple: [u8x32<S>; 3],
    /// The pile without them. In those lanes, its pairs have yet to be fetched.
    pub(super) rest: Pile<S>,
}

impl<S: Simd> Pile<S> {
    /// For one lane, this is:
    ///
    /// ```text
    /// pile.push(card)
    /// ```
    #[inline(always)]
    pub(super) fn with_card(self, card: u8x32<S>) -> Self {
        let back = (self.back << 4) + card;
        let front = self.end.simd_eq(self.start + 1).select(back, self.front);
        Self { front, near_back: self.back, back, end: self.end + 1, ..self }
    }

    #[inline(always)]
    pub(super) fn with_pairs(self, [front, near_back, back]: &[Row; 3]) -> Self {
        let simd = self.end.simd;
        let (front, near_back, back) = (load(simd, front), load(simd, near_back), load(simd, back));
        Self { front, near_back, back, ..self }
    }

    /// For one lane, this is:
    ///
    /// ```text
    /// if pile.len() >= 3 && let Some(n) = from_front(ends of pile) {
    ///     triple = the first n cards, then the last 3 - n
    /// }
    /// ```
    #[inline(always)]
    pub(super) fn pick_up(self) -> PickUp<S> {
        let Self { front, near_back, back, start, end, .. } = self;
        let ends = [front >> 4, front & 15, near_back >> 4, near_back & 15, back & 15];
        let [first, second, third_last, second_last, last] = ends;
        let is_tall = (end - start).cast_signed().simd_gt(2);
        let [any, one, two] = lanes_taking(ends);
        let (any, one, two) = (any & is_tall, one & is_tall, two & is_tall);
        debug_assert!(!(two & !one | one & !any).any_true(), "each mask holds the next");

        let from_front = where_set(one, 1) + where_set(two, 1);
        let from_back = where_set(any, 3) - from_front;
        PickUp {
            lanes: any,
            triple: [one.select(first, third_last), two.select(second, second_last), last],
            rest: Self { start: start + from_front, end: end - from_back, ..self },
        }
    }
}
