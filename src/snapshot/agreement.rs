//! Reads the `!` lines of a text back, to say who disagrees and where.

use std::collections::{BTreeMap, BTreeSet};

use super::lines::{DeckLine, Mark, Remark};
use crate::text::counted;

/// Fails a test while the text of [`games`](super::games) has any line with a `!`. Call it after
/// `insta::assert_snapshot!`, so that accepting a wrong engine's snapshot does not make the test pass.
///
/// # Panics
/// With the engines that disagree, and the first wrong move of the shortest game. A text with no
/// deck's line has checked nothing, and fails too.
#[track_caller]
pub fn assert_agreed(text: &str) {
    if let Some(words) = disagreement(text) {
        panic!("{words}");
    }
    assert!(
        text.lines().any(|line| DeckLine::parse(line).is_some()),
        "the text has no deck, so nothing was checked"
    );
}

/// The `!` lines of one text.
pub(super) struct Marks {
    /// How many decks each engine gets wrong.
    pub decks_by_engine: BTreeMap<String, u64>,
    /// Labelled lines on the shortest game that is explained.
    pub shortest: Vec<(&'static str, String)>,
}

impl Marks {
    pub fn of(text: &str) -> Option<Self> {
        let marks: Vec<_> = text.lines().filter_map(Mark::parse).collect();
        let decks: BTreeMap<_, _> =
            text.lines().filter_map(DeckLine::parse).map(|line| (line.key, line.played)).collect();
        let mut decks_by_engine = BTreeMap::new();
        for (engine, _) in BTreeSet::from_iter(marks.iter().map(|mark| (&mark.engine, &mark.key))) {
            *decks_by_engine.entry(engine.clone()).or_default() += 1;
        }
        let rank = |mark: &&Mark| {
            (matches!(mark.remark, Remark::Played(_)), decks.get(&mark.key).map(|deck| deck.moves))
        };
        let Mark { key, engine, .. } = marks.iter().min_by_key(rank)?;
        let mut shortest = vec![("shortest game", key.clone())];
        shortest.extend(decks.get(key).map(|deck| ("naive's answer", deck.answer.clone())));
        for mark in marks.iter().filter(|mark| mark.key == *key && mark.engine == *engine) {
            shortest.push(match mark.remark.clone() {
                Remark::Played(played) => ("its answer", played.answer),
                Remark::OraclesMove(line) => ("naive's move", line),
                Remark::OwnMove(line) => ("its move", line),
                Remark::NoMove(cause) => ("moves", cause),
                Remark::Deck(case) => ("deck", case),
                Remark::Rule(words) => ("rule", words),
                Remark::Trace(command) => ("trace", command),
            });
        }
        Some(Self { decks_by_engine, shortest })
    }
}

/// A few lines for the head of a failing test's output, if any engine disagrees.
pub(super) fn disagreement(text: &str) -> Option<String> {
    let Marks { decks_by_engine, shortest } = Marks::of(text)?;
    let mut lines = Vec::new();
    for (engine, decks) in decks_by_engine {
        lines.push(format!("{engine} disagrees with naive on {}", counted(decks, "deck")));
    }
    lines.extend(
        shortest.iter().map(|(label, text)| format!("  {:15} {text}", format!("{label}:"))),
    );
    lines.push(
        "Accepting the snapshot cannot mend this. `twindeck snapshots` gives the whole diff."
            .to_owned(),
    );
    Some(lines.join("\n"))
}
