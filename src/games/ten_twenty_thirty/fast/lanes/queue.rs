//! The piles of every lane, in the order of their turns.
//!
//! Lanes have different numbers of piles, so a true queue would move every pile at every step.
//! Here each step writes its pile once, into the next slot of a ring. A lane has a bit for each slot
//! in which one of its piles still waits, and the oldest of those has the turn: piles are dealt
//! to in the order in which they were last dealt to.

use std::array;

use fearless_simd::{mask8x32, prelude::*, u8x32};

use super::pile::Pile;
use super::row::{FIRST_PLACE, LANES, Row, load, shelf, where_set};

/// A pile waits for six others at most, so only this many slots are in use.
const MAX_PILES: usize = 7;
/// A power of two, so that going round is a mask.
pub(super) const SLOTS: usize = 8;

/// A [`Pile`] in memory.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Slot {
    pub(super) front: Row,
    pub(super) back: Row,
    pub(super) shelf: Row,
    pub(super) start: Row,
    pub(super) end: Row,
}

#[repr(C)]
pub(super) struct Queue {
    pub(super) ring: [Slot; SLOTS],
    /// Bit `n` is set if a pile waits in the slot that is `n` after the oldest.
    pub(super) waiting: Row,
    pub(super) oldest: usize,
}

impl Queue {
    #[inline(always)]
    pub(super) fn new() -> Self {
        // Even a lane that never gets a game needs a shelf of its own.
        let slot = Slot { shelf: array::from_fn(|lane| shelf(lane, 0)), ..Slot::default() };
        Self { ring: [slot; _], waiting: [0; LANES], oldest: 0 }
    }

    /// Gives a lane some empty piles, in the oldest slots.
    #[inline(always)]
    pub(super) fn start(&mut self, lane: usize, piles: usize) {
        self.waiting[lane] = (1 << piles) - 1;
        for index in 0..MAX_PILES {
            let slot = self.slot_mut(index);
            slot.shelf[lane] = shelf(lane, index);
            (slot.start[lane], slot.end[lane]) = (FIRST_PLACE, FIRST_PLACE);
        }
    }

    /// The pile whose turn it is. For one lane, that is:
    ///
    /// ```text
    /// slot(waiting.trailing_zeros())
    /// ```
    #[inline(always)]
    pub(super) fn next<S: Simd>(&self, simd: S) -> Pile<S> {
        let waiting = load(simd, &self.waiting);
        let lowest_bit = waiting & !(waiting - 1);
        let Slot { front, back, shelf, start, end } = self.slot(0);
        let mut pile = Pile {
            front: load(simd, front),
            near_back: u8x32::splat(simd, 0),
            back: load(simd, back),
            shelf: load(simd, shelf),
            start: load(simd, start),
            end: load(simd, end),
        };
        for index in 1..MAX_PILES {
            let (slot, is_next) = (self.slot(index), lowest_bit.simd_eq(1 << index));
            pile.front = is_next.select(load(simd, &slot.front), pile.front);
            pile.back = is_next.select(load(simd, &slot.back), pile.back);
            pile.shelf = is_next.select(load(simd, &slot.shelf), pile.shelf);
            pile.start = is_next.select(load(simd, &slot.start), pile.start);
            pile.end = is_next.select(load(simd, &slot.end), pile.end);
        }
        pile
    }

    /// Ends the turn of the [next](Self::next) pile, which has become `pile`. For one lane, that is:
    ///
    /// ```text
    /// queue.pop_front()
    /// if !pile.is_empty() { queue.push_back(pile) }
    /// ```
    #[inline(always)]
    pub(super) fn pass_turn<S: Simd>(&mut self, pile: Pile<S>) {
        let waiting = load(pile.end.simd, &self.waiting);
        let others = waiting & (waiting - 1);
        debug_assert!((others & 1).simd_eq(0).all_true(), "no pile waits in the slot that goes");
        self.oldest += 1;
        *self.slot_mut(MAX_PILES - 1) = Slot {
            front: pile.front.to_array(),
            back: pile.back.to_array(),
            shelf: pile.shelf.to_array(),
            start: pile.start.to_array(),
            end: pile.end.to_array(),
        };
        let newest = where_set(pile.start.simd_ne(pile.end), 1 << (MAX_PILES - 1));
        self.waiting = ((others >> 1) + newest).to_array();
    }

    /// The lanes with no pile left.
    #[inline(always)]
    pub(super) fn is_empty<S: Simd>(&self, simd: S) -> mask8x32<S> {
        load(simd, &self.waiting).simd_eq(0)
    }

    /// The slots of a lane's piles, in the order of their turns.
    #[inline(always)]
    pub(super) fn piles(&self, lane: usize) -> impl Iterator<Item = &Slot> {
        let waits = move |index: &usize| self.waiting[lane] >> index & 1 == 1;
        (0..MAX_PILES).filter(waits).map(|index| self.slot(index))
    }

    #[inline(always)]
    pub(super) fn slot(&self, after_oldest: usize) -> &Slot {
        &self.ring[(self.oldest + after_oldest) % SLOTS]
    }

    #[inline(always)]
    pub(super) fn slot_mut(&mut self, after_oldest: usize) -> &mut Slot {
        &mut self.ring[(self.oldest + after_oldest) % SLOTS]
    }
}
