//! One game to play: its settings and its deck.

use std::borrow::Borrow;
use std::marker::PhantomData;

pub(crate) const MAX_CARDS: usize = 64;
pub(super) const MAX_SETTINGS: usize = 4;

/// Why some settings and cards are not a case of a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct IllegalCase(pub(crate) String);

/// A legal case of the game `G`. It prints and parses as `piles=7 cards=2 6 5 10`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Case<G> {
    pub(super) cards: [u8; MAX_CARDS],
    pub(super) settings: [u8; MAX_SETTINGS],
    pub(super) len: u8,
    pub(super) game: PhantomData<G>,
}

impl<G> Case<G> {
    pub(super) const fn has_room_for(settings: usize, cards: usize) -> bool {
        settings <= MAX_SETTINGS && cards <= MAX_CARDS
    }

    /// For callers that have checked the values already.
    #[inline]
    pub(crate) fn trusted(settings: &[u8], cards: &[u8]) -> Self {
        let len = cards.len() as u8;
        let mut case = Self { cards: [0; _], settings: [0; _], len, game: PhantomData };
        case.cards[..cards.len()].copy_from_slice(cards);
        case.settings[..settings.len()].copy_from_slice(settings);
        case
    }

    /// The deck, top card first.
    pub fn cards(&self) -> &[u8] {
        &self.cards[..usize::from(self.len)]
    }

    /// The deck followed by zeros, for whole-register loads.
    pub(crate) fn padded_cards(&self) -> &[u8; MAX_CARDS] {
        &self.cards
    }

    /// For reordering the deck, which keeps a case legal.
    pub(crate) fn cards_mut(&mut self) -> &mut [u8] {
        &mut self.cards[..usize::from(self.len)]
    }

    /// The same deck with one setting changed to a value that keeps it legal.
    pub(crate) fn with_setting(mut self, index: usize, value: u8) -> Self {
        self.settings[index] = value;
        self
    }

    /// Relabels the case, so that code which knows no game can hold it and hand it back.
    pub(super) fn cast<H>(&self) -> Case<H> {
        Case { cards: self.cards, settings: self.settings, len: self.len, game: PhantomData }
    }
}

/// Copies cards to the start of `slots`, and gives their number.
///
/// # Panics
/// If they do not fit.
#[inline]
pub(crate) fn copy_cards(slots: &mut [u8], cards: impl IntoIterator<Item: Borrow<u8>>) -> usize {
    let cards = cards.into_iter().map(|card| *card.borrow());
    match cards.size_hint() {
        // With no bound to check for each card, this becomes a few vector moves.
        (count, Some(most)) if count == most => {
            slots[..count].iter_mut().zip(cards).for_each(|(slot, card)| *slot = card);
            count
        }
        _ => {
            let cards: Vec<u8> = cards.collect();
            slots[..cards.len()].copy_from_slice(&cards);
            cards.len()
        }
    }
}

/// Cards as the judges write them.
pub(crate) fn spaced(cards: &[u8]) -> String {
    cards.iter().map(u8::to_string).collect::<Vec<_>>().join(" ")
}

/// Four suits of `1..=13`, with every card above `highest` counted as `highest`.
pub(crate) const fn french_deck(highest: u8) -> [u8; 52] {
    let mut deck = [0; 52];
    let mut index = 0;
    while index < 52 {
        let rank = index as u8 % 13 + 1;
        deck[index] = if rank < highest { rank } else { highest };
        index += 1;
    }
    deck
}
