//! Decides what a stored file is, and what it gives an engine. Every way in replays through this.

use std::fs;
use std::path::{Path, PathBuf};

use super::case_file::is_finding;
use super::fuzzer_file::{FuzzerFile, has_fuzzers_name};
use super::{CaseFile, FileError, Part, files, finding_file};
use crate::model::{Block, Finding, InPlay, PlainCase, PlainGame, Rules};

/// What one thread plays of one file, in order.
#[derive(Clone)]
pub(crate) struct Saved {
    pub file: PathBuf,
    /// Games that the engine plays first, unchecked.
    pub earlier: Vec<PlainCase>,
    pub parts: Vec<Part>,
    /// Whether a fault that it shows is to be shrunk, as a new one is.
    pub is_unshrunk: bool,
}

/// All that is of this game at or under `path`.
pub(crate) fn load(game: &'static PlainGame, path: &Path) -> Result<Vec<Saved>, FileError> {
    let mut saved = Vec::new();
    for file in list(path)? {
        saved.extend(load_file(game, &file)?);
    }
    Ok(saved)
}

/// The file at `path`; or the findings and a fuzzer's files under it, in order.
pub(crate) fn list(path: &Path) -> Result<Vec<PathBuf>, FileError> {
    let cannot_read = |cause| FileError::cannot("read", path, cause);
    if !fs::metadata(path).map_err(cannot_read)?.is_dir() {
        // A finding's judge files stand for it.
        let finding = path.with_extension(finding_file::EXTENSION);
        let has_finding = path.extension().is_some() && finding.is_file();
        return Ok(vec![if has_finding { finding } else { path.to_owned() }]);
    }
    let mut files = files::under(path)?;
    files.retain(|path| finding_file::has_extension(path) || has_fuzzers_name(path));
    Ok(files)
}

/// Whether there is a finding of any game at or under `path`.
pub(crate) fn has_findings(path: &Path) -> Result<bool, FileError> {
    Ok(list(path)?.iter().any(|file| is_finding(file)))
}

/// Another game's finding gives nothing.
pub(crate) fn load_file(game: &'static PlainGame, path: &Path) -> Result<Vec<Saved>, FileError> {
    let saved =
        |parts| Saved { file: path.to_owned(), earlier: Vec::new(), parts, is_unshrunk: false };
    if let Some(file) = FuzzerFile::read(path)? {
        return Ok(vec![saved(file.parts(game))]);
    }
    match CaseFile::open(game, path)? {
        CaseFile::Finding(Finding { earlier, cases, original }) => {
            let is_unshrunk = earlier.is_empty() && original.is_empty();
            let lists = [cases, original].into_iter().filter(|cases| !cases.is_empty());
            let parts = lists.map(|cases| InPlay::Games(cases).into()).collect();
            Ok(vec![Saved { earlier, is_unshrunk, ..saved(parts) }])
        }
        CaseFile::FindingOfAnotherGame => Ok(Vec::new()),
        CaseFile::JudgeInput(input) => {
            // A judge input names no rule, so it stands for each.
            let mut cases = Vec::new();
            for case in input {
                cases.extend(Rules::All.apply(case?));
            }
            Ok(cases
                .chunks(Block::SIZE)
                .map(|cases| saved(vec![InPlay::games(cases).into()]))
                .collect())
        }
    }
}
