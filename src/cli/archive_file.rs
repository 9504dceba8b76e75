//! A hunt's archive on disk. docs/rare-games.md gives the format.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use crate::generate::archive::Archive;
use crate::generate::suite;
use crate::model::Game;
use crate::report::Shard;
use crate::store::finding::stage;
use crate::store::saved;

const HEADER: &str = "# twindeck archive 1, generations ";

/// Locked while it is open, since two hunts saving to one file would lose each other's finds.
pub(super) struct ArchiveFile {
    pub path: PathBuf,
    _lock: File,
}

impl ArchiveFile {
    pub fn open<G: Game>(out: &Path, shard: Option<Shard>) -> Result<Self> {
        let name = shard.map_or(G::NAME.to_owned(), |Shard { index, count }| {
            format!("{}.{index}-of-{count}", G::NAME)
        });
        let path = out.join(format!("{name}.archive"));
        let lock =
            fs::create_dir_all(out).and_then(|()| File::create(out.join(format!(".{name}.lock"))));
        let lock = lock.with_context(|| format!("cannot write in {}", out.display()))?;
        // Some network file systems have no locks; that is no reason to refuse.
        ensure!(
            !matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)),
            "another hunt is using {}",
            path.display()
        );
        Ok(Self { path, _lock: lock })
    }

    /// Adds the file's decks to `archive`, and gives its count of generations; 0 if there is no file.
    pub fn load<G: Game>(&self, archive: &mut Archive<G>) -> Result<u64> {
        let name = self.path.display();
        let text = match fs::read(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(0),
            bytes => saved::decode(&bytes.with_context(|| format!("cannot read {name}"))?),
        };
        let generations = text
            .lines()
            .next()
            .and_then(|line| line.strip_prefix(HEADER)?.trim().parse::<u32>().ok());
        let generations =
            generations.with_context(|| format!("{name}: line 1: expected `{HEADER}N`"))?;
        suite::restore(archive, &suite::parse(&text).map_err(|cause| anyhow!("{name}: {cause}"))?);
        Ok(generations.into())
    }

    pub fn save<G: Game>(&self, archive: &Archive<G>, generations: u64) -> Result<()> {
        replace(
            &self.path,
            &format!("{HEADER}{generations}\n{}", suite::to_text(&suite::everything(archive))),
        )
    }
}

/// Writes a file whole or not at all.
pub(super) fn replace(path: &Path, text: &str) -> Result<()> {
    let written = stage(path, text.as_bytes()).and_then(|file| Ok(file.persist(path)?));
    written.map(drop).with_context(|| format!("cannot write {}", path.display()))
}
