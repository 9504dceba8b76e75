//! Reads tests from files: `NAME.in`, with Kattis's `NAME.ans` or oj's `NAME.out` beside it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sha1_smol::Sha1;

use crate::model::{Shard, Source};
use crate::store::files;
use crate::stress::test_text::as_a_judge_stores;
use crate::text::shell_path;

/// Judges' largest tests are some tens of mebibytes.
pub(super) const MAX_BYTES: u64 = 256 << 20;
const ANSWER_EXTENSIONS: [&str; 4] = ["ans", "ANS", "out", "OUT"];
/// A Kattis package keeps inputs that are meant to be refused in folders whose names start so.
const INVALID_FOLDER: &str = "invalid_";
/// Each folder of findings has a file of this name, which says what problem they belong to.
pub(super) const PROBLEM_FILE: &str = "problem";

pub(super) struct TestFile {
    pub path: PathBuf,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
}

/// One shard's share of `--tests` or `--input`.
pub(crate) struct GivenTests {
    pub(super) source: Source,
    pub(super) files: Vec<TestFile>,
    /// Of the tests of all the shards, so that `merge` can tell them from others.
    pub(super) digest: String,
}

impl GivenTests {
    pub fn read(input: Option<&Path>, folder: Option<&Path>, shard: Shard) -> Result<Self> {
        let (mut paths, mut source) = (Vec::from_iter(input.map(Path::to_owned)), Source::Input);
        if let Some(folder) = folder {
            (paths, source) = (list(folder)?, Source::Tests);
            ensure!(!paths.is_empty(), "{} holds no file named NAME.in", shell_path(folder));
        }
        let (mut files, mut digest) = (Vec::new(), Sha1::new());
        for (path, number) in paths.into_iter().zip(0..) {
            let file = TestFile::read(path)?;
            for text in [&file.input, file.answer.as_ref().unwrap_or(&Vec::new())] {
                digest.update(&Sha1::from(text).digest().bytes());
            }
            if number % shard.count == shard.pick(0) {
                files.push(file);
            }
        }
        Ok(Self { source, files, digest: digest.digest().to_string() })
    }
}

/// The inputs in a folder and those below it, in the order of their paths.
pub(super) fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = files::under(folder)?;
    paths.retain(|path| {
        let mut folders =
            path.strip_prefix(folder).ok().and_then(Path::parent).into_iter().flatten();
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("in"))
            && !folders.any(|name| name.to_string_lossy().starts_with(INVALID_FOLDER))
    });
    Ok(paths)
}

impl TestFile {
    pub fn read(path: PathBuf) -> Result<Self> {
        let read = |path: &Path| as_test(&files::read(path)?).context(path.display().to_string());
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
    ensure!(text.len() as u64 <= MAX_BYTES, "it is over the limit of {} MiB", MAX_BYTES >> 20);
    ensure!(!text.contains(&0), "it is not text, or is UTF-16 with no byte-order mark");
    Ok(text)
}
