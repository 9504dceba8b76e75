//! The whole table of one game in a 64-byte vector, and the steps of a deal.
//!
//! The vector holds the deck and then each pile, as a shown state does. Moving a card slides the
//! cards between its two places along by one. So a state costs next to nothing to show, copy or
//! compare, however tall a pile grows.

use std::hint::select_unpredictable;

use fearless_simd::{mask8x64, prelude::*, u8x64};

use super::pick_up::{Ends, from_front};

#[derive(Clone, Copy)]
pub(super) struct Table<S: Simd> {
    /// The deck, then each pile, then zeros.
    pub(super) cards: u8x64<S>,
    /// A byte each, lowest first: where the deck and each pile end in `cards`, then zeros.
    pub(super) ends: u64,
    pub(super) pile_count: u8,
    pub(super) turn: u8,
    pub(super) deals: u64,
}

/// The pile that is being dealt to.
#[derive(Clone, Copy)]
pub(super) struct Pile {
    /// Its first place in the table's cards, and the place after its last.
    pub(super) start: usize,
    pub(super) end: usize,
    /// Rubbish if it has fewer than three cards. Each step reads these before it moves any card,
    /// which lets the hard-to-predict branch on a pick-up start sooner.
    pub(super) ends: Ends<u8>,
}

/// A 1 in the bytes of `ends` for the deck and for the first `piles` piles.
#[inline(always)]
fn deck_and(piles: u8) -> u64 {
    0x0101_0101_0101_0101 >> (56 - 8 * piles)
}

/// The mask spares a bounds check. Only a card that is never used can lie outside the vector.
#[inline(always)]
fn card_at(cards: &[u8; 64], place: usize, is_used: bool) -> u8 {
    debug_assert!(place < 64 || !is_used, "the card is on the table");
    cards[place % 64]
}

impl<S: Simd> Table<S> {
    /// A deck of the first `size` cards, and empty piles.
    #[inline(always)]
    pub(super) fn new(simd: S, cards: &[u8; 64], size: usize, pile_count: u8) -> Self {
        let (cards, ends) =
            (u8x64::load_array_ref(simd, cards), deck_and(pile_count) * size as u64);
        Self { cards, ends, pile_count, turn: 0, deals: 0 }
    }

    /// Where the deck (0) or a pile (from 1) ends.
    #[inline(always)]
    pub(super) fn end(&self, index: u8) -> usize {
        usize::from((self.ends >> (8 * index)) as u8)
    }

    /// Deals one card and makes all its pick-ups.
    #[inline(always)]
    pub(super) fn deal(&mut self) {
        let mut pile = self.deal_card();
        while let Some(taken) = from_front(pile.end - pile.start, pile.ends) {
            pile = self.pick_up(pile, taken);
        }
        self.pass_turn(pile.start == pile.end);
    }

    /// On lists, this is:
    ///
    /// ```text
    /// piles[turn].push(deck.pop_front())
    /// ```
    #[inline(always)]
    pub(super) fn deal_card(&mut self) -> Pile {
        debug_assert!(self.end(0) > 0 && self.turn < self.pile_count, "the game is not over");
        let (start, end) = (self.end(self.turn), self.end(self.turn + 1));
        let cards = self.cards.to_array();
        let at = |place| card_at(&cards, place, end - start >= 2);
        let ends = [at(start), at(start + 1), at(end.wrapping_sub(2)), at(end - 1), cards[0]];

        let slid = self.before(end).select(self.cards.slide::<1>(0), self.cards);
        self.cards = self.put(slid, end - 1, cards[0]);
        self.ends -= deck_and(self.turn);
        self.deals += 1;
        Pile { start: start - 1, end, ends }
    }

    /// On lists, this is:
    ///
    /// ```text
    /// deck.extend(the first `taken` cards of the pile, then its last `3 - taken`)
    /// ```
    #[inline(always)]
    pub(super) fn pick_up(&mut self, Pile { start, end, .. }: Pile, taken: usize) -> Pile {
        let cards = self.cards.to_array();
        for nth in 0..3 {
            let place = nth + select_unpredictable(nth < taken, start, end - 3);
            self.return_to_deck(place, card_at(&cards, place, true));
        }
        // These are the places, before the pick-up, of the rest's first card and its last but two.
        let (front, back) = (start + taken, (end + taken).wrapping_sub(6));
        let at = |place| card_at(&cards, place, end - start >= 6);
        let ends = [
            at(front),
            at(front + 1),
            at(back),
            at(back.wrapping_add(1)),
            at(back.wrapping_add(2)),
        ];
        Pile { start: start + 3, end, ends }
    }

    /// On lists, this is:
    ///
    /// ```text
    /// if is_empty { piles.remove(turn) } else { turn += 1 }
    /// if turn == piles.len() { turn = 0 }
    /// ```
    #[inline(always)]
    pub(super) fn pass_turn(&mut self, is_empty: bool) {
        if is_empty {
            let kept = deck_and(self.turn) * 0xff;
            self.ends = (self.ends & kept) + (self.ends >> 8 & !kept);
            self.pile_count -= 1;
        } else {
            self.turn += 1;
        }
        self.turn = select_unpredictable(self.turn == self.pile_count, 0, self.turn);
    }

    /// Moves the `card` at `place` in the current pile under the deck.
    #[inline(always)]
    fn return_to_deck(&mut self, place: usize, card: u8) {
        let between = self.before(place + 1) ^ self.before(self.end(0));
        let slid = between.select(self.cards.slide::<63>(self.cards), self.cards);
        self.cards = self.put(slid, self.end(0), card);
        self.ends += deck_and(self.turn);
    }

    /// The places before `place`. Masks are loaded, which is quicker than spreading and comparing.
    #[inline(always)]
    fn before(&self, place: usize) -> mask8x64<S> {
        static STEP: [[i8; 64]; 2] = [[-1; 64], [0; 64]];
        debug_assert!(place < 64, "the place is in the vector");
        mask8x64::from_slice(self.cards.simd, &STEP.as_flattened()[64 - place % 64..][..64])
    }

    #[inline(always)]
    fn put(&self, cards: u8x64<S>, place: usize, card: u8) -> u8x64<S> {
        (self.before(place + 1) ^ self.before(place)).select(u8x64::splat(cards.simd, card), cards)
    }

    /// The turn needs no comparing. Pick-ups take three cards, so modulo 3 the piles before the
    /// turn are one card taller than the rest.
    #[inline(always)]
    pub(super) fn repeats(&self, earlier: &Self) -> bool {
        self.ends == earlier.ends && self.cards.simd_eq(earlier.cards).all_true()
    }
}
