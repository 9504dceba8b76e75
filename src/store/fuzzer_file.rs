//! One of libFuzzer's artifacts or corpus entries. Any bytes decode, so a file is taken for one
//! only when it can be nothing else.

use std::fs;
use std::path::Path;

use super::FileError;
use super::case_file::is_finding;
use crate::generate::bytes;
use crate::judge::{layout, starts_with_numbers};
use crate::model::{InPlay, PlainCase, PlainGame, Rules};
use crate::text::decoded;

const ARTIFACT_PREFIXES: [&str; 6] =
    ["crash-", "timeout-", "oom-", "leak-", "slow-unit-", "minimized-from-"];
/// Far more than libFuzzer gives a target.
const MAX_BYTES: u64 = 16 << 20;
/// A corpus entry is named by its SHA-1.
const DIGEST_LENGTH: usize = 40;

/// What a fuzz target makes of its bytes. The last word of its name tells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FuzzTarget {
    Standard,
    Any,
    Batch,
    Parser,
    Position,
}

impl FuzzTarget {
    const ALL: [Self; 5] = [Self::Standard, Self::Any, Self::Batch, Self::Parser, Self::Position];

    fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The name of a built-in game's target, and so of the folder that its files belong in.
    pub fn name(self, game: &PlainGame) -> String {
        format!("{}_{}", layout(game).fuzz_prefix, self.word())
    }
}

pub(crate) struct FuzzerFile {
    /// cargo-fuzz names the folder after the target.
    pub folder: String,
    pub bytes: Vec<u8>,
    has_fuzzers_name: bool,
}

/// Whether libFuzzer gives files such names.
pub(super) fn has_fuzzers_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_digest = name.len() == DIGEST_LENGTH && name.chars().all(|c| c.is_ascii_hexdigit());
    is_digest || ARTIFACT_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

impl FuzzerFile {
    /// `None` for a file that should be read as text.
    pub fn read(path: &Path) -> Result<Option<Self>, FileError> {
        // A pipe could not be read a second time.
        let can_be_read_twice =
            fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= MAX_BYTES);
        if path.extension().is_some() || path == Path::new("-") || !can_be_read_twice {
            return Ok(None);
        }
        let cannot_read = |cause| FileError::cannot("read", path, cause);
        let full_path = fs::canonicalize(path).map_err(cannot_read)?;
        let folder = full_path.parent().and_then(Path::file_name).unwrap_or_default();
        let bytes = fs::read(path).map_err(cannot_read)?;
        let file = Self {
            folder: folder.to_string_lossy().into_owned(),
            bytes,
            has_fuzzers_name: has_fuzzers_name(path),
        };
        // Any folder's name may end as a target's does, so its place or the file's name must agree.
        let above = full_path.ancestors().nth(2).unwrap_or(&full_path);
        let is_in_place = above.ends_with("corpus") || above.ends_with("artifacts");
        let is_a_targets = file.target().is_some() && (is_in_place || file.has_fuzzers_name);
        let is_text = is_finding(path) || (!is_a_targets && file.is_like_judge_input());
        Ok(if is_text { None } else { Some(file) })
    }

    /// A damaged input counts too, so that it gets an error and not a pass.
    fn is_like_judge_input(&self) -> bool {
        let is_plain = |byte: &u8| byte.is_ascii_digit() || byte.is_ascii_whitespace();
        starts_with_numbers(decoded(&self.bytes[..]))
            || (!self.has_fuzzers_name && self.bytes.iter().all(is_plain))
    }

    /// Whether a command that expects text should still take the file for bytes. Its own name or its
    /// folder's must say so, since junk should get the error that a judge input would.
    #[cfg(feature = "cli")]
    pub fn is_meant_as_bytes(&self) -> bool {
        let is_named = self.has_fuzzers_name || self.target().is_some();
        is_named && self.target() != Some(FuzzTarget::Parser) && !self.is_like_judge_input()
    }

    pub fn target(&self) -> Option<FuzzTarget> {
        let word = self.folder.rsplit(['_', '-']).next()?;
        FuzzTarget::ALL.into_iter().find(|target| target.word() == word)
    }

    /// What the file's target plays; if that is not known, what each target would.
    pub fn parts(&self, game: &'static PlainGame) -> Vec<Part> {
        let targets = self.target().map_or(FuzzTarget::ALL.to_vec(), |target| vec![target]);
        targets.into_iter().map(|target| self.part(game, target)).collect()
    }

    fn part(&self, game: &'static PlainGame, target: FuzzTarget) -> Part {
        let bytes = &self.bytes;
        let among_neighbours = |case: PlainCase, mut neighbour_seeds: Vec<u64>| {
            neighbour_seeds.dedup();
            let cases = if case.is_standard() { Rules::All.apply(case) } else { vec![case] };
            Part { in_play: InPlay::Games(cases), neighbour_seeds }
        };
        match target {
            // A user's target takes no seed from the bytes.
            FuzzTarget::Standard => {
                among_neighbours(bytes::standard(game, bytes), vec![0, bytes::seed(game, bytes)])
            }
            FuzzTarget::Any => among_neighbours(bytes::any(game, bytes), vec![0]),
            FuzzTarget::Batch => InPlay::Games(bytes::batch(game, bytes)).into(),
            FuzzTarget::Parser => InPlay::Text(bytes.clone()).into(),
            FuzzTarget::Position => InPlay::Position(bytes.clone()).into(),
        }
    }
}

/// One thing that a stored file gives an engine.
#[derive(Clone)]
pub(crate) struct Part {
    pub in_play: InPlay,
    /// For a fuzzer's case, the seeds of the batches in which a target may have played it.
    pub neighbour_seeds: Vec<u64>,
}

impl From<InPlay> for Part {
    fn from(in_play: InPlay) -> Self {
        Self { in_play, neighbour_seeds: Vec::new() }
    }
}
