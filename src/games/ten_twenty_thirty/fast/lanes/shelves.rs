//! All the cards of every pile. A place holds a pair, so that one load fetches two cards.
//! Pick-ups take only from the ends, so two cards of a pile stay neighbours until one goes.

use std::hint::black_box;
use std::iter;

use fearless_simd::{prelude::*, u8x32};

use super::pile::Pile;
use super::row::{LANES, Row, each_lane};

/// By place, then by shelf: a card, plus 16 times the card before it. There is a place more than
/// play needs, so that no index made from a byte needs checking.
#[repr(align(64))]
pub(super) struct Shelves(pub(super) [[u8; 256]; 256 + 1]);

impl Shelves {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self([[0; _]; _])
    }

    /// In every lane, this is:
    ///
    /// ```text
    /// shelves[place][shelf] = pair
    /// ```
    #[inline(always)]
    pub(super) fn put<S: Simd>(&mut self, pair: u8x32<S>, shelf: u8x32<S>, place: u8x32<S>) {
        let (low, high) = shelf.interleave(place);
        // Read back from memory, four lanes to a load. Loads by the byte wait on the stores, and
        // left to itself the compiler picks each byte out of a register, which is slower still.
        let rows = [low.to_array(), high.to_array(), pair.to_array()];
        let (spots, pairs) = black_box(&rows).as_flattened().split_at(2 * LANES);
        for (&spots, &pairs) in iter::zip(spots.as_chunks().0, pairs.as_chunks().0) {
            let (spots, pairs) = (u64::from_le_bytes(spots), u32::from_le_bytes(pairs));
            for nth in 0..4 {
                let spot = usize::from((spots >> (16 * nth)) as u16);
                self.0.as_flattened_mut()[spot] = (pairs >> (8 * nth)) as u8;
            }
        }
    }

    /// A pile's three pairs, read afresh in the `picking` lanes. In each, that is:
    ///
    /// ```text
    /// (front, near_back, back) = (shelf[start + 1], shelf[end - 2], shelf[end - 1])
    /// ```
    #[inline(always)]
    pub(super) fn fetch_ends<S: Simd>(&self, picking: u32, pile: Pile<S>) -> [Row; 3] {
        let [shelf, start, near_end] = [pile.shelf, pile.start, pile.end - 2].map(u8x32::to_array);
        let mut pairs = [pile.front, pile.near_back, pile.back].map(u8x32::to_array);
        for lane in each_lane(picking) {
            let shelf = usize::from(shelf[lane]);
            let (start, near_end) = (usize::from(start[lane]), usize::from(near_end[lane]));
            // All the loads come first, so that none waits on a store.
            let fetched = [start + 1, near_end, near_end + 1].map(|place| self.0[place][shelf]);
            iter::zip(&mut pairs, fetched).for_each(|(row, pair)| row[lane] = pair);
        }
        pairs
    }
}
