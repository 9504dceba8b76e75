//! One game to play: its settings and its deck.

use std::borrow::Borrow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeInclusive;

use arrayvec::ArrayVec;

use super::Game;

pub(crate) const MAX_CARDS: usize = 64;
const MAX_SETTINGS: usize = 4;

/// One number that a game's cases hold besides their cards.
#[derive(Clone, Debug)]
pub struct Setting {
    pub(crate) name: &'static str,
    pub(crate) legal: RangeInclusive<u8>,
    pub(crate) standard: RangeInclusive<u8>,
    /// The names of a rule's variants; empty for a size.
    pub(crate) variants: &'static [&'static str],
}

impl Setting {
    /// A size, such as a number of piles, named by one word. Full-size games use the `standard`
    /// values; shrinking and small games use all the `legal` ones.
    pub const fn size(
        name: &'static str,
        legal: RangeInclusive<u8>,
        standard: RangeInclusive<u8>,
    ) -> Self {
        Self { name, legal, standard, variants: &[] }
    }

    /// A choice of rule, held as an index into `variants`. The first is the standard one, and
    /// shrinking never changes it.
    pub const fn rule(name: &'static str, variants: &'static [&'static str]) -> Self {
        Self { name, legal: 0..=(variants.len() - 1) as u8, standard: 0..=0, variants }
    }

    pub(crate) fn is_rule(&self) -> bool {
        !self.variants.is_empty()
    }

    pub(super) fn word_for(&self, value: u8) -> String {
        self.variants.get(usize::from(value)).map_or(value.to_string(), |&name| name.to_owned())
    }

    fn read(&self, word: &str) -> Option<u8> {
        match self.variants {
            [] => word.parse().ok(),
            names => names.iter().position(|&name| name == word).map(|index| index as u8),
        }
    }
}

/// Why some settings and cards are not a case of a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct IllegalCase(pub(crate) String);

/// A legal case of the game `G`. It prints and parses as `piles=7 cards=2 6 5 10`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Case<G> {
    cards: [u8; MAX_CARDS],
    settings: [u8; MAX_SETTINGS],
    len: u8,
    game: PhantomData<G>,
}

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

    /// The deck, top card first.
    pub fn cards(&self) -> &[u8] {
        &self.cards[..usize::from(self.len)]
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

impl<G> Case<G> {
    /// Relabels the case, so that code which knows no game can hold it and hand it back.
    pub(crate) fn cast<H>(self) -> Case<H> {
        Case { cards: self.cards, settings: self.settings, len: self.len, game: PhantomData }
    }
}

/// The lowest standard value of each setting.
pub(crate) fn standard_settings<G: Game>() -> ArrayVec<u8, MAX_SETTINGS> {
    G::SETTINGS.iter().map(|setting| *setting.standard.start()).collect()
}

impl<G: Game> fmt::Display for Case<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (setting, &value) in G::SETTINGS.iter().zip(self.settings()) {
            write!(f, "{}={} ", setting.name, setting.word_for(value))?;
        }
        write!(f, "cards={}", spaced(self.cards()))
    }
}

impl<G: Game> fmt::Debug for Case<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {self}", G::NAME)
    }
}

impl<G: Game> std::str::FromStr for Case<G> {
    type Err = IllegalCase;

    fn from_str(text: &str) -> Result<Self, IllegalCase> {
        let (head, cards) =
            text.split_once("cards=").ok_or(IllegalCase("`cards=` is missing".to_owned()))?;
        let mut words = head.split_whitespace();
        let mut settings = Vec::new();
        for setting in G::SETTINGS {
            let (name, word) = (setting.name, words.next().unwrap_or("cards="));
            let value =
                word.strip_prefix(name).and_then(|rest| setting.read(rest.strip_prefix('=')?));
            let cause = || IllegalCase(format!("expected `{name}=` and its value, found {word:?}"));
            settings.push(value.ok_or_else(cause)?);
        }
        if let Some(word) = words.next() {
            return Err(IllegalCase(format!("{} has no setting {word:?}", G::NAME)));
        }
        let card = |word: &str| {
            word.parse::<u8>().map_err(|_| IllegalCase(format!("{word:?} is not a card")))
        };
        let cards: Vec<u8> = cards.split_whitespace().map(card).collect::<Result<_, _>>()?;
        Self::new(&settings, &cards)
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
