//! Finds and loads what earlier runs saved: findings, and libFuzzer's artifacts and corpora.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::finding::{EXTENSION, Finding, HEADER};
use crate::fuzz;
use crate::generate::stream::{Block, SAVED};
use crate::model::Game;

const MAX_FILE_BYTES: u64 = 16 << 20;
const ARTIFACT_PREFIXES: [&str; 6] =
    ["crash-", "timeout-", "oom-", "leak-", "slow-unit-", "minimized-from-"];

/// A saved file's content.
pub(crate) enum Saved {
    Finding(String),
    /// The fuzz target's name, as far as the folder tells it, and the bytes.
    Artifact(String, Vec<u8>),
}

/// The findings and fuzzer files at or under `path`, in order.
pub(crate) fn list(path: &Path) -> Result<Vec<PathBuf>, String> {
    let explain = |error: io::Error| format!("cannot read {}: {error}", path.display());
    if !fs::metadata(path).map_err(explain)?.is_dir() {
        // A finding's judge files stand for it.
        let sibling = path.with_extension(EXTENSION);
        return Ok(vec![if path.extension().is_some() && sibling.is_file() {
            sibling
        } else {
            path.to_owned()
        }]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path).map_err(explain)? {
        let entry = entry.map_err(explain)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_corpus_entry = name.len() == 40 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        if entry.file_type().map_err(explain)?.is_dir() {
            files.extend(list(&entry.path())?);
        } else if is_finding(&entry.path())
            || is_corpus_entry
            || ARTIFACT_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

/// Text in UTF-8, or in UTF-16 with a byte-order mark, as PowerShell's `>` writes it.
pub(crate) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

fn is_finding(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == EXTENSION)
}

impl Saved {
    pub fn read(path: &Path) -> Result<Self, String> {
        let mut bytes = Vec::new();
        let read = fs::File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
        read.map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        let text = decode(&bytes);
        if bytes.len() as u64 > MAX_FILE_BYTES {
            Err(format!(
                "{}: larger than 16 MiB, so neither a finding nor a fuzzer's file",
                path.display()
            ))
        } else if is_finding(path) || text.trim_start().starts_with(HEADER) {
            Ok(Self::Finding(text))
        } else if path.extension().is_some() {
            Err(format!(
                "{}: neither a finding nor a fuzzer's file, which has no extension",
                path.display()
            ))
        } else {
            let folder = fs::canonicalize(path)
                .ok()
                .and_then(|path| Some(path.parent()?.file_name()?.to_owned()));
            Ok(Self::Artifact(folder.unwrap_or_default().to_string_lossy().into_owned(), bytes))
        }
    }

    /// The groups of cases that the file holds for this game.
    pub fn blocks<G: Game>(&self, path: &Path) -> Result<Vec<Block<G>>, String> {
        let groups = match self {
            Self::Finding(text) => {
                let finding =
                    Finding::parse(text).map_err(|cause| format!("{}: {cause}", path.display()))?;
                finding.map_or(Vec::new(), |finding| vec![finding.cases, finding.original])
            }
            Self::Artifact(target, bytes) => fuzz::readings(target, bytes),
        };
        let block = |cases| Block { source: SAVED, cases, saved_as: Some(path.to_owned()) };
        Ok(groups.into_iter().filter(|cases| !cases.is_empty()).map(block).collect())
    }
}

/// This game's cases at or under `path`.
pub(crate) fn load<G: Game>(path: &Path) -> Result<Vec<Block<G>>, String> {
    let mut blocks = Vec::new();
    for file in list(path)? {
        blocks.extend(Saved::read(&file)?.blocks(&file)?);
    }
    Ok(blocks)
}

/// This game's findings in a findings folder, which need not exist.
pub(crate) fn load_findings<G: Game>(out: &Path) -> Result<Vec<Block<G>>, String> {
    let folder = out.join(G::NAME);
    if folder.is_dir() { load(&folder) } else { Ok(Vec::new()) }
}
