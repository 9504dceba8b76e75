//! The one way in which a text file of cases is read, be it a finding or a judge input.

use std::fs::File;
use std::io::{BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use super::files::{open, read_rest};
use super::{FileError, finding_file};
use crate::judge::Reader;
use crate::model::{Case, Finding, Game};
use crate::text::decoded;

pub(crate) enum CaseFile<G> {
    Finding(Finding<G>),
    FindingOfAnotherGame,
    JudgeInput(Box<JudgeInput<G>>),
}

/// The cases of a judge input, read as they are needed.
pub(crate) struct JudgeInput<G> {
    pub path: PathBuf,
    pub reader: Reader<'static, G>,
}

impl<G: Game> CaseFile<G> {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::read(path, open(path)?)
    }

    /// `bytes` are those of the file at `path`.
    pub fn read(path: &Path, bytes: impl Read + 'static) -> Result<Self, FileError> {
        let cannot_read = |cause| FileError::cannot("read", path, cause);
        let mut text = BufReader::new(decoded(bytes));
        let mut start = Vec::new();
        let has_header = finding_file::comes_next(&mut text, &mut start).map_err(cannot_read)?;
        let text = Cursor::new(start).chain(text);
        if !has_header && !finding_file::has_extension(path) {
            return Self::judge_input(path, text, false);
        }
        let whole = String::from_utf8_lossy(&read_rest(path, text)?).into_owned();
        match finding_file::parse(&whole).map_err(|cause| FileError::about(path, cause))? {
            Some(finding) => Ok(Self::Finding(finding)),
            None => Ok(Self::FindingOfAnotherGame),
        }
    }

    /// Takes only a judge input with standard decks, in the judge's own layout.
    #[cfg(feature = "cli")]
    pub fn open_strict(path: &Path) -> Result<Self, FileError> {
        Self::judge_input(path, open(path)?, true)
    }

    fn judge_input(
        path: &Path,
        text: impl Read + 'static,
        strict: bool,
    ) -> Result<Self, FileError> {
        if G::JUDGE_FORMAT.is_none() {
            let cause = "neither a finding nor a fuzzer's file, which has no extension";
            return Err(FileError::about(path, cause));
        }
        let reader = Reader::new(text, strict).map_err(|cause| FileError::about(path, cause))?;
        Ok(Self::JudgeInput(Box::new(JudgeInput { path: path.to_owned(), reader })))
    }
}

impl<G: Game> Iterator for JudgeInput<G> {
    type Item = Result<Case<G>, FileError>;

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
