//! A data structure's finding as text. docs/data-structures.md gives the format.

use super::kinds::Kinds;
use super::listing::texts;
use super::pair::PlainPair;
use crate::model::Operation;
use crate::store::finding_file::{self, Body};

/// What stands before the pair's name, in place of a game's.
const SUBJECT: &str = "operations on ";
const LABELS: [&str; 2] = ["op", "original"];

/// The shrunk run and the original one, of which the second may be empty.
pub(super) fn to_text(pair: &PlainPair, runs: [&[Operation]; 2]) -> String {
    let mut text = finding_file::head(&format!("{SUBJECT}{}", pair.name));
    for (label, run) in LABELS.into_iter().zip(runs) {
        for (bytes, meaning) in run.iter().zip(texts(pair, run)) {
            text += &format!("{label}: 0x{} {meaning}\n", hex::encode(bytes));
        }
    }
    text
}

/// A finding, as one pair reads it.
pub(super) enum Reading {
    OfAGame,
    /// The runs as in [`to_text`]. `is_retagged` if the enum's variants have moved since.
    Runs {
        runs: [Vec<Operation>; 2],
        is_retagged: bool,
    },
    /// A line's bytes no longer give its operation, as `cause` says.
    Changed {
        pair: String,
        cause: String,
    },
}

pub(super) fn read(kinds: &Kinds, text: &str) -> Result<Reading, String> {
    let Body { game, lines, .. } = finding_file::body(text)?;
    let Some(pair) = game.strip_prefix(SUBJECT) else { return Ok(Reading::OfAGame) };
    let meaning = |bytes: &Operation| texts(&kinds.pair, std::slice::from_ref(bytes)).remove(0);
    let (mut runs, mut is_retagged) = ([Vec::new(), Vec::new()], false);
    for (line, number) in lines {
        let Some((run, bytes, meant)) = parse_line(line) else {
            return Err(format!(
                "line {number}: expected `op: 0xBYTES TEXT` or `original: 0xBYTES TEXT`"
            ));
        };
        // A new variant moves the tags of the others, which leaves their arguments as they were.
        let retagged = kinds.all.iter().map(|kind| kind.with_arguments_of(&bytes));
        let mut candidates = [bytes.clone()].into_iter().chain(retagged);
        let Some(operation) = candidates.find(|candidate| meaning(candidate) == meant) else {
            let cause = format!(
                "line {number} was `{meant}`, and its bytes now mean `{}`",
                meaning(&bytes)
            );
            return Ok(Reading::Changed { pair: pair.to_owned(), cause });
        };
        is_retagged |= operation != bytes;
        runs[run].push(operation);
    }
    Ok(Reading::Runs { runs, is_retagged })
}

/// The index of the line's label, its bytes and its text.
fn parse_line(line: &str) -> Option<(usize, Operation, &str)> {
    let (label, rest) = line.split_once(':')?;
    let rest = rest.trim_start().strip_prefix("0x")?;
    let (bytes, text) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    let run = LABELS.iter().position(|&known| known == label)?;
    Some((run, hex::decode(bytes).ok()?.into(), text.trim_start()))
}
