//! Many games at once, one to each byte lane.
//!
//! One game by itself spends most of its time on mispredicted pick-ups. Here each step deals a card
//! in every lane, and vector code decides every pick-up. Only the carrying of cards to and from
//! places that differ by lane is left to scalar loops, which have no branch inside.
//!
//! - Every step takes one card off every deck, so the decks are a tape with a row for each step.
//! - Each lane's piles wait in a queue, so the piles being dealt to are one row as well.
//! - The queue holds only the cards that a deal must test: a pile's first two and last two. All
//!   the cards are also put on a shelf, where a pick-up finds the pile's new ends.

mod one_lane;

use std::hint::black_box;
use std::num::NonZero;
use std::{array, iter};

use fearless_simd::{mask8x32, prelude::*, u8x32};

use super::pick_up::{Ends, lanes_taking};
use super::{Case, Outcome, Position, State};

pub(super) const LANES: usize = 32;

/// A byte for each lane.
type Row = [u8; LANES];

/// The steps after which the tape is moved back to its start.
const REWIND_STEPS: u8 = 64;
/// Where a pile starts on its shelf, so that even an empty one has three places before its end.
const FIRST_PLACE: u8 = 3;

/// The lanes of a mask, lowest first.
#[inline(always)]
pub(super) fn each_lane(mut mask: u32) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let lane = NonZero::new(mask)?.trailing_zeros();
        mask &= mask - 1;
        Some(lane as usize)
    })
}

fn shelf(lane: usize, pile: usize) -> u8 {
    (8 * lane + pile) as u8
}

/// One pile of each lane.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Piles {
    /// The first card, plus 16 times the second.
    front: Row,
    /// The last card, plus 16 times the one before.
    back: Row,
    /// Which shelf holds the cards, and between which places.
    shelf: Row,
    start: Row,
    end: Row,
}

// The arrays are longer than play needs, so that no index made from a byte needs checking.
#[repr(C, align(32))]
pub(super) struct Lanes {
    /// The pile to deal to, then those that wait their turn, then rubbish.
    queue: [Piles; 7],
    piles_left: Row,
    /// Each deck runs from row `deck_start` of the tape to its `deck_end`.
    deck_end: Row,
    tape: [Row; 256 + 52],
    /// By place, then by shelf.
    shelves: [[u8; 256]; 256 + 2],
    deck_start: u8,
}

impl Lanes {
    #[inline(always)]
    pub(super) fn new() -> Self {
        // Even a lane that never gets a game needs a shelf of its own.
        let shelf = array::from_fn(|lane| shelf(lane, 0));
        Self {
            queue: [Piles { shelf, ..Piles::default() }; _],
            piles_left: [0; _],
            deck_end: [0; _],
            tape: [[0; _]; _],
            shelves: [[0; _]; _],
            deck_start: 0,
        }
    }

    /// Puts a new game in a lane.
    #[inline(always)]
    pub(super) fn start(&mut self, lane: usize, case: &Case) {
        let deck = &mut self.tape[usize::from(self.deck_start)..][..52];
        deck.iter_mut().zip(case.padded_cards()).for_each(|(row, &card)| row[lane] = card);
        self.deck_end[lane] = self.deck_start + case.cards().len() as u8;
        self.piles_left[lane] = case.piles() as u8;
        for (index, piles) in self.queue.iter_mut().enumerate() {
            piles.shelf[lane] = shelf(lane, index);
            (piles.start[lane], piles.end[lane]) = (FIRST_PLACE, FIRST_PLACE);
        }
    }

    /// Plays one deal in the `busy` lanes, and tells which of them must stop. The others play
    /// rubbish, but only on their own shelves.
    #[inline(always)]
    pub(super) fn step<S: Simd>(&mut self, simd: S, busy: u32) -> u32 {
        debug_assert!(
            self.playable(simd) & busy == busy,
            "each busy lane must be able to take a deal"
        );
        self.deal(simd, busy);
        if self.deck_start == REWIND_STEPS {
            let (spent, decks) = self.tape.split_at_mut(usize::from(REWIND_STEPS));
            spent[..52].copy_from_slice(&decks[..52]);
            (load(simd, &self.deck_end) - REWIND_STEPS).store_array(&mut self.deck_end);
            self.deck_start = 0;
        }
        self.pass_turn(simd) & busy
    }

