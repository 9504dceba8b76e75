//! Reading a text file, and writing one whole or not at all.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use tempfile::NamedTempFile;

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

/// The rest of a [`decoded`](crate::text::decoded) stream.
pub(super) fn rest_as_text(mut text: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    text.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

#[cfg(feature = "cli")]
pub(crate) fn read_text(path: &Path) -> Result<String, FileError> {
    let text = File::open(path).and_then(|file| rest_as_text(crate::text::decoded(file)));
    text.map_err(|cause| FileError::cannot("read", path, cause))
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
pub(super) fn write_new(path: &Path, content: &[u8]) -> Result<(), FileError> {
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
