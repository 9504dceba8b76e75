//! Reads tests from files: `NAME.in`, with Kattis's `NAME.ans` or oj's `NAME.out` beside it.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use super::{Helpers, MOST_BYTES};
use crate::program::problem::Test;
use crate::store::FileError;
use crate::text::decoded;

const ANSWER_EXTENSIONS: [&str; 4] = ["ans", "ANS", "out", "OUT"];
/// A Kattis package keeps inputs that are meant to be refused in folders whose names start so.
const INVALID_FOLDER: &str = "invalid_";

/// The inputs in a folder and those below it, in the order of their paths.
pub(crate) fn list(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let cannot_read = |cause| FileError::cannot("read", folder, cause);
    let mut inputs = Vec::new();
    for entry in fs::read_dir(folder).map_err(cannot_read)? {
        let entry = entry.map_err(cannot_read)?;
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        // macOS leaves a `._NAME.in` beside each file that it copies.
        if name.starts_with('.') {
            continue;
        } else if path.is_dir() && !name.starts_with(INVALID_FOLDER) {
            inputs.extend(list(&path)?);
        } else if name.to_lowercase().ends_with(".in") {
            inputs.push(path);
        }
    }
    inputs.sort();
    Ok(inputs)
}

/// With no answer beside the input, the reference gives one.
pub(crate) fn load(path: &Path, helpers: &Helpers) -> Result<Test> {
    let (input, origin) = (read(path)?, path.display().to_string());
    let mut answers = ANSWER_EXTENSIONS.iter().map(|extension| path.with_extension(extension));
    match answers.find(|answer| answer.is_file() && answer != path) {
        Some(answer) => Ok(Test { input, answer: read(&answer)?, cases: 1, origin }),
        None => helpers.answered(input, origin),
    }
}

/// A helper may have changed in a header or an import, which no key shows. So a saved input is
/// validated and answered afresh, and gives `None` if it is no longer legal.
pub(crate) fn load_saved(path: &Path, helpers: &Helpers) -> Result<Option<Test>> {
    let (input, origin) = (read(path)?, path.display().to_string());
    if helpers.validate(&input, &origin).is_err() {
        return Ok(None);
    }
    helpers.answered(input, origin).map(Some)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let file = if path == Path::new("-") { Path::new("/dev/stdin") } else { path };
    let file = File::open(file).map_err(|cause| FileError::cannot("read", path, cause))?;
    as_a_judge_stores(file).with_context(|| path.display().to_string())
}

/// With no byte-order mark, and a line feed after every line. Helpers' output is made so too, so
/// that a saved finding is read back as it was run.
pub(super) fn as_a_judge_stores(text: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    decoded(text).take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MOST_BYTES, "it is over the limit of {} MiB", MOST_BYTES >> 20);
    ensure!(!bytes.contains(&0), "it is not text, or is UTF-16 with no byte-order mark");
    let mut text = bytes.replace("\r\n", "\n").replace("\r", "\n");
    if text.last().is_some_and(|&last| last != b'\n') {
        text.push(b'\n');
    }
    Ok(text)
}
