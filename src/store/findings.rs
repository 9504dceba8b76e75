//! The folder in which runs save their findings, and find earlier ones.

use std::path::{Path, PathBuf};

use super::files::write_new;
use super::{FileError, finding_file, replay};
use crate::judge::TestFiles;
use crate::model::{Block, Finding, Game};
use crate::text::printable;

/// Short enough to type, and ten thousand findings are unlikely to share one.
const NAME_LENGTH: usize = 10;

#[derive(Clone)]
pub(crate) struct FindingStore {
    pub folder: PathBuf,
}

/// Where one finding is on disk, as far as it is.
#[derive(Default)]
pub(crate) struct FindingFiles {
    pub finding: Option<PathBuf>,
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    /// Why some could not be written.
    pub error: Option<FileError>,
}

impl FindingFiles {
    /// The file at `path` and the judge's files beside it.
    pub fn at(path: &Path) -> Self {
        let if_there = |path: PathBuf| path.is_file().then_some(path);
        Self {
            finding: if_there(path.to_owned()),
            input: if_there(path.with_extension("in")).filter(|input| input != path),
            answer: if_there(path.with_extension("ans")),
            error: None,
        }
    }
}

impl FindingStore {
    pub const USUAL_FOLDER: &str = "findings";

    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// The cases of this game's findings. The folder need not exist.
    pub fn load<G: Game>(&self) -> Result<Vec<Block<G>>, FileError> {
        let folder = self.folder.join(G::NAME);
        if folder.is_dir() { replay::load(&folder) } else { Ok(Vec::new()) }
    }

    /// Where the findings of some other problem go. `key` tells it from all others.
    #[cfg(all(feature = "cli", unix))]
    pub fn folder_of_problem(&self, key: &str) -> PathBuf {
        self.folder.join("any").join(key)
    }

    /// Such a problem's finding is a judge's test alone.
    #[cfg(all(feature = "cli", unix))]
    pub fn save_test(&self, key: &str, test: &TestFiles) -> FindingFiles {
        let mut digest = sha1_smol::Sha1::from(&test.input);
        digest.update(&test.answer);
        let path = self.folder_of_problem(key).join(&digest.digest().to_string()[..NAME_LENGTH]);
        FindingFiles { error: write_test(&path, test).err(), ..FindingFiles::at(&path) }
    }

    /// Writes the finding, with `summary` as a comment, and a judge's test beside it.
    pub fn save<G: Game>(
        &self,
        finding: &Finding<G>,
        summary: &str,
        test: impl FnOnce() -> Option<TestFiles>,
    ) -> FindingFiles {
        let text = finding_file::to_text(finding);
        let digest = sha1_smol::Sha1::from(&text).digest().to_string();
        let path = self.folder.join(G::NAME).join(&digest[..NAME_LENGTH]);
        let path = path.with_extension(finding_file::EXTENSION);
        let text = format!("{text}# {}\n", printable(summary.as_bytes()));
        // The finding goes first, since making the test may run an engine.
        let written = write_new(&path, text.as_bytes())
            .and_then(|()| test().map_or(Ok(()), |test| write_test(&path, &test)));
        FindingFiles { error: written.err(), ..FindingFiles::at(&path) }
    }
}

fn write_test(path: &Path, test: &TestFiles) -> Result<(), FileError> {
    write_new(&path.with_extension("in"), &test.input)?;
    write_new(&path.with_extension("ans"), &test.answer)
}
