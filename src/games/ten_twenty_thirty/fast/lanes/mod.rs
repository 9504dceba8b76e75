//! Many games at once, one to each byte lane.
//!
//! One game by itself spends most of its time on mispredicted pick-ups. Here each step deals a card
//! in every lane, and vector code decides every pick-up. Only the carrying of cards to and from
//! places that differ by lane is left to scalar loops, which have no branch inside.
//!
//! - Every step takes one card off every deck, so the [`Decks`] are a tape with a row for each step.
//! - Each lane's piles wait in a [`Queue`], which hands out one [`Pile`] of each lane at a time.
//! - A pile holds only the cards that a deal must test. All its cards are also put on the
//!   [`Shelves`], where a pick-up finds its new ends.

mod decks;
mod one_lane;
mod pile;
mod queue;
mod row;
mod shelves;

use fearless_simd::prelude::*;

use super::{Case, Outcome, Position, State};
use decks::Decks;
use pile::Pile;
use queue::Queue;
pub(super) use row::{LANES, each_lane};
use shelves::{FIRST_PLACE, LAST_PLACE, Shelves};

pub(super) struct Lanes {
    decks: Decks,
    queue: Queue,
    shelves: Shelves,
}

impl Lanes {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { decks: Decks::new(), queue: Queue::new(), shelves: Shelves::new() }
    }

    /// Puts a new game in a lane.
    #[inline(always)]
    pub(super) fn start(&mut self, lane: usize, case: &Case) {
        self.decks.start(lane, case.padded_cards(), case.cards().len());
        self.queue.start(lane, case.piles());
    }

    /// Plays one deal in the `busy` lanes, and tells which of them must stop. The others play
    /// rubbish, but only on their own shelves. For one lane, that is:
    ///
    /// ```text
    /// pile = queue.pop_front()
    /// pile.push(deck.pop_front())
    /// while let Some(triple) = pick_up(pile) { deck.extend(triple) }
    /// if !pile.is_empty() { queue.push_back(pile) }
    /// ```
    #[inline(always)]
    pub(super) fn step<S: Simd>(&mut self, simd: S, busy: u32) -> u32 {
        let before = self.queue.next(simd);
        debug_assert_eq!(self.playable(before) & busy, busy, "each busy lane can take a deal");
        let dealt = before.with_card(self.decks.draw(simd));
        let pile = self.pick_up_all(dealt, busy);
        // This can wait until now, because a pick-up always takes the card just dealt.
        self.shelves.put(dealt.back, before.shelf, before.end);
        self.queue.pass_turn(pile);

        let is_over = self.decks.sizes(simd).simd_eq(0) | self.queue.is_empty(simd);
        (is_over | pile.end.simd_eq(LAST_PLACE)).to_bitmask() as u32 & busy
    }

    /// Makes every pick-up that a pile allows. For one lane, that is:
    ///
    /// ```text
    /// while let Some(triple) = pick_up(pile) { deck.extend(triple) }
    /// ```
    #[inline(always)]
    fn pick_up_all<S: Simd>(&mut self, mut pile: Pile<S>, busy: u32) -> Pile<S> {
        loop {
            let pick_up = pile.pick_up();
            let picking = pick_up.lanes.to_bitmask() as u32 & busy;
            if picking == 0 {
                return pile;
            }
            let pairs = self.shelves.fetch_ends(picking, pick_up.rest);
            // A vector load must wait for the bytes just stored in it, so other work goes between.
            self.decks.put_under(picking, &pick_up);
            pile = pick_up.rest.with_pairs(&pairs);
        }
    }

    /// The lanes that have a card to deal, a pile to deal it to, and room for it on the shelf.
    #[inline(always)]
    fn playable<S: Simd>(&self, Pile { start, end, .. }: Pile<S>) -> u32 {
        let has_card = (self.decks.sizes(start.simd) - 1).simd_lt(52);
        let has_room = start.simd_ge(FIRST_PLACE) & start.simd_le(end) & end.simd_lt(LAST_PLACE);
        (has_card & !self.queue.is_empty(start.simd) & has_room).to_bitmask() as u32
    }

    /// The outcome in a lane that has just stopped, or `None` if a pile ran off its shelf.
    #[inline(always)]
    pub(super) fn outcome(&self, lane: usize, deals: u64) -> Option<Outcome> {
        if self.decks.cards(lane).len() == 0 {
            Some(Outcome::Loss(deals))
        } else {
            self.queue.piles(lane).next().is_none().then_some(Outcome::Win(deals))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Cpu, dispatch};

    #[test]
    fn a_game_stops_at_the_end_of_its_shelf() {
        let case = Case::new(&[1], &[1; 5]).unwrap();
        for (room, outcome) in [(4, None), (5, Some(Outcome::Loss(5)))] {
            let mut lanes = Lanes::new();
            lanes.start(0, &case);
            let pile = lanes.queue.slot_mut(0);
            (pile.start[0], pile.end[0]) = (255 - room, 255 - room);
            let stops = |_: &u8| dispatch!(Cpu::default(), simd => lanes.step(simd, 1)) == 1;
            assert_eq!((1..=5).find(stops), Some(room));
            assert_eq!(lanes.outcome(0, u64::from(room)), outcome);
        }
    }
}
