//! Which cases a game allows, which are standard, and their text, such as `piles=7 cards=2 6 5 10`.

use std::fmt;

use arrayvec::ArrayVec;

use super::case::{MAX_SETTINGS, spaced};
use super::{Case, Game, IllegalCase, PlainCase, PlainGame, Setting};

impl<G: Game> Case<G> {
    /// Makes a case from one value for each of [`Game::SETTINGS`], and a deck, top card first.
    pub fn new(settings: &[u8], cards: &[u8]) -> Result<Self, IllegalCase> {
        Ok(PlainGame::of::<G>().case(settings, cards)?.typed())
    }

    /// The values of [`Game::SETTINGS`], in that order.
    pub fn settings(&self) -> &[u8] {
        &self.settings[..G::SETTINGS.len()]
    }

    /// Whether this is a shuffle of the standard deck at standard sizes, under any rule.
    pub fn is_standard(&self) -> bool {
        self.plain().is_standard()
    }
}

impl<G: Game> fmt::Display for Case<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.plain().fmt(f)
    }
}

impl<G: Game> fmt::Debug for Case<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.plain())
    }
}

impl<G: Game> std::str::FromStr for Case<G> {
    type Err = IllegalCase;

    fn from_str(text: &str) -> Result<Self, IllegalCase> {
        Ok(PlainGame::of::<G>().parse(text)?.typed())
    }
}

impl PlainGame {
    fn case(&'static self, settings: &[u8], cards: &[u8]) -> Result<PlainCase, IllegalCase> {
        let refuse = |cause: String| Err(IllegalCase(cause));
        if settings.len() != self.settings.len() {
            return refuse(format!("{} takes {} settings", self.name, self.settings.len()));
        }
        for (Setting { name, legal, .. }, value) in self.settings.iter().zip(settings) {
            if !legal.contains(value) {
                let (low, high) = (legal.start(), legal.end());
                return refuse(format!("{name} must be {low} to {high}, not {value}"));
            }
        }
        let most = self.standard_deck.len();
        if !(1..=most).contains(&cards.len()) {
            return refuse(format!("a deck holds 1 to {most} cards, not {}", cards.len()));
        }
        let highest = (self.highest_card)(settings);
        match cards.iter().find(|card| !(1..=highest).contains(card)) {
            Some(card) => refuse(format!("a card must be 1 to {highest}, not {card}")),
            None => Ok(self.trusted(settings, cards)),
        }
    }

    /// For callers that have checked the values already.
    pub fn trusted(&'static self, settings: &[u8], cards: &[u8]) -> PlainCase {
        PlainCase { game: self, values: Case::trusted(settings, cards) }
    }

    /// For legal settings and 1 or more cards. A card that is too high wraps round to 1.
    pub fn wrapping(&'static self, settings: &[u8], cards: &[u8]) -> PlainCase {
        let highest = (self.highest_card)(settings);
        let mut case = self.trusted(settings, cards);
        case.cards_mut().iter_mut().for_each(|card| *card = (*card - 1) % highest + 1);
        case
    }

    /// The lowest standard value of each setting.
    #[inline]
    pub fn standard_settings(&self) -> ArrayVec<u8, MAX_SETTINGS> {
        self.settings.iter().map(|setting| *setting.standard.start()).collect()
    }

    pub fn parse(&'static self, text: &str) -> Result<PlainCase, IllegalCase> {
        let (head, cards) =
            text.split_once("cards=").ok_or(IllegalCase("`cards=` is missing".to_owned()))?;
        let mut words = head.split_whitespace();
        let mut settings = Vec::new();
        for setting in self.settings {
            let (name, word) = (setting.name, words.next().unwrap_or("cards="));
            let value =
                word.strip_prefix(name).and_then(|rest| setting.read(rest.strip_prefix('=')?));
            let cause = || IllegalCase(format!("expected `{name}=` and its value, found {word:?}"));
            settings.push(value.ok_or_else(cause)?);
        }
        if let Some(word) = words.next() {
            return Err(IllegalCase(format!("{} has no setting {word:?}", self.name)));
        }
        let card = |word: &str| {
            word.parse::<u8>().map_err(|_| IllegalCase(format!("{word:?} is not a card")))
        };
        let cards: Vec<u8> = cards.split_whitespace().map(card).collect::<Result<_, _>>()?;
        self.case(&settings, &cards)
    }
}

impl PlainCase {
    pub fn cards(&self) -> &[u8] {
        self.values.cards()
    }

    /// For reordering the deck, which keeps a case legal.
    pub fn cards_mut(&mut self) -> &mut [u8] {
        self.values.cards_mut()
    }

    pub fn settings(&self) -> &[u8] {
        &self.values.settings[..self.game.settings.len()]
    }

    pub fn highest_card(&self) -> u8 {
        (self.game.highest_card)(self.settings())
    }

    /// The same deck with one setting changed to a value that keeps it legal.
    pub fn with_setting(self, index: usize, value: u8) -> Self {
        Self { values: self.values.with_setting(index, value), ..self }
    }

    /// The same, unless the change would make other cards legal.
    pub fn with_setting_if_same_cards(self, index: usize, value: u8) -> Self {
        let changed = self.with_setting(index, value);
        if changed.highest_card() == self.highest_card() { changed } else { self }
    }

    pub fn is_standard(&self) -> bool {
        let census = |cards: &[u8]| {
            let mut counts = [0u8; 256];
            for &card in cards {
                counts[usize::from(card)] += 1;
            }
            counts
        };
        self.is_full_size() && census(self.cards()) == census(self.game.standard_deck)
    }

    /// Whether a judge's format can hold this case.
    pub fn is_full_size(&self) -> bool {
        self.cards().len() == self.game.standard_deck.len() && self.has_standard_sizes()
    }

    pub fn has_standard_sizes(&self) -> bool {
        let mut settings = self.game.settings.iter().zip(self.settings());
        settings.all(|(setting, value)| setting.is_rule() || setting.standard.contains(value))
    }

    /// The name and the variant of each rule that is not the standard one.
    pub fn other_rules(&self) -> Vec<(&'static str, &'static str)> {
        let mut rules = Vec::new();
        for (setting, &value) in self.game.settings.iter().zip(self.settings()) {
            if setting.is_rule() && value > 0 {
                rules.push((setting.name, setting.variants[usize::from(value)]));
            }
        }
        rules
    }
}

impl fmt::Display for PlainCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (setting, &value) in self.game.settings.iter().zip(self.settings()) {
            write!(f, "{}={} ", setting.name, setting.word_for(value))?;
        }
        write!(f, "cards={}", spaced(self.cards()))
    }
}

impl fmt::Debug for PlainCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {self}", self.game.name)
    }
}
