//! A table in the middle of a game: plain data, which both engines can start from.

use std::fmt;

use crate::model::case::spaced;

/// The deck holds a card or more, there are 1 to 7 piles, and 52 cards at most in all.
#[derive(Clone, Debug)]
pub struct Position {
    /// Top card first.
    pub(super) deck: Vec<u8>,
    /// Each earliest card first. One that is empty has not been dealt to yet.
    pub(super) piles: Vec<Vec<u8>>,
    pub(super) next_pile: usize,
    pub(super) placement: Placement,
}

/// Where an engine with lanes puts the table. It makes no difference to the game.
#[derive(Clone, Debug)]
pub(super) struct Placement {
    /// Any numbers: the engine brings them into its own ranges.
    pub lane: u8,
    pub deck_offset: u8,
    pub pile_offsets: Vec<u8>,
}

impl Position {
    pub(super) fn card_count(&self) -> usize {
        self.deck.len() + self.piles.iter().map(Vec::len).sum::<usize>()
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Placement { lane, deck_offset, pile_offsets } = &self.placement;
        writeln!(f, "deck    {} (offset {deck_offset})", spaced(&self.deck))?;
        for (index, (pile, offset)) in self.piles.iter().zip(pile_offsets).enumerate() {
            let cards = if pile.is_empty() { "empty".to_owned() } else { spaced(pile) };
            writeln!(f, "pile {}  {cards} (offset {offset})", index + 1)?;
        }
        write!(f, "next pile {}, in lane {lane}", self.next_pile + 1)
    }
}
