//! When a lane's registers and shelves hold a pile of cards.

use std::rc::Rc;

use symbolic::prelude::Simd;
use symbolic::{Bit, Byte, List, Unknown, assume, lane_of, row_of, u8x32};

use super::contracts::Shelves;
use super::pile::Pile;
use super::queue::{Queue, SLOTS, Slot};
use super::row::FIRST_PLACE;
use crate::MAX_CARDS;

/// What a lane keeps of a pile, whether that waits or is being dealt to.
#[derive(Clone, Copy)]
pub struct Kept {
    pub front: Byte,
    pub back: Byte,
    pub shelf: Byte,
    pub start: Byte,
    pub end: Byte,
}

impl Kept {
    pub(super) fn of_pile<S: Simd>(Pile { front, back, shelf, start, end, .. }: Pile<S>) -> Self {
        Self::from([front, back, shelf, start, end].map(|vector| vector.lane))
    }

    pub(super) fn of_slot(Slot { front, back, shelf, start, end }: &Slot) -> Self {
        Self::from([front, back, shelf, start, end].map(lane_of))
    }

    pub(super) fn fields(self) -> [Byte; 5] {
        [self.front, self.back, self.shelf, self.start, self.end]
    }

    /// Whether these are the size and the end pairs of the `cards`.
    pub fn has_the_ends_of(self, cards: &List) -> Bit {
        let Self { front, back, start, end, .. } = self;
        let has_size = !start.is_below(usize::from(FIRST_PLACE))
            & start.is_at_most(end)
            & (end - start).is(cards.len);
        has_size & is_pair(front, cards, 1.into()) & is_pair(back, cards, cards.len - 1)
    }

    /// Whether its shelf holds the `cards`, at any place but `unwritten`. It may only be proved.
    pub(super) fn is_shelved(self, shelves: &Shelves, cards: &List, unwritten: Byte) -> Bit {
        let index = Byte::unknown();
        let place = self.start + index;
        place.is(unwritten) | is_pair(shelves.get(self.shelf, place), cards, index)
    }

    /// Assumes the same of every place, by doing so for each that is read.
    pub(super) fn assume_shelved(self, shelves: &Shelves, cards: &List, unwritten: Byte) {
        let (before, cards) = (shelves.clone(), cards.clone());
        *shelves.0.borrow_mut() = Rc::new(move |shelf, place| {
            let pair = before.get(shelf, place);
            assume(
                !shelf.is(self.shelf)
                    | place.is(unwritten)
                    | is_pair(pair, &cards, place - self.start),
            );
            pair
        });
    }
}

impl From<[Byte; 5]> for Kept {
    fn from([front, back, shelf, start, end]: [Byte; 5]) -> Self {
        Self { front, back, shelf, start, end }
    }
}

/// Whether `pair` ends with the card at `index`, if there is one.
fn is_pair(pair: Byte, cards: &List, index: Byte) -> Bit {
    let has_earlier = index.is(0) | (pair >> 4).is(cards.at(index - 1));
    index.is_below(cards.len).implies((pair & 15).is(cards.at(index)) & has_earlier)
}

/// The cards of the pile that is dealt to, and of the deck.
#[derive(Clone)]
pub(crate) struct Cards {
    pub pile: List,
    pub deck: List,
}

impl Cards {
    pub fn unknown() -> Self {
        let cards = Self { pile: List::unknown(MAX_CARDS, 10), deck: List::unknown(MAX_CARDS, 10) };
        assume(cards.count().is_at_most(MAX_CARDS));
        cards
    }

    pub fn count(&self) -> Byte {
        self.pile.len + self.deck.len
    }
}

/// What holds before each turn of the pick-up loop, which began with the pile as it was `dealt`. The
/// shelf holds all but the card just dealt, which any pick-up takes without reading it from there.
pub(super) fn holds_in_the_loop<S: Simd>(pile: Pile<S>, dealt: Pile<S>, cards: &List) -> Bit {
    let (kept, dealt) = (Kept::of_pile(pile), Kept::of_pile(dealt));
    let is_whole = kept.end.is(dealt.end);
    let comes_from_dealt = kept.shelf.is(dealt.shelf)
        & kept.end.is_at_most(dealt.end)
        & is_whole.implies(kept.back.is(dealt.back));
    kept.has_the_ends_of(cards)
        & is_pair(pile.near_back.lane, cards, cards.len - 2)
        & comes_from_dealt
}

pub(super) fn unknown_pile<S: Simd>(simd: S) -> Pile<S> {
    let any = || u8x32::new(simd, Byte::unknown());
    Pile { front: any(), near_back: any(), back: any(), shelf: any(), start: any(), end: any() }
}

/// Any queue whose last slot is spare, as it is between steps.
pub(super) fn unknown_queue(oldest: usize) -> Queue {
    let slot = |_| {
        let Pile { front, back, shelf, start, end, .. } = unknown_pile(Unknown);
        let [front, back, shelf, start, end] =
            [front, back, shelf, start, end].map(u8x32::to_array);
        Slot { front, back, shelf, start, end }
    };
    let queue = Queue { ring: std::array::from_fn(slot), waiting: row_of(Byte::unknown()), oldest };
    assume(!waits(&queue, SLOTS - 1));
    queue
}

/// Whether a pile waits in the slot that is so many after the oldest.
pub(super) fn waits(queue: &Queue, index: usize) -> Bit {
    lane_of(&queue.waiting).0[index]
}

/// The piles that wait, in the order of their turns, as a list for each field of [`Kept`].
pub(super) fn waiting_piles(queue: &Queue) -> [List; 5] {
    let mut lists = [(); 5].map(|()| List::of(&[]));
    for index in 0..SLOTS {
        for (list, field) in lists.iter_mut().zip(Kept::of_slot(queue.slot(index)).fields()) {
            list.push_if(waits(queue, index), field);
        }
    }
    lists
}

/// Whether every slot names a shelf of this lane, and no two piles that wait share one.
pub(super) fn has_its_own_shelves(queue: &Queue, lane: Byte) -> Bit {
    let shelf = |index| Kept::of_slot(queue.slot(index)).shelf;
    let is_apart = |one| {
        let shares = |other| waits(queue, one) & waits(queue, other) & shelf(one).is(shelf(other));
        Bit::all((0..one).map(|other| !shares(other)))
    };
    Bit::all((0..SLOTS).map(|index| (shelf(index) >> 3).is(lane) & is_apart(index)))
}
