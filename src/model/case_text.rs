//! A case as text, such as `piles=7 cards=2 6 5 10`.

use std::fmt;

use super::case::spaced;
use super::{Case, Game, IllegalCase};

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
