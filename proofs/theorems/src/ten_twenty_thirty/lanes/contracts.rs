//! What the product's `Decks` and `Shelves` do for one lane. It is trusted, and they are enumerated
//! against it.

use std::array;
use std::cell::RefCell;
use std::rc::Rc;

use symbolic::across_lanes::latest_asked;
use symbolic::prelude::Simd;
use symbolic::{Bit, Byte, List, Word, prove, row_of, u8x32, unknown_function};

use super::pile::{PickUp, Pile};
use super::row::Row;
use crate::MAX_CARDS;

/// The answer of `to_bitmask` that stands for the lanes of that mask, whichever they are.
pub const THOSE_LANES: u32 = 0x5eed_1234;

/// Whether our lane is one of these.
fn is_among(lanes: u32) -> Bit {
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

/// The byte at each shelf and place. It is in a cell so that a reader can assume more about it.
#[derive(Clone)]
pub struct Shelves(pub RefCell<Contents>);

type Contents = Rc<dyn Fn(Byte, Byte) -> Byte>;

impl Shelves {
    /// They may hold anything at first.
    pub fn new() -> Self {
        let byte_at = unknown_function::<16>(|_| Bit::TRUE);
        let address =
            |shelf: Byte, place: Byte| Word(array::from_fn(|at| [shelf, place][at / 8].0[at % 8]));
        Self(RefCell::new(Rc::new(move |shelf, place| byte_at(address(shelf, place)))))
    }

    pub fn get(&self, shelf: Byte, place: Byte) -> Byte {
        self.0.borrow()(shelf, place)
    }

    pub fn put<S: Simd>(&mut self, pair: u8x32<S>, shelf: u8x32<S>, place: u8x32<S>) {
        let (before, pair, shelf, place) = (self.clone(), pair.lane, shelf.lane, place.lane);
        *self.0.get_mut() = Rc::new(move |other_shelf, other_place| {
            (other_shelf.is(shelf) & other_place.is(place))
                .pick(pair, before.get(other_shelf, other_place))
        });
    }

    pub(super) fn fetch_ends<S: Simd>(&self, picking: u32, pile: Pile<S>) -> [Row; 3] {
        let (picks, start, end) = (is_among(picking), pile.start.lane, pile.end.lane);
        prove("no place on a shelf wraps", picks.implies(start.is_below(255) & !end.is_below(2)));
        let fetch =
            |kept: u8x32<S>, place| row_of(picks.pick(self.get(pile.shelf.lane, place), kept.lane));
        [fetch(pile.front, start + 1), fetch(pile.near_back, end - 2), fetch(pile.back, end - 1)]
    }
}
