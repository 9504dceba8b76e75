//! What the product's `Decks` do for one lane. It is trusted, and they are enumerated against it.

use symbolic::across_lanes::latest_asked;
use symbolic::prelude::Simd;
use symbolic::{Bit, List, prove, u8x32};

use super::pile::PickUp;
use crate::MAX_CARDS;

/// The answer of `to_bitmask` that stands for the lanes of that mask, whichever they are.
pub const THOSE_LANES: u32 = 0x5eed_1234;

/// Whether our lane is one of these.
pub fn is_among(lanes: u32) -> Bit {
    assert_eq!(lanes, THOSE_LANES, "refuted: the lanes are not just those of the mask");
    latest_asked().is_odd()
}

pub struct Decks(pub List);

impl Decks {
    pub fn draw<S: Simd>(&mut self, simd: S) -> u8x32<S> {
        prove("the deck has a card to draw", !self.0.is_empty());
        u8x32::new(simd, self.0.pop_front_if(Bit::TRUE))
    }

    pub(super) fn put_under<S: Simd>(&mut self, picking: u32, pick_up: &PickUp<S>) {
        let picks = is_among(picking);
        prove(
            "the lanes that put cards under are those that pick up",
            picks.equals(pick_up.lanes.lane),
        );
        for card in pick_up.triple {
            self.0.push_if(picks, card.lane);
        }
        prove("the deck fits its tape", self.0.len.is_at_most(MAX_CARDS));
    }

    pub fn sizes<S: Simd>(&self, simd: S) -> u8x32<S> {
        u8x32::new(simd, self.0.len)
    }

    pub fn new() -> Self {
        Self(List::of(&[]))
    }

    pub fn start(&mut self, _lane: usize, cards: &[u8], size: usize) {
        self.0 = List::of(&cards[..size]);
    }

    pub fn size(&self, _lane: usize) -> u8 {
        self.0.len.known().expect("scalar code reads only known numbers") as u8
    }
}
