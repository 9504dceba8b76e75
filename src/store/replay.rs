//! Finds the files to replay at a path, and turns each into blocks.

use std::fs;
use std::path::{Path, PathBuf};

use super::fuzzer_file::has_fuzzers_name;
use super::{CaseFile, FileError, FuzzerFile, files, finding_file};
use crate::model::{Block, Case, Game, Rules, Source};

/// This game's cases at or under `path`.
pub(crate) fn load<G: Game>(path: &Path) -> Result<Vec<Block<G>>, FileError> {
    let mut blocks = Vec::new();
    for file in list(path)? {
        blocks.extend(load_file(&file)?);
    }
    Ok(blocks)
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

/// One file's cases, in the groups that are played together. Another game's finding has none.
pub(crate) fn load_file<G: Game>(path: &Path) -> Result<Vec<Block<G>>, FileError> {
    let mut blocks = match FuzzerFile::read(path)? {
        Some(file) => file.blocks(),
        None => groups(path)?.into_iter().map(|cases| Block::new(Source::Saved, cases)).collect(),
    };
    blocks.retain(|block| !block.cases.is_empty());
    for block in &mut blocks {
        block.file = Some(path.to_owned());
    }
    Ok(blocks)
}

fn groups<G: Game>(text_file: &Path) -> Result<Vec<Vec<Case<G>>>, FileError> {
    Ok(match CaseFile::open(text_file)? {
        CaseFile::Finding(finding) => vec![finding.cases, finding.original],
        CaseFile::FindingOfAnotherGame => Vec::new(),
        CaseFile::JudgeInput(input) => {
            // A judge input names no rule, so it stands for each.
            let mut cases = Vec::new();
            for case in input {
                cases.extend(Rules::All.apply(case?));
            }
            cases.chunks(Block::<G>::SIZE).map(<[_]>::to_vec).collect()
        }
    })
}
