//! Listing files, reading one, and writing one whole or not at all.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use walkdir::{DirEntry, WalkDir};

/// A pipe or a device may never end, and is refused once it has given this much.
const MAX_STREAM_BYTES: u64 = 256 << 20;

/// What is wrong with a file, starting with its name.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct FileError(String);

impl FileError {
    /// Something is wrong with what the file holds.
    pub fn about(path: &Path, cause: impl Display) -> Self {
        if path == Path::new("-") {
            return Self(format!("standard input: {cause}"));
        }
        Self(format!("{}: {cause}", path.display()))
    }

    /// The system refused an `action`, such as `"read"`.
    pub fn cannot(action: &str, path: &Path, cause: io::Error) -> Self {
        Self(format!("cannot {action} {}: {cause}", path.display()))
    }
}

/// The files in a folder and those below it, in order. Hidden ones are passed over, such as the
/// `._NAME` that macOS leaves beside each file that it copies.
pub(crate) fn under(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let is_hidden = |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry)) {
        let entry = entry.map_err(|cause| FileError::cannot("read", folder, cause.into()))?;
        if !entry.file_type().is_dir() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// `-` is standard input.
pub(super) fn open(path: &Path) -> Result<Box<dyn Read>, FileError> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).map_err(|cause| FileError::cannot("read", path, cause))?))
}

/// The rest of a `stream` that comes from `path`.
pub(super) fn read_rest(path: &Path, stream: impl Read) -> Result<Vec<u8>, FileError> {
    let mut stream = stream.take(if path.is_file() { u64::MAX } else { MAX_STREAM_BYTES });
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).map_err(|cause| FileError::cannot("read", path, cause))?;
    if stream.limit() == 0 {
        let cause = format!("it has not ended after {} MiB", MAX_STREAM_BYTES >> 20);
        return Err(FileError::about(path, cause));
    }
    Ok(bytes)
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    read_rest(path, open(path)?)
}

pub(crate) fn read_text(path: &Path) -> Result<String, FileError> {
    let bytes = read_rest(path, crate::text::decoded(open(path)?))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Writes a file in place of any that is there.
#[cfg(feature = "cli")]
pub(crate) fn replace(path: &Path, content: &[u8]) -> Result<(), FileError> {
    let cannot_write = |cause| FileError::cannot("write", path, cause);
    let staged = stage(path, content).map_err(cannot_write)?;
    staged.persist(path).map_err(|refusal| cannot_write(refusal.error))?;
    Ok(())
}

/// Writes a file, unless it is there already.
pub(crate) fn write_new(path: &Path, content: &[u8]) -> Result<(), FileError> {
    if path.is_file() {
        return Ok(());
    }
    let cannot_write = |cause| FileError::cannot("write", path, cause);
    match stage(path, content).map_err(cannot_write)?.persist_noclobber(path) {
        // Another run may have saved the same finding meanwhile.
        Err(refusal) if !path.is_file() => Err(cannot_write(refusal.error)),
        _ => Ok(()),
    }
}

/// A temporary file beside `path` with the content, ready to be renamed into place.
fn stage(path: &Path, content: &[u8]) -> io::Result<NamedTempFile> {
    let folder = match path.parent() {
        Some(folder) if folder != Path::new("") => folder,
        _ => Path::new("."),
    };
    fs::create_dir_all(folder)?;
    // Opened in the usual way, so that it gets the usual permissions and not a temporary file's.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(content)?;
    file.as_file().sync_all()?;
    Ok(file)
}
