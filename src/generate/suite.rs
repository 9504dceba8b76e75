//! Labelled decks, one to a line: the form of both the hard suite and a hunt's archive.

use std::fmt;

use super::climb::Goal;
use crate::model::measure::Key;
use crate::model::{Case, Game, Measures, PlainCase, PlainGame, typed};

/// The reasons for keeping a deck: it holds a measure's record, or a value between the records.
pub(super) const HIGHEST: &str = "highest";
pub(super) const LOWEST: &str = "lowest";
pub(super) const SPREAD: &str = "spread";

/// A line such as `highest | draw: 756 deals in the cycle | piles=7 cards=...`.
#[derive(Clone)]
pub(crate) struct Entry {
    /// One of the reasons above, in a suite that a hunt wrote.
    pub reason: String,
    pub label: String,
    pub case: PlainCase,
}

impl Entry {
    pub(super) fn new(reason: &str, key: Key, value: u64, case: PlainCase) -> Self {
        Self { reason: reason.to_owned(), label: key.describe(value), case }
    }

    /// The measure that the label names, if the case's `measures` bear the label out.
    pub fn goal(&self, measures: &Measures) -> Option<Goal> {
        for &(key, value) in &measures.values {
            // The first test is only to save spelling out a hundred labels.
            let ending = key.name.rsplit('#').next().unwrap_or_default();
            if self.label.ends_with(ending) && key.describe(value) == self.label {
                return Some(Goal { key, lowest: self.reason == LOWEST });
            }
        }
        None
    }

    fn parse(game: &'static PlainGame, line: &str) -> Result<Self, String> {
        let [reason, label, case] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            return Err("expected a reason, a label and a case, with `|` between them".to_owned());
        };
        let case = game.parse(case).map_err(|cause| cause.to_string())?;
        if !case.is_standard() {
            return Err("not a standard deck".to_owned());
        }
        Ok(Self { reason: reason.to_owned(), label: label.to_owned(), case })
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} | {} | {}", self.reason, self.label, self.case)
    }
}

/// Reads entries, passing over blank lines and `#` comments.
pub(crate) fn parse(game: &'static PlainGame, text: &str) -> Result<Vec<Entry>, String> {
    let mut entries = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        if !line.trim().is_empty() && !line.starts_with('#') {
            entries
                .push(Entry::parse(game, line).map_err(|cause| format!("line {number}: {cause}"))?);
        }
    }
    Ok(entries)
}

pub(crate) fn to_text(entries: &[Entry]) -> String {
    entries.iter().map(|entry| format!("{entry}\n")).collect()
}

/// The suite that is built into the game.
pub(crate) fn embedded(game: &'static PlainGame) -> Vec<Entry> {
    parse(game, game.hard_suite)
        .unwrap_or_else(|cause| panic!("the HARD_SUITE of {}, {cause}", game.name))
}

/// The cases of [`Game::HARD_SUITE`]: rare games, in an order in which any first few are varied.
///
/// # Panics
/// If the game's `HARD_SUITE` is not as [`hunt`](crate::hunt) writes it.
pub fn hard_suite<G: Game>() -> Vec<Case<G>> {
    typed(&cases(PlainGame::of::<G>()))
}

pub(crate) fn cases(game: &'static PlainGame) -> Vec<PlainCase> {
    embedded(game).into_iter().map(|entry| entry.case).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::play_out;
    use crate::games::{HitOrMiss, TenTwentyThirty};
    use crate::generate::climb::Probe;

    fn check_labels<G: Game>() {
        let game = PlainGame::of::<G>();
        let suite = embedded(game);
        assert!((1000..=crate::generate::select::MAX_DECKS).contains(&suite.len()));
        let (mut probe, mut measures) = (Probe::new(game), Measures::default());
        for entry in suite {
            let (outcome, states) = play_out(&entry.case).unwrap();
            (game.measure)(&entry.case, &outcome, &states, &mut measures);
            assert!(entry.goal(&measures).is_some(), "the naive engine denies {entry}");
            assert!((game.scout)().play(&entry.case) == outcome, "{entry}");
            assert_eq!(probe.measure(&entry.case), Some(&measures), "{entry}");
            let wrong = Entry { label: entry.label.replacen(": ", ": 1", 1), ..entry };
            assert!(wrong.goal(&measures).is_none(), "{wrong}");
        }
    }

    #[test]
    fn the_naive_engine_bears_out_every_label_and_answer() {
        check_labels::<TenTwentyThirty>();
        check_labels::<HitOrMiss>();
    }
}