    /// The lanes that have a card to deal, a pile to deal it to, and room for it on the shelf.
    #[inline(always)]
    fn playable<S: Simd>(&self, simd: S) -> u32 {
        let (start, end) = (load(simd, &self.queue[0].start), load(simd, &self.queue[0].end));
        let has_card = (load(simd, &self.deck_end) - self.deck_start - 1).simd_lt(52);
        let has_pile = (load(simd, &self.piles_left) - 1).simd_lt(7);
        let is_on_shelf = start.simd_ge(FIRST_PLACE) & start.simd_le(end) & end.simd_lt(u8::MAX);
        (has_card & has_pile & is_on_shelf).to_bitmask() as u32
    }

    /// The outcome in a lane that has just stopped, or `None` if a pile ran off its shelf.
    #[inline(always)]
    pub(super) fn outcome(&self, lane: usize, deals: u64) -> Option<Outcome> {
        if self.deck_end[lane] == self.deck_start {
            Some(Outcome::Loss(deals))
        } else {
            (self.piles_left[lane] == 0).then_some(Outcome::Win(deals))
        }
    }

    /// Deals a card and makes all its pick-ups. For one lane, that is:
    ///
    /// ```text
    /// pile.push(deck.pop_front())
    /// while let Some(triple) = pick_up(pile) { deck.extend(triple) }
    /// ```
    #[inline(always)]
    fn deal<S: Simd>(&mut self, simd: S, busy: u32) {
        let pile = self.queue[0];
        let (front, back) = (load(simd, &pile.front), load(simd, &pile.back));
        let (mut start, mut end) = (load(simd, &pile.start), load(simd, &pile.end));
        let card = load(simd, &self.tape[usize::from(self.deck_start)]);
        self.deck_start += 1;

        let first = end.simd_eq(start).select(card, front & 15);
        let second = end.simd_eq(start + 1).select(card, front >> 4);
        let mut ends = [first, second, back >> 4, back & 15, card];
        end += 1;
        loop {
            let tall = (end - start).cast_signed().simd_gt(2);
            let [any, one, two] = lanes_taking(ends);
            let (any, one, two) = (any & tall, one & tall, two & tall);
            let picking = any.to_bitmask() as u32 & busy;
            if picking == 0 {
                break;
            }
            let [first, second, third_last, second_last, last] = ends;
            let triple = [one.select(first, third_last), two.select(second, second_last), last];
            let taken = where_set(simd, any, 3);
            debug_assert!(!(two & !one | one & !any).any_true(), "each mask holds the next");
            let from_front = where_set(simd, one, 1) + where_set(simd, two, 1);
            start += from_front;
            end -= taken - from_front;
            ends = self.carry(picking, triple, ends, start, end - 3);
            (load(simd, &self.deck_end) + taken).store_array(&mut self.deck_end);
        }

        // This can wait until now, because a pick-up always takes the card just dealt.
        self.shelve(card, load(simd, &pile.shelf), load(simd, &pile.end));
        let [first, second, _, second_last, last] = ends;
        self.queue[0] = Piles {
            front: (first + (second << 4)).to_array(),
            back: (last + (second_last << 4)).to_array(),
            shelf: pile.shelf,
            start: start.to_array(),
            end: end.to_array(),
        };
    }

    /// Puts each lane's card at a place on a shelf.
    #[inline(always)]
    fn shelve<S: Simd>(&mut self, card: u8x32<S>, shelf: u8x32<S>, place: u8x32<S>) {
        let (low, high) = shelf.interleave(place);
        // Read back from memory, four lanes to a load. Loads by the byte wait on the stores, and
        // left to itself the compiler picks each byte out of a register, which is slower still.
        let rows = [low.to_array(), high.to_array(), card.to_array()];
        let (spots, cards) = black_box(&rows).as_flattened().split_at(2 * LANES);
        for (&spots, &cards) in iter::zip(spots.as_chunks().0, cards.as_chunks().0) {
            let (spots, cards) = (u64::from_le_bytes(spots), u32::from_le_bytes(cards));
            for nth in 0..4 {
                let spot = usize::from((spots >> (16 * nth)) as u16);
                self.shelves.as_flattened_mut()[spot] = (cards >> (8 * nth)) as u8;
            }
        }
    }

