//! One game at a time, with the whole table in one 64-byte vector.
//!
//! The vector holds the deck and then each pile, as a [`State`] does. Moving a card slides the
//! cards between its two places along by one. So a state costs next to nothing to show, copy or
//! compare, however tall a pile grows.

use std::hint::select_unpredictable;

use fearless_simd::{mask8x64, prelude::*, u8x64};

use super::pick_up::from_front;
use super::{Case, Outcome, State};

/// Plays a game, showing the state after each deal.
#[inline(always)]
pub(super) fn play<S: Simd>(simd: S, case: &Case, show: impl FnMut(&State)) -> Outcome {
    play_on(Table::new(simd, case), show)
}

/// The same from the middle of a game.
#[inline(always)]
pub(super) fn play_from<S: Simd>(simd: S, start: &State, show: impl FnMut(&State)) -> Outcome {
    let table = Table {
        cards: u8x64::load_array_ref(simd, &start.cards),
        ends: u64::from_le_bytes(start.ends),
        pile_count: start.pile_count,
        turn: start.next_pile,
        deals: 0,
    };
    play_on(table, show)
}

/// Brent's method finds a cycle: each state is compared with a marked one, and the mark moves up
/// whenever the deals have doubled.
#[inline(always)]
fn play_on<S: Simd>(start: Table<S>, mut show: impl FnMut(&State)) -> Outcome {
    let mut table = start;
    let mut mark = start;
    // Piles never come back, so no state before the latest loss of one is in a cycle.
    let mut since_pile_went = start;
    let mut next_mark = start.end(start.pile_count) as u64;
    loop {
        table.deal();
        show(&table.state());
        if table.pile_count == 0 {
            return Outcome::Win(table.deals);
        } else if table.end(0) == 0 {
            return Outcome::Loss(table.deals);
        } else if table.repeats(&mark) {
            return Outcome::Draw(first_repeat(since_pile_went, table.deals - mark.deals));
        } else if table.deals == next_mark {
            mark = table;
            next_mark *= 2;
        }
        if table.pile_count < since_pile_went.pile_count {
            since_pile_went = table;
        }
    }
}

/// Two tables one cycle apart first look alike when the one behind enters the cycle.
#[inline(always)]
fn first_repeat<S: Simd>(start: Table<S>, cycle_deals: u64) -> u64 {
    let (mut ahead, mut behind) = (start, start);
    while ahead.deals < start.deals + cycle_deals {
        ahead.deal();
    }
    while !ahead.repeats(&behind) {
        ahead.deal();
        behind.deal();
    }
    ahead.deals
}

#[derive(Clone, Copy)]
struct Table<S: Simd> {
    /// The deck, then each pile, then zeros.
    cards: u8x64<S>,
    /// A byte each, lowest first: where the deck and each pile end in `cards`, then zeros.
    ends: u64,
    pile_count: u8,
    turn: u8,
    deals: u64,
}

/// A 1 in the bytes of `ends` for the deck and for the first `piles` piles.
#[inline(always)]
fn deck_and(piles: u8) -> u64 {
    0x0101_0101_0101_0101 >> (56 - 8 * piles)
}

impl<S: Simd> Table<S> {
    #[inline(always)]
    fn new(simd: S, case: &Case) -> Self {
        let pile_count = case.piles() as u8;
        Self {
            cards: u8x64::load_array_ref(simd, case.padded_cards()),
            ends: deck_and(pile_count) * case.cards().len() as u64,
            pile_count,
            turn: 0,
            deals: 0,
        }
    }

    /// Where the deck (0) or a pile (from 1) ends.
    #[inline(always)]
    fn end(&self, index: u8) -> usize {
        usize::from((self.ends >> (8 * index)) as u8)
    }

    /// Deals one card and makes all its pick-ups.
    #[inline(always)]
    fn deal(&mut self) {
        debug_assert!(self.end(0) > 0 && self.turn < self.pile_count, "the game is not over");
        let (start, end) = (self.end(self.turn), self.end(self.turn + 1));
        // Reading the cards from before each move lets the hard-to-predict branch start sooner.
        // Places wrap, because what is read for a pile of under three cards is never used.
        let cards = self.cards.to_array();
        let at = |place: usize| cards[place % 64];
        let ends = [at(start), at(start + 1), at(end.wrapping_sub(2)), at(end - 1), at(0)];
        let mut next = from_front(end + 1 - start, ends);
        let slid = self.before(end).select(self.cards.slide::<1>(0), self.cards);
        self.cards = self.put(slid, end - 1, at(0));
        self.ends -= deck_and(self.turn);
        self.deals += 1;

        let mut start = start - 1;
        while let Some(taken) = next {
            let cards = self.cards.to_array();
            let at = |place: usize| cards[place % 64];
            for nth in 0..3 {
                let place = nth + select_unpredictable(nth < taken, start, end - 3);
                self.return_to_deck(place, at(place));
            }
            let (front, back) = (start + taken, (end + taken).wrapping_sub(6) % 64);
            let ends = [at(front), at(front + 1), at(back), at(back + 1), at(back + 2)];
            start += 3;
            next = from_front(end - start, ends);
        }

        if start == end {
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
        mask8x64::from_slice(self.cards.simd, &STEP.as_flattened()[64 - place % 64..][..64])
    }

    #[inline(always)]
    fn put(&self, cards: u8x64<S>, place: usize, card: u8) -> u8x64<S> {
        (self.before(place + 1) ^ self.before(place)).select(u8x64::splat(cards.simd, card), cards)
    }

    /// The turn needs no comparing. Pick-ups take three cards, so modulo 3 the piles before the
    /// turn are one card taller than the rest.
    #[inline(always)]
    fn repeats(&self, earlier: &Self) -> bool {
        self.ends == earlier.ends && self.cards.simd_eq(earlier.cards).all_true()
    }

    #[inline(always)]
    fn state(&self) -> State {
        State {
            deal: self.deals,
            cards: self.cards.to_array(),
            ends: self.ends.to_le_bytes(),
            pile_count: self.pile_count,
            next_pile: self.turn,
        }
    }
}
