//! Which cases a game allows, and which are standard.

use std::marker::PhantomData;

use arrayvec::ArrayVec;

use super::case::{MAX_CARDS, MAX_SETTINGS};
use super::{Case, Game, IllegalCase, Setting};

impl<G: Game> Case<G> {
    /// Makes a case from one value for each of [`Game::SETTINGS`], and a deck, top card first.
    pub fn new(settings: &[u8], cards: &[u8]) -> Result<Self, IllegalCase> {
        let refuse = |cause: String| Err(IllegalCase(cause));
        if settings.len() != G::SETTINGS.len() {
            return refuse(format!("{} takes {} settings", G::NAME, G::SETTINGS.len()));
        }
        for (Setting { name, legal, .. }, value) in G::SETTINGS.iter().zip(settings) {
            if !legal.contains(value) {
                let (low, high) = (legal.start(), legal.end());
                return refuse(format!("{name} must be {low} to {high}, not {value}"));
            }
        }
        let most = G::STANDARD_DECK.len();
        if !(1..=most).contains(&cards.len()) {
            return refuse(format!("a deck holds 1 to {most} cards, not {}", cards.len()));
        }
        let highest = G::highest_card(settings);
        match cards.iter().find(|card| !(1..=highest).contains(card)) {
            Some(card) => refuse(format!("a card must be 1 to {highest}, not {card}")),
            None => Ok(Self::trusted(settings, cards)),
        }
    }

    /// For callers that have checked the values already.
    pub(crate) fn trusted(settings: &[u8], cards: &[u8]) -> Self {
        const { assert!(G::SETTINGS.len() <= MAX_SETTINGS && G::STANDARD_DECK.len() <= MAX_CARDS) };
        let mut case = Self {
            cards: [0; MAX_CARDS],
            settings: [0; MAX_SETTINGS],
            len: cards.len() as u8,
            game: PhantomData,
        };
        case.cards[..cards.len()].copy_from_slice(cards);
        case.settings[..settings.len()].copy_from_slice(settings);
        case
    }

    /// The values of [`Game::SETTINGS`], in that order.
    pub fn settings(&self) -> &[u8] {
        &self.settings[..G::SETTINGS.len()]
    }

    /// Whether this is a shuffle of the standard deck at standard sizes, under any rule.
    pub fn is_standard(&self) -> bool {
        let census = |cards: &[u8]| {
            let mut counts = [0u8; 256];
            for &card in cards {
                counts[usize::from(card)] += 1;
            }
            counts
        };
        self.is_full_size() && census(self.cards()) == census(G::STANDARD_DECK)
    }

    /// Whether a judge's format can hold this case.
    pub(crate) fn is_full_size(&self) -> bool {
        let mut settings = G::SETTINGS.iter().zip(self.settings());
        self.cards().len() == G::STANDARD_DECK.len()
            && settings
                .all(|(setting, value)| setting.is_rule() || setting.standard.contains(value))
    }

    /// The same, unless the change would make other cards legal.
    pub(crate) fn with_setting_if_same_cards(self, index: usize, value: u8) -> Self {
        let changed = self.with_setting(index, value);
        let is_same = G::highest_card(changed.settings()) == G::highest_card(self.settings());
        if is_same { changed } else { self }
    }

    /// For legal settings and 1 or more cards. A card that is too high wraps round to 1.
    pub(crate) fn wrapping(settings: &[u8], cards: &[u8]) -> Self {
        let highest = G::highest_card(settings);
        let cards: Vec<_> = cards.iter().map(|card| (card - 1) % highest + 1).collect();
        Self::trusted(settings, &cards)
    }
}

/// The lowest standard value of each setting.
pub(crate) fn standard_settings<G: Game>() -> ArrayVec<u8, MAX_SETTINGS> {
    G::SETTINGS.iter().map(|setting| *setting.standard.start()).collect()
}
