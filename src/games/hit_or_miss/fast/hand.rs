//! One player's hand and count, arranged to compare many moves at once.
//!
//! While every move is a miss, the hand just goes round. So the coming top cards are the hand
//! repeated, which for a small hand is one byte shuffle, and the coming counts are a slice of a
//! table. The first place where the two agree is the next hit.

use std::hint::select_unpredictable;

use fearless_simd::{prelude::*, u8x16, u8x32, u8x64};

/// A hand of fewer cards than this, and one more that arrives, fit a byte shuffle.
const SMALL: usize = 16;

pub(super) struct Hand<S: Simd> {
    simd: S,
    /// Top card first, then rubbish. It is a vector for its alignment: LLVM may misalign a byte
    /// array that vectors of two widths are stored to, and AVX-512 then crashes.
    cards: u8x64<S>,
    size: usize,
    /// The next count, less one.
    count: usize,
    ranks: usize,
}

impl<S: Simd> Hand<S> {
    /// A hand of the first `size` cards, with the count at 1.
    #[inline(always)]
    pub(super) fn new(simd: S, cards: &[u8; 64], size: usize, ranks: u8) -> Self {
        let cards = u8x64::load_array_ref(simd, cards);
        Self { simd, cards, size, count: 0, ranks: usize::from(ranks) }
    }

    /// The same hand with another count to say next.
    #[inline(always)]
    pub(super) fn counting_from(self, count: u8) -> Self {
        Self { count: usize::from(count) - 1, ..self }
    }

    #[inline(always)]
    pub(super) fn size(&self) -> usize {
        self.size
    }

    /// The cards, top first, then rubbish.
    #[inline(always)]
    pub(super) fn cards(&self) -> [u8; 64] {
        self.cards.to_array()
    }

    /// This many misses bring both the hand and the count back to where they were.
    #[inline(always)]
    pub(super) fn period(&self) -> usize {
        self.size * self.ranks
    }

    #[inline(always)]
    pub(super) fn next_count(&self) -> u8 {
        self.count as u8 + 1
    }

    /// The count last said, which after a hit is the card.
    #[inline(always)]
    pub(super) fn last_count(&self) -> u8 {
        (if self.count == 0 { self.ranks } else { self.count }) as u8
    }

    /// How many moves one look covers: at most a lap of a large hand.
    #[inline(always)]
    pub(super) fn horizon(&self) -> usize {
        if self.is_small() { 32 } else { self.size }
    }

    /// The misses before the next hit if no card arrives. From the horizon on, it means only that
    /// there is no hit sooner.
    #[inline(always)]
    pub(super) fn misses_ahead(&self) -> usize {
        let simd = self.simd;
        let counts = remainders(self.ranks, self.count);
        let hits = if self.is_small() {
            let places = u8x32::from_slice(simd, &remainders(self.size, 0)[..32]);
            let tops = u8x32::block_splat(self.small()).swizzle_dyn_within_blocks(places);
            let hits = tops.simd_eq(u8x32::from_slice(simd, &counts[..32]) + 1).to_bitmask();
            select_unpredictable(self.size == 0, 0, hits)
        } else {
            self.cards.simd_eq(u8x64::from_slice(simd, counts) + 1).to_bitmask()
        };
        hits.trailing_zeros() as usize
    }

    /// Misses some times, up to the horizon, then takes a card if one arrives.
    #[inline(always)]
    pub(super) fn miss(&mut self, misses: usize, arriving: Option<u8>) {
        self.go_round(misses, arriving.unwrap_or(0));
        self.size += usize::from(arriving.is_some());
    }

    /// Misses some times, short of the horizon, then gets rid of the top card.
    #[inline(always)]
    pub(super) fn hit_after(&mut self, misses: usize) {
        self.go_round(misses + 1, 0);
        self.size -= 1;
    }

    /// Moves cards from top to bottom, counting each, and writes `next` just past the bottom.
    #[inline(always)]
    fn go_round(&mut self, moves: usize, next: u8) {
        debug_assert!(
            moves <= self.horizon() && self.size <= 52,
            "the tables and masks reach this far"
        );
        let simd = self.simd;
        if self.is_small() {
            let places = u8x16::from_slice(simd, &remainders(self.size, moves)[..SMALL]);
            let past_bottom = u8x16::from_fn(simd, |place| place as u8).simd_eq(self.size as u8);
            let cards = self.small().swizzle_dyn_within_blocks(places);
            let cards = past_bottom.select(u8x16::splat(simd, next), cards);
            cards.store_slice(&mut self.cards.as_mut_array()[..SMALL]);
        } else {
            let mut twice = [0; 128];
            twice[..64].copy_from_slice(self.cards.as_array());
            twice[self.size % 64..][..64].copy_from_slice(self.cards.as_array());
            let past_bottom = u8x64::from_fn(simd, |place| place as u8).simd_eq(self.size as u8);
            let cards = u8x64::from_slice(simd, &twice[moves % 64..][..64]);
            self.cards = past_bottom.select(u8x64::splat(simd, next), cards);
        }
        self.count = usize::from(remainders(self.ranks, self.count + moves)[0]);
    }

    #[inline(always)]
    fn is_small(&self) -> bool {
        self.size < SMALL
    }

    #[inline(always)]
    fn small(&self) -> u8x16<S> {
        u8x16::from_slice(self.simd, &self.cards.as_array()[..SMALL])
    }
}

/// The 64 numbers from `start`, each modulo `modulus`, which is below 16. Modulo 0 they are 0.
#[inline(always)]
fn remainders(modulus: usize, start: usize) -> &'static [u8] {
    static TABLE: [[u8; 192]; 16] = {
        let mut table = [[0; 192]; 16];
        let mut index = 192;
        while index < 16 * 192 {
            let (modulus, number) = (index / 192, index % 192);
            table[modulus][number] = (number % modulus) as u8;
            index += 1;
        }
        table
    };
    debug_assert!(modulus < 16 && start < 128, "the masks only spare a bounds check");
    &TABLE[modulus % 16][start % 128..][..64]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Cpu, dispatch};

    #[test]
    fn remainders_are_right() {
        for (modulus, start) in (0..16).flat_map(|modulus| (0..128).map(move |n| (modulus, n))) {
            let expected = (start..start + 64).map(|n: usize| n.checked_rem(modulus).unwrap_or(0));
            assert!(remainders(modulus, start).iter().map(|&n| usize::from(n)).eq(expected));
        }
    }

    #[test]
    fn every_size_of_hand_goes_round_by_every_number_of_moves() {
        fn check<S: Simd>(simd: S, size: usize) {
            let cards = std::array::from_fn(|place| place as u8 + 1);
            for moves in 0..=Hand::new(simd, &cards, size, 13).horizon() {
                let mut hand = Hand::new(simd, &cards, size, 13);
                hand.miss(moves, Some(99));
                let mut expected = cards[..size].to_vec();
                expected.rotate_left(moves % size);
                expected.push(99);
                assert_eq!(hand.cards()[..hand.size()], expected);
                assert_eq!(usize::from(hand.next_count()), moves % 13 + 1);
            }
        }
        for cpu in Cpu::all() {
            (1..=52).for_each(|size| dispatch!(cpu, simd => check(simd, size)));
        }
    }
}
