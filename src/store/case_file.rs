//! The one way in which a text file of cases is read, be it a finding or a judge input.

use std::fs::File;
use std::io::{BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use super::files::{open, read_rest};
use super::{FileError, finding_file};
use crate::judge::Reader;
use crate::model::{Finding, PlainCase, PlainGame};
use crate::text::decoded;

pub(crate) enum CaseFile {
    Finding(Finding),
    FindingOfAnotherGame,
    JudgeInput(Box<JudgeInput>),
}

/// The cases of a judge input, read as they are needed.
pub(crate) struct JudgeInput {
    pub path: PathBuf,
    pub reader: Reader<'static>,
}

impl CaseFile {
    /// `-` is standard input.
    pub fn open(game: &'static PlainGame, path: &Path) -> Result<Self, FileError> {
        Self::read(game, path, open(path)?)
    }

    /// `bytes` are those of the file at `path`.
    pub fn read(
        game: &'static PlainGame,
        path: &Path,
        bytes: impl Read + 'static,
    ) -> Result<Self, FileError> {
        let cannot_read = |cause| FileError::cannot("read", path, cause);
        let mut text = BufReader::new(decoded(bytes));
        let mut start = Vec::new();
        let has_header = finding_file::comes_next(&mut text, &mut start).map_err(cannot_read)?;
        let text = Cursor::new(start).chain(text);
        if !has_header && !finding_file::has_extension(path) {
            return Self::judge_input(game, path, text, false);
        }
        let whole = String::from_utf8_lossy(&read_rest(path, text)?).into_owned();
        match finding_file::parse(game, &whole).map_err(|cause| FileError::about(path, cause))? {
            Some(finding) => Ok(Self::Finding(finding)),
            None => Ok(Self::FindingOfAnotherGame),
        }
    }

    /// Takes only a judge input with standard decks, in the judge's own layout.
    #[cfg(feature = "cli")]
    pub fn open_strict(game: &'static PlainGame, path: &Path) -> Result<Self, FileError> {
        Self::judge_input(game, path, open(path)?, true)
    }

    fn judge_input(
        game: &'static PlainGame,
        path: &Path,
        text: impl Read + 'static,
        strict: bool,
    ) -> Result<Self, FileError> {
        if game.judge_layout.is_none() {
            let cause = "neither a finding nor a fuzzer's file, which has no extension";
            return Err(FileError::about(path, cause));
        }
        let reader =
            Reader::new(game, text, strict).map_err(|cause| FileError::about(path, cause))?;
        Ok(Self::JudgeInput(Box::new(JudgeInput { path: path.to_owned(), reader })))
    }
}

impl Iterator for JudgeInput {
    type Item = Result<PlainCase, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        let case = self.reader.next()?;
        Some(case.map_err(|cause| FileError::about(&self.path, cause)))
    }
}

/// Whether the file is meant as a finding, be it sound or not.
pub(crate) fn is_finding(path: &Path) -> bool {
    let Ok(file) = File::open(path) else { return false };
    let mut text = BufReader::new(decoded(file));
    finding_file::has_extension(path)
        || finding_file::comes_next(&mut text, &mut Vec::new()).unwrap_or(false)
}
