//! The cases of the file that a command was given.

use std::path::Path;
use std::vec;

use anyhow::Result;

use super::output;
use crate::model::{Case, Game, PlainCase, PlainGame};
use crate::store::{CaseFile, FileError, JudgeInput};

/// A judge input's cases, or a finding's followed by its originals. It ends after an error.
pub(super) enum Input {
    Finding(vec::IntoIter<PlainCase>),
    Judge(Box<JudgeInput>),
}

impl Input {
    /// `-` is standard input.
    pub fn open(game: &'static PlainGame, path: &Path) -> Result<Self> {
        Self::new(game, path, CaseFile::open(game, path)?)
    }

    pub fn open_strict(game: &'static PlainGame, path: &Path) -> Result<Self> {
        Self::new(game, path, CaseFile::open_strict(game, path)?)
    }

    pub fn new(game: &PlainGame, path: &Path, file: CaseFile) -> Result<Self> {
        match file {
            CaseFile::Finding(finding) => {
                Ok(Self::Finding([finding.cases, finding.original].concat().into_iter()))
            }
            CaseFile::FindingOfAnotherGame => {
                Err(FileError::about(path, format!("this finding is not of {}", game.name)).into())
            }
            CaseFile::JudgeInput(input) => {
                for note in &input.reader.notes {
                    output::say(&format!("note: {}", FileError::about(path, note)));
                }
                Ok(Self::Judge(input))
            }
        }
    }

    /// Reads up to `most` cases into `cases`, but waits for the stream only while it has none: whoever
    /// is typing or piping decks in should get their answers first.
    pub fn read_some<G: Game>(
        &mut self,
        cases: &mut Vec<Case<G>>,
        most: usize,
    ) -> Result<(), FileError> {
        match self {
            Self::Finding(rest) => cases.extend(rest.take(most).map(|case| case.typed())),
            Self::Judge(input) => {
                while cases.len() < most && (cases.is_empty() || !input.reader.is_drained()) {
                    match input.reader.next() {
                        Some(Ok(case)) => cases.push(case.typed()),
                        Some(Err(cause)) => return Err(FileError::about(&input.path, cause)),
                        None => break,
                    }
                    input.reader.read_plain_cases(cases, most);
                }
            }
        }
        Ok(())
    }

    /// Says what is suspect about an input that was read to its end.
    pub fn close(self, path: &Path) {
        if let Self::Judge(input) = self
            && let Some(note) = input.reader.closing_note()
        {
            output::say(&format!("note: {}", FileError::about(path, note)));
        }
    }
}

impl Iterator for Input {
    type Item = Result<PlainCase, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Finding(cases) => cases.next().map(Ok),
            Self::Judge(input) => input.next(),
        }
    }
}