    /// In the `picking` lanes, puts the triple under the deck and fetches the pile's new ends.
    /// Those that a short pile lacks are rubbish.
    #[inline(always)]
    fn carry<S: Simd>(
        &mut self,
        picking: u32,
        triple: [u8x32<S>; 3],
        ends: Ends<u8x32<S>>,
        first_place: u8x32<S>,
        third_last_place: u8x32<S>,
    ) -> Ends<u8x32<S>> {
        let simd = first_place.simd;
        let (triple, mut ends) = (triple.map(u8x32::to_array), ends.map(u8x32::to_array));
        let (first_place, third_last_place) = (first_place.to_array(), third_last_place.to_array());
        for lane in each_lane(picking) {
            let shelf = usize::from(self.queue[0].shelf[lane]);
            let front = &self.shelves[usize::from(first_place[lane])..];
            let back = &self.shelves[usize::from(third_last_place[lane])..];
            // All the loads come first, for the same reason as in `shelve`.
            let fetched =
                [front[0][shelf], front[1][shelf], back[0][shelf], back[1][shelf], back[2][shelf]];
            let triple = [triple[0][lane], triple[1][lane], triple[2][lane]];
            let deck = &mut self.tape[usize::from(self.deck_end[lane])..];
            iter::zip(&mut ends, fetched).for_each(|(row, card)| row[lane] = card);
            iter::zip(&mut deck[..3], triple).for_each(|(row, card)| row[lane] = card);
        }
        ends.map(|row| load(simd, &row))
    }

    /// Sends the pile just dealt to the back of its queue, and tells which lanes must stop.
    #[inline(always)]
    fn pass_turn<S: Simd>(&mut self, simd: S) -> u32 {
        let dealt = self.queue[0];
        let piles_left = load(simd, &self.piles_left);
        for index in 1..7 {
            let waits = piles_left.cast_signed().simd_gt(index as i8);
            let next = &self.queue[index];
            self.queue[index - 1] = Piles {
                front: choose(simd, waits, &next.front, &dealt.front),
                back: choose(simd, waits, &next.back, &dealt.back),
                shelf: choose(simd, waits, &next.shelf, &dealt.shelf),
                start: choose(simd, waits, &next.start, &dealt.start),
                end: choose(simd, waits, &next.end, &dealt.end),
            };
        }
        self.queue[6] = dealt;

        // An emptied pile is last in the queue by now, so counting one fewer drops it.
        let end = load(simd, &dealt.end);
        let piles_left = end.simd_eq(load(simd, &dealt.start)).select(piles_left - 1, piles_left);
        piles_left.store_array(&mut self.piles_left);
        let lost = load(simd, &self.deck_end).simd_eq(self.deck_start);
        (lost | piles_left.simd_eq(0) | end.simd_eq(u8::MAX)).to_bitmask() as u32
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, row: &Row) -> u8x32<S> {
    u8x32::load_array_ref(simd, row)
}

#[inline(always)]
fn choose<S: Simd>(simd: S, mask: mask8x32<S>, if_set: &Row, if_clear: &Row) -> Row {
    mask.select(load(simd, if_set), load(simd, if_clear)).to_array()
}

#[inline(always)]
fn where_set<S: Simd>(simd: S, mask: mask8x32<S>, number: u8) -> u8x32<S> {
    mask.select(u8x32::splat(simd, number), u8x32::splat(simd, 0))
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::simd::Cpu;

    #[test]
    fn a_game_stops_at_the_end_of_its_shelf() {
        let case = Case::new(&[1], &[1; 5]).unwrap();
        for (room, outcome) in [(4, None), (5, Some(Outcome::Loss(5)))] {
            let mut lanes = Lanes::new();
            lanes.start(0, &case);
            (lanes.queue[0].start[0], lanes.queue[0].end[0]) = (255 - room, 255 - room);
            let stops = |_: &u8| dispatch!(Cpu::default().proof, simd => lanes.step(simd, 1)) == 1;
            assert_eq!((1..=5).find(stops), Some(room));
            assert_eq!(lanes.outcome(0, u64::from(room)), outcome);
        }
    }
}
