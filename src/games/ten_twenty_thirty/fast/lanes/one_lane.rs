//! Puts a whole table into one lane, and reads one out. Only watched play does either.

use arrayvec::ArrayVec;

use super::{FIRST_PLACE, LANES, Lanes, Piles, Position, REWIND_STEPS, State, shelf};

impl Lanes {
    /// Lays a position out in these new lanes, and gives the lane that it is in.
    pub(in super::super) fn start_from(&mut self, position: &Position) -> usize {
        let Position { deck, piles, next_pile, layout } = position;
        let lane = usize::from(layout.lane) % LANES;
        self.deck_start = layout.deck_offset % REWIND_STEPS;
        for (row, &card) in self.tape[usize::from(self.deck_start)..].iter_mut().zip(deck) {
            row[lane] = card;
        }
        self.deck_end[lane] = self.deck_start + deck.len() as u8;
        self.piles_left[lane] = piles.len() as u8;
        for turn in 0..piles.len() {
            let index = (next_pile + turn) % piles.len();
            let (cards, shelf) = (&piles[index], shelf(lane, index));
            // A game leaves the lanes when a pile reaches the last place.
            let last_start = u8::MAX - 1 - cards.len() as u8;
            let start = layout.pile_offsets[index].clamp(FIRST_PLACE, last_start);
            for (row, &card) in self.shelves[usize::from(start)..].iter_mut().zip(cards) {
                row[usize::from(shelf)] = card;
            }
            let queued = &mut self.queue[turn];
            (queued.front[lane], queued.back[lane]) = packed_ends(cards);
            queued.shelf[lane] = shelf;
            queued.start[lane] = start;
            queued.end[lane] = start + cards.len() as u8;
        }
        lane
    }

    /// The table in a lane, between steps.
    pub(in super::super) fn state(&self, lane: usize, deals: u64) -> State {
        let rows = &self.tape[usize::from(self.deck_start)..usize::from(self.deck_end[lane])];
        let mut piles: ArrayVec<&Piles, 7> =
            self.queue[..usize::from(self.piles_left[lane])].iter().collect();
        // Shelves are numbered from the left, and the queue goes round from the next pile.
        let mut next_pile = 0;
        if let Some(leftmost) = (0..piles.len()).min_by_key(|&turn| piles[turn].shelf[lane]) {
            piles.rotate_left(leftmost);
            next_pile = (piles.len() - leftmost) % piles.len();
        }
        let cards = |pile: &Piles| {
            let shelf = usize::from(pile.shelf[lane]);
            let places = usize::from(pile.start[lane])..usize::from(pile.end[lane]);
            self.shelves[places].iter().map(move |row| row[shelf])
        };
        let deck = rows.iter().map(|row| row[lane]);
        State::new(deals, deck, piles.into_iter().map(cards), next_pile)
    }
}

/// A pile's `front` and `back`, with 0 for a card that it lacks.
fn packed_ends(cards: &[u8]) -> (u8, u8) {
    let at = |place: usize| cards.get(place).copied().unwrap_or(0);
    let (last, second_last) = (cards.len().wrapping_sub(1), cards.len().wrapping_sub(2));
    (at(0) + 16 * at(1), at(last) + 16 * at(second_last))
}
