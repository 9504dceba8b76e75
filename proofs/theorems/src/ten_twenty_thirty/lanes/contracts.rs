//! What the product's `Decks` and `Shelves` do for one lane. It is trusted, and they are enumerated
//! against it.

use std::array;
use std::cell::RefCell;
use std::rc::Rc;

use symbolic::across_lanes::{latest_asked, unsupported};
use symbolic::prelude::Simd;
use symbolic::{Bit, Bitmask, Byte, List, Word, prove, row_of, u8x32, unknown_function};

use super::pile::{PickUp, Pile};
use super::row::Row;
use crate::MAX_CARDS;

/// The deck of a busy lane, or `None` in an idle one, where it may hold anything.
pub struct Decks(pub Option<List>);

impl Decks {
    pub fn draw<S: Simd>(&mut self, simd: S) -> u8x32<S> {
        let Some(deck) = &mut self.0 else { return u8x32::new(simd, Byte::unknown()) };
        prove("the deck has a card to draw", !deck.is_empty());
        u8x32::new(simd, deck.pop_front_if(Bit::TRUE))
    }

    pub(super) fn put_under<S: Simd>(&mut self, picking: Bitmask, pick_up: &PickUp<S>) {
        let should_end = latest_asked().map_or(Bit::FALSE, Byte::is_odd);
        prove("the loop ends once no lane picks up", picking.0.is(0).implies(should_end));
        let Some(deck) = &mut self.0 else {
            return prove("an idle lane does not pick up", !picking.ours());
        };
        let picks = pick_up.lanes.lane;
        prove(
            "the lanes that put cards under are those that pick up",
            picking.ours().equals(picks),
        );
        for card in pick_up.triple {
            deck.push_if(picks, card.lane);
        }
        prove("the deck fits its tape", deck.len.is_at_most(MAX_CARDS));
    }

    pub fn sizes<S: Simd>(&self, simd: S) -> u8x32<S> {
        u8x32::new(simd, self.0.as_ref().map_or_else(Byte::unknown, |deck| deck.len))
    }

    pub fn new() -> Self {
        Self(None)
    }

    pub fn start(&mut self, _lane: usize, cards: &[u8], size: usize) {
        self.0 = Some(List::of(&cards[..size]));
    }

    pub fn size(&self, _lane: usize) -> u8 {
        let size = self.0.as_ref().and_then(|deck| deck.len.known());
        size.unwrap_or_else(|| unsupported("`Decks::size`, which reads one lane")) as u8
    }

    /// Whether the lane has this deck. It may only be proved.
    pub fn holds(&self, cards: &List) -> Bit {
        self.0.as_ref().map_or(Bit::FALSE, |deck| deck.equals(cards))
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

    pub(super) fn fetch_ends<S: Simd>(&self, picking: Bitmask, pile: Pile<S>) -> [Row; 3] {
        let (picks, start, end) = (picking.ours(), pile.start.lane, pile.end.lane);
        prove("no place on a shelf wraps", picks.implies(start.is_below(255) & !end.is_below(2)));
        let fetch =
            |kept: u8x32<S>, place| row_of(picks.pick(self.get(pile.shelf.lane, place), kept.lane));
        [fetch(pile.front, start + 1), fetch(pile.near_back, end - 2), fetch(pile.back, end - 1)]
    }
}
