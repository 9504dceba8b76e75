//! The decks of every lane, as one tape with a row for each step. Every deal takes exactly one
//! card from the top, and pick-ups only add to the bottom.

use fearless_simd::{prelude::*, u8x32};

use super::pile::PickUp;
use super::row::{LANES, Row, each_lane, load, where_set};

const MAX_CARDS: usize = 52;
/// The steps after which the tape is moved back to its start, so that a row's number fits a byte.
const REWIND_STEPS: u8 = 64;

#[repr(C, align(32))]
pub(super) struct Decks {
    /// Longer than play needs, so that no index made from a byte needs checking.
    tape: [Row; 256 + MAX_CARDS],
    /// Each deck runs from row `top` of the tape to its `end`.
    end: Row,
    top: u8,
}

impl Decks {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { tape: [[0; LANES]; _], end: [0; LANES], top: 0 }
    }

    /// Winds a tape with no decks on to where any number of steps would leave it.
    pub(super) fn wind(&mut self, steps: u8) {
        self.top = steps % REWIND_STEPS;
    }

    /// Gives a lane the first `size` of some cards. Copying them all saves a branch on the size.
    #[inline(always)]
    pub(super) fn start(&mut self, lane: usize, cards: &[u8], size: usize) {
        let rows = &mut self.tape[usize::from(self.top)..][..MAX_CARDS];
        rows.iter_mut().zip(cards).for_each(|(row, &card)| row[lane] = card);
        self.end[lane] = self.top + size as u8;
    }

    /// For one lane, this is:
    ///
    /// ```text
    /// deck.pop_front()
    /// ```
    #[inline(always)]
    pub(super) fn draw<S: Simd>(&mut self, simd: S) -> u8x32<S> {
        let card = load(simd, &self.tape[usize::from(self.top)]);
        self.top += 1;
        if self.top == REWIND_STEPS {
            let top = usize::from(REWIND_STEPS);
            self.tape.copy_within(top..top + MAX_CARDS, 0);
            self.end = (load(simd, &self.end) - REWIND_STEPS).to_array();
            self.top = 0;
        }
        card
    }

    /// In the `picking` lanes, this is:
    ///
    /// ```text
    /// deck.extend(triple)
    /// ```
    #[inline(always)]
    pub(super) fn put_under<S: Simd>(&mut self, picking: u32, pick_up: &PickUp<S>) {
        let triple = pick_up.triple.map(u8x32::to_array);
        for lane in each_lane(picking) {
            let cards = [triple[0][lane], triple[1][lane], triple[2][lane]];
            let rows = &mut self.tape[usize::from(self.end[lane])..][..3];
            rows.iter_mut().zip(cards).for_each(|(row, card)| row[lane] = card);
        }
        let taken = where_set(pick_up.lanes, 3);
        self.end = (load(taken.simd, &self.end) + taken).to_array();
    }

    #[inline(always)]
    pub(super) fn sizes<S: Simd>(&self, simd: S) -> u8x32<S> {
        load(simd, &self.end) - self.top
    }

    #[inline(always)]
    pub(super) fn size(&self, lane: usize) -> u8 {
        self.end[lane] - self.top
    }

    /// One lane's deck, top card first.
    #[inline(always)]
    pub(super) fn cards(&self, lane: usize) -> impl ExactSizeIterator<Item = u8> {
        self.tape[usize::from(self.top)..usize::from(self.end[lane])]
            .iter()
            .map(move |row| row[lane])
    }
}
