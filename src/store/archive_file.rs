//! A hunt's archive on disk. docs/rare-games.md gives the format.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::FileError;
use super::files::{read_text, replace};
use crate::generate::archive::Archive;
use crate::generate::suite::{self, Entry};
use crate::model::{PlainGame, Shard};

const HEADER: &str = "# twindeck archive 1, generations ";

/// Locked while it is open, since two hunts saving to one file would lose each other's finds.
pub(crate) struct ArchiveFile {
    pub path: PathBuf,
    game: &'static PlainGame,
    _lock: File,
}

/// What an archive's file holds.
pub(crate) struct Stored {
    pub generations: u64,
    pub entries: Vec<Entry>,
}

impl ArchiveFile {
    pub fn open(
        game: &'static PlainGame,
        folder: &Path,
        shard: Option<Shard>,
    ) -> Result<Self, FileError> {
        let name = match shard {
            Some(Shard { index, count }) => format!("{}.{index}-of-{count}", game.name),
            None => game.name.to_owned(),
        };
        let path = folder.join(format!("{name}.archive"));
        let cannot_write = |cause| FileError::cannot("write in", folder, cause);
        fs::create_dir_all(folder).map_err(cannot_write)?;
        let lock = File::create(folder.join(format!(".{name}.lock"))).map_err(cannot_write)?;
        // Some network file systems have no locks; that is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(FileError::about(&path, "another hunt is using it"));
        }
        Ok(Self { path, game, _lock: lock })
    }

    /// No decks and no generations if there is no file yet.
    pub fn load(&self) -> Result<Stored, FileError> {
        if let Ok(false) = self.path.try_exists() {
            return Ok(Stored { generations: 0, entries: Vec::new() });
        }
        let text = read_text(&self.path)?;
        let count = text.lines().next().and_then(|line| line.strip_prefix(HEADER));
        let Some(Ok(generations)) = count.map(|count| count.trim().parse::<u32>()) else {
            return Err(FileError::about(&self.path, format!("line 1: expected `{HEADER}N`")));
        };
        let entries =
            suite::parse(self.game, &text).map_err(|cause| FileError::about(&self.path, cause))?;
        Ok(Stored { generations: generations.into(), entries })
    }

    pub fn save(&self, archive: &Archive, generations: u64) -> Result<(), FileError> {
        let text = format!("{HEADER}{generations}\n{}", suite::to_text(&archive.entries()));
        replace(&self.path, text.as_bytes())
    }
}
