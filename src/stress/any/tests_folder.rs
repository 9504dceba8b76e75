//! Reads tests from files: `NAME.in`, with Kattis's `NAME.ans` or oj's `NAME.out` beside it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sha1_smol::Sha1;

use crate::model::Shard;
use crate::store::files;
use crate::stress::test_text::as_a_judge_stores;
use crate::text::shell_path;

/// Judges' largest tests are some tens of mebibytes.
pub(super) const MAX_BYTES: u64 = 256 << 20;
const ANSWER_EXTENSIONS: [&str; 4] = ["ans", "ANS", "out", "OUT"];
/// A Kattis package keeps files that are meant to be refused in folders whose names start so.
const INVALID_FOLDERS: [&str; 3] = ["invalid_input", "invalid_answer", "invalid_output"];
/// Each folder of findings has a file of this name, which says what problem they belong to.
pub(super) const PROBLEM_FILE: &str = "problem";

#[derive(Clone)]
pub(super) struct TestFile {
    pub path: PathBuf,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
}

/// One shard's share of `--tests` or `--input`.
#[derive(Default)]
pub(crate) struct GivenTests {
    /// It may be a pipe, which cannot be read again.
    pub(super) input: Option<TestFile>,
    pub(super) in_the_folder: Vec<PathBuf>,
    /// The inputs in Kattis's folders of invalid files.
    pub(super) left_out: Vec<PathBuf>,
    /// Of the tests of all the shards, so that `merge` can tell them from others.
    pub(super) digest: String,
}

impl GivenTests {
    pub fn read(input: Option<&Path>, folder: Option<&Path>, shard: Shard) -> Result<Self> {
        let (mut paths, mut given) = (Vec::from_iter(input.map(Path::to_owned)), Self::default());
        if let Some(folder) = folder {
            (paths, given.left_out) = list(folder)?;
            ensure!(!paths.is_empty(), "{} holds no file named NAME.in", shell_path(folder));
        }
        let mut digest = Sha1::new();
        for (path, number) in paths.into_iter().zip(0..) {
            let file = TestFile::read(path)?;
            for text in [&file.input, file.answer.as_ref().unwrap_or(&Vec::new())] {
                digest.update(&Sha1::from(text).digest().bytes());
            }
            match folder {
                _ if number % shard.count != shard.pick(0) => {}
                Some(_) => given.in_the_folder.push(file.path),
                None => given.input = Some(file),
            }
        }
        Ok(Self { digest: digest.digest().to_string(), ..given })
    }
}

/// The inputs in a folder and those below it, in the order of their paths; and those that are left out.
pub(super) fn list(folder: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let mut paths = files::under(folder)?;
    paths.retain(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("in")));
    Ok(paths.into_iter().partition(|path| {
        let mut folders =
            path.strip_prefix(folder).ok().and_then(Path::parent).into_iter().flatten();
        !folders.any(|name| INVALID_FOLDERS.iter().any(|it| name.to_string_lossy().starts_with(it)))
    }))
}

impl TestFile {
    pub fn read(path: PathBuf) -> Result<Self> {
        let read = |path: &Path| {
            let size = path.metadata().map_or(0, |file| file.len());
            ensure_within_the_limit(size).context(path.display().to_string())?;
            as_test(&files::read(path)?).context(path.display().to_string())
        };
        let mut answers = ANSWER_EXTENSIONS.iter().map(|extension| path.with_extension(extension));
        let answer = answers.find(|answer| answer.is_file() && *answer != path);
        Ok(Self { input: read(&path)?, answer: answer.as_deref().map(read).transpose()?, path })
    }

    /// Whether it is a saved finding, whose answer is a reference's and not a judge's.
    pub fn is_answered_by_the_reference(&self) -> bool {
        self.path.with_file_name(PROBLEM_FILE).is_file()
    }
}

/// Helpers' output is made so too, so that a saved finding is read back as it was run.
pub(super) fn as_test(bytes: &[u8]) -> Result<Vec<u8>> {
    let text = as_a_judge_stores(bytes)?;
    ensure_within_the_limit(text.len() as u64)?;
    ensure!(!text.contains(&0), "it is not text, or is UTF-16 with no byte-order mark");
    Ok(text)
}

fn ensure_within_the_limit(bytes: u64) -> Result<()> {
    ensure!(bytes <= MAX_BYTES, "it is over the limit of {} MiB", MAX_BYTES >> 20);
    Ok(())
}
