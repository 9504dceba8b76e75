//! Puts a whole table into one lane, and reads one out. Only watched play does either.

use arrayvec::ArrayVec;

use super::super::{Position, State};
use super::queue::Slot;
use super::row::{FIRST_PLACE, LANES, LAST_PLACE, shelf};
use super::step::Lanes;

impl Lanes {
    /// Lays a position out in these new lanes, and gives the lane that it is in.
    pub(in super::super) fn start_from(&mut self, position: &Position) -> usize {
        let Position { deck, piles, next_pile, placement } = position;
        let lane = usize::from(placement.lane) % LANES;
        self.decks.wind(placement.deck_offset);
        self.decks.start(lane, deck, deck.len());
        self.queue.start(lane, piles.len());
        for turn in 0..piles.len() {
            let index = (next_pile + turn) % piles.len();
            let (pairs, shelf) = (pairs(&piles[index]), shelf(lane, index));
            let last_start = LAST_PLACE - 1 - pairs.len() as u8;
            let start = placement.pile_offsets[index].clamp(FIRST_PLACE, last_start);
            for (row, &pair) in self.shelves.0[usize::from(start)..].iter_mut().zip(&pairs) {
                row[usize::from(shelf)] = pair;
            }
            let slot = self.queue.slot_mut(turn);
            slot.front[lane] = pairs.get(1).copied().unwrap_or(0);
            slot.back[lane] = pairs.last().copied().unwrap_or(0);
            slot.shelf[lane] = shelf;
            slot.start[lane] = start;
            slot.end[lane] = start + pairs.len() as u8;
        }
        lane
    }

    /// The table in a lane, between steps.
    pub(in super::super) fn state(&self, lane: usize, deals: u64) -> State {
        let mut piles: ArrayVec<&Slot, 7> = self.queue.piles(lane).collect();
        // Shelves are numbered from the left, and the queue goes round from the next pile.
        let mut next_pile = 0;
        if let Some(leftmost) = (0..piles.len()).min_by_key(|&turn| piles[turn].shelf[lane]) {
            piles.rotate_left(leftmost);
            next_pile = (piles.len() - leftmost) % piles.len();
        }
        let cards = |pile: &Slot| {
            let shelf = usize::from(pile.shelf[lane]);
            let places = usize::from(pile.start[lane])..usize::from(pile.end[lane]);
            self.shelves.0[places].iter().map(move |row| row[shelf] & 15)
        };
        State::new(deals, self.decks.cards(lane), piles.into_iter().map(cards), next_pile)
    }
}

/// Each card, plus 16 times the one before it.
fn pairs(cards: &[u8]) -> Vec<u8> {
    let earlier = std::iter::once(&0).chain(cards);
    cards.iter().zip(earlier).map(|(card, earlier)| card + 16 * earlier).collect()
}
