//! What the product's `Shelves` do for one lane. It is trusted, and they are enumerated against it.

use std::array;
use std::cell::RefCell;
use std::rc::Rc;

use symbolic::prelude::Simd;
use symbolic::{Bit, Byte, Word, prove, row_of, u8x32, unknown_function};

use super::decks::is_among;
use super::pile::Pile;
use super::row::Row;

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
