//! A data structure's finding as text. docs/data-structures.md gives the format.

use super::kinds::Kinds;
use super::listing::{has_text, text};
use super::pair::PlainPair;
use crate::model::Operation;
use crate::store::finding_file::{self, Body};

/// What stands before the pair's name, in place of a game's.
const SUBJECT: &str = "operations on ";
const SHRUNK: &str = "op";
const ORIGINAL: &str = "original";

/// `original` is empty until shrinking has been tried.
pub(super) fn to_text(pair: &PlainPair, shrunk: &[Operation], original: &[Operation]) -> String {
    let mut lines = finding_file::head(&format!("{SUBJECT}{}", pair.name));
    for (label, run) in [(SHRUNK, shrunk), (ORIGINAL, original)] {
        for operation in run {
            lines += &format!("{label}: 0x{} {}\n", hex::encode(operation), text(pair, operation));
        }
    }
    lines
}

#[derive(Default)]
pub(super) struct SavedRuns {
    pub shrunk: Vec<Operation>,
    pub original: Vec<Operation>,
    /// What has had to be done since the enum has changed.
    pub migration: Option<&'static str>,
}

/// A finding, as one pair reads it.
pub(super) enum Saved {
    OfAGame,
    Runs(SavedRuns),
    /// The pair lacks one of the shrunk run's operations, as `cause` says.
    Changed {
        pair: String,
        cause: String,
    },
}

pub(super) fn read(kinds: &Kinds, file: &str) -> Result<Saved, String> {
    let Body { game, lines, .. } = finding_file::body(file)?;
    let Some(pair) = game.strip_prefix(SUBJECT) else { return Ok(Saved::OfAGame) };
    let mut runs = SavedRuns::default();
    for (line, number) in lines {
        let Some((label @ (SHRUNK | ORIGINAL), bytes, meant)) = parse_line(line) else {
            return Err(format!(
                "line {number}: expected `op: 0xBYTES TEXT` or `original: 0xBYTES TEXT`"
            ));
        };
        // A new variant moves the tags of the others, which leaves their arguments as they were.
        let retagged = kinds.all.iter().map(|kind| kind.with_arguments_of(&bytes));
        let mut candidates = [bytes.clone()].into_iter().chain(retagged);
        match candidates.find(|candidate| has_text(&kinds.pair, candidate, meant)) {
            Some(operation) => {
                if operation != bytes {
                    runs.migration.get_or_insert("its operations were found by their text");
                }
                if label == SHRUNK { &mut runs.shrunk } else { &mut runs.original }.push(operation);
            }
            None if label == ORIGINAL => {
                runs.migration = Some("its original run lacks some operations")
            }
            None => {
                let now = text(&kinds.pair, &bytes);
                let cause = format!("line {number} was `{meant}`, and its bytes now mean `{now}`");
                return Ok(Saved::Changed { pair: pair.to_owned(), cause });
            }
        }
    }
    Ok(Saved::Runs(runs))
}

/// The line's label, its bytes and its text.
fn parse_line(line: &str) -> Option<(&str, Operation, &str)> {
    let (label, rest) = line.split_once(':')?;
    let rest = rest.trim_start().strip_prefix("0x")?;
    let (bytes, text) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    Some((label, hex::decode(bytes).ok()?.into(), text.trim_start()))
}
