//! Labelled decks, one to a line: the form of both the hard suite and a hunt's archive.

use std::cmp::Reverse;
use std::fmt;

use rustc_hash::FxHashSet;

use super::archive::{Archive, CELL_BITS, Holder};
use super::climb::{Goal, Probe};
use crate::model::measure::{Key, bucket};
use crate::model::{Case, Game, Measures};

pub(crate) const MAX_DECKS: usize = 2000;
const LOWEST: &str = "lowest";

/// A line such as `highest | draw: 756 deals in the cycle | piles=7 cards=...`.
pub(crate) struct Entry<G> {
    /// `highest`, `lowest` or `spread`.
    pub reason: String,
    pub label: String,
    pub case: Case<G>,
}

impl<G: Game> Entry<G> {
    fn new(reason: &str, key: Key, (value, case): Holder<G>) -> Self {
        Self { reason: reason.to_owned(), label: key.describe(value), case }
    }

    /// The measure that the label names, if the case's `measures` bear the label out.
    pub fn goal(&self, measures: &Measures) -> Option<Goal> {
        let is_named = |(key, value): &&(Key, u64)| {
            self.label.ends_with(key.name.rsplit('#').next().unwrap_or_default())
                && key.describe(*value) == self.label
        };
        Some(Goal { key: measures.values.iter().find(is_named)?.0, lowest: self.reason == LOWEST })
    }

    pub fn parse(line: &str) -> Result<Self, String> {
        let [reason, label, case] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            return Err("expected a reason, a label and a case, with `|` between them".to_owned());
        };
        match case.parse::<Case<G>>().map_err(|cause| cause.to_string())? {
            case if case.is_standard() => {
                Ok(Self { reason: reason.to_owned(), label: label.to_owned(), case })
            }
            _ => Err("not a standard deck".to_owned()),
        }
    }
}

impl<G: Game> fmt::Display for Entry<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} | {} | {}", self.reason, self.label, self.case)
    }
}

/// Reads entries, passing over blank lines and `#` comments.
pub(crate) fn parse<G: Game>(text: &str) -> Result<Vec<Entry<G>>, String> {
    let lines =
        text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty() && !line.starts_with('#'));
    lines
        .map(|(line, number)| Entry::parse(line).map_err(|cause| format!("line {number}: {cause}")))
        .collect()
}

pub(crate) fn to_text<G: Game>(entries: &[Entry<G>]) -> String {
    entries.iter().map(|entry| format!("{entry}\n")).collect()
}

/// The suite that is built into the game.
pub(crate) fn embedded<G: Game>() -> Vec<Entry<G>> {
    parse(G::HARD_SUITE).unwrap_or_else(|cause| panic!("the HARD_SUITE of {}, {cause}", G::NAME))
}

/// Measures the decks afresh, so that an archive outlives any change to the measures.
pub(crate) fn restore<G: Game>(archive: &mut Archive<G>, entries: &[Entry<G>]) {
    let mut probe = Probe::new();
    for entry in entries {
        probe.measure(&entry.case).inspect(|measures| archive.offer(&entry.case, measures, None));
    }
}

/// Every deck of the archive, once.
pub(crate) fn everything<G: Game>(archive: &Archive<G>) -> Vec<Entry<G>> {
    let mut seen = FxHashSet::default();
    let columns = archive.columns();
    let records = columns.iter().flat_map(|&(key, column)| {
        [("highest", key, column.highest()), (LOWEST, key, column.lowest)]
    });
    let spread = columns.iter().flat_map(|&(key, column)| {
        column.cells.values().map(move |&holder| ("spread", key, holder))
    });
    let unseen = records.chain(spread).filter(|(.., (_, case))| seen.insert(*case));
    unseen.map(|(reason, key, holder)| Entry::new(reason, key, holder)).collect()
}

/// At most [`MAX_DECKS`]: both records of every measure, then ever finer steps between them. A
/// step that a chosen deck already falls in is passed over, so the room goes to rare values.
pub(crate) fn select<G: Game>(archive: &Archive<G>) -> Vec<Entry<G>> {
    let columns = archive.columns();
    let mut wanted = Vec::new();
    for (reason, lowest) in [("highest", false), (LOWEST, true)] {
        let record = |&(key, column): &(Key, &super::archive::Column<G>)| {
            (reason, key, u64::BITS, if lowest { column.lowest } else { column.highest() })
        };
        wanted.extend(columns.iter().map(record));
    }
    let mut spread = Vec::new();
    for &(key, column) in &columns {
        for bits in 1..=CELL_BITS {
            // Headline measures get their fine steps as early as the others get coarse ones.
            let turn = bits.saturating_sub(if key.is_headline::<G>() { 3 } else { 0 });
            let from_the_top = column.cells.values().rev().enumerate();
            spread.extend(from_the_top.map(|(rank, &holder)| {
                ((turn, rank, Reverse(bits)), ("spread", key, bits, holder))
            }));
        }
    }
    spread.sort_by_key(|&(order, _)| order);
    wanted.extend(spread.into_iter().map(|(_, want)| want));

    let (mut probe, mut covered, mut suite) = (Probe::new(), FxHashSet::default(), Vec::new());
    for (reason, key, bits, (value, case)) in wanted {
        if suite.len() < MAX_DECKS && !covered.contains(&(key, bits, bucket(value, bits))) {
            for &(key, value) in
                probe.measure(&case).into_iter().flat_map(|measures| &measures.values)
            {
                covered.extend(
                    (1..=CELL_BITS).chain([u64::BITS]).map(|bits| (key, bits, bucket(value, bits))),
                );
            }
            suite.push(Entry::new(reason, key, (value, case)));
        }
    }
    suite
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{HitOrMiss, TenTwentyThirty};
    use crate::isolate::record::play_out;
    use crate::model::Engine;

    fn check_labels<G: Game>() {
        let suite = embedded::<G>();
        assert!((1000..=MAX_DECKS).contains(&suite.len()));
        let (mut probe, mut measures) = (Probe::new(), Measures::default());
        for entry in suite {
            let (outcome, states) = play_out(&G::oracle(), &entry.case).unwrap();
            measures.take(&entry.case, &outcome, &states);
            assert!(entry.goal(&measures).is_some(), "the naive engine denies {entry}");
            assert_eq!(G::scout().play(&entry.case), outcome, "{entry}");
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
