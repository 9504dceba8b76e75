//! One deal in every lane.

use fearless_simd::prelude::*;

use super::cascade::pick_up_all;
use super::decks::Decks;
use super::pile::Pile;
use super::queue::Queue;
use super::row::{FIRST_PLACE, LAST_PLACE};
use super::shelves::Shelves;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in super::super) enum End {
    Win,
    Loss,
}

pub(in super::super) struct Lanes {
    pub(super) decks: Decks,
    pub(super) queue: Queue,
    pub(super) shelves: Shelves,
}

impl Lanes {
    #[inline(always)]
    pub(in super::super) fn new() -> Self {
        Self { decks: Decks::new(), queue: Queue::new(), shelves: Shelves::new() }
    }

    /// Puts a new game in a lane, with a deck of the first `size` cards.
    #[inline(always)]
    pub(in super::super) fn start(&mut self, lane: usize, cards: &[u8], size: usize, piles: usize) {
        self.decks.start(lane, cards, size);
        self.queue.start(lane, piles);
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
    pub(in super::super) fn step<S: Simd>(&mut self, simd: S, busy: u32) -> u32 {
        let before = self.queue.next(simd);
        debug_assert_eq!(self.playable(before) & busy, busy, "each busy lane can take a deal");
        let dealt = before.with_card(self.decks.draw(simd));
        let pile = pick_up_all(&mut self.decks, &self.shelves, dealt, busy);
        // This can wait until now, because a pick-up always takes the card just dealt.
        self.shelves.put(dealt.back, before.shelf, before.end);
        self.queue.pass_turn(pile);

        let is_over = self.decks.sizes(simd).simd_eq(0) | self.queue.is_empty(simd);
        (is_over | pile.end.simd_eq(LAST_PLACE)).to_bitmask() as u32 & busy
    }

    /// The lanes that have a card to deal, a pile to deal it to, and room for it on the shelf.
    #[inline(always)]
    fn playable<S: Simd>(&self, Pile { start, end, .. }: Pile<S>) -> u32 {
        let has_card = (self.decks.sizes(start.simd) - 1).simd_lt(52);
        let has_room = start.simd_ge(FIRST_PLACE) & start.simd_le(end) & end.simd_lt(LAST_PLACE);
        (has_card & !self.queue.is_empty(start.simd) & has_room).to_bitmask() as u32
    }

    /// How the game ended in a lane that has just stopped, or `None` if a pile ran off its shelf. A
    /// game that repeats a state is never won or lost, so the lanes need not look for a repeat.
    #[inline(always)]
    pub(in super::super) fn end(&self, lane: usize) -> Option<End> {
        if self.decks.size(lane) == 0 {
            Some(End::Loss)
        } else {
            self.queue.piles(lane).next().is_none().then_some(End::Win)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Cpu, dispatch};

    #[test]
    fn a_game_stops_at_the_end_of_its_shelf() {
        for (room, outcome) in [(4, None), (5, Some(End::Loss))] {
            let mut lanes = Lanes::new();
            lanes.start(0, &[1; 5], 5, 1);
            let pile = lanes.queue.slot_mut(0);
            (pile.start[0], pile.end[0]) = (255 - room, 255 - room);
            let stops = |_: &u8| dispatch!(Cpu::default(), simd => lanes.step(simd, 1)) == 1;
            assert_eq!((1..=5).find(stops), Some(room));
            assert_eq!(lanes.end(0), outcome);
        }
    }
}
