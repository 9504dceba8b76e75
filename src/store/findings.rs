//! The folder in which runs save their findings, and find earlier ones.

use std::fs;
use std::path::{Path, PathBuf};

use super::files::write_new;
use super::{FileError, FuzzTarget, Saved, finding_file, replay};
use crate::judge::TestFiles;
use crate::model::{Finding, PlainGame};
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
    /// Whether the finding was not on disk before.
    is_new: bool,
}

impl FindingFiles {
    /// The file at `path` and the judge's files beside it.
    pub fn at(path: &Path) -> Self {
        let if_there = |path: PathBuf| path.is_file().then_some(path);
        Self {
            finding: if_there(path.to_owned()),
            input: if_there(path.with_extension("in")).filter(|input| input != path),
            answer: if_there(path.with_extension("ans")),
            ..Self::default()
        }
    }

    /// Some other problem's finding is a judge's test alone.
    #[cfg(all(feature = "cli", unix))]
    pub fn save_test(folder: &Path, test: &TestFiles) -> Self {
        let path = folder.join(name_of(&[&test.input, &test.answer]));
        let is_new = Self::at(&path).input.is_none();
        Self { error: write_test(&path, test).err(), is_new, ..Self::at(&path) }
    }

    /// A finding that has no judge's test, with `summary` as a comment.
    pub fn save_text(folder: &Path, text: &str, summary: &str) -> Self {
        let path = folder.join(name_of(&[text.as_bytes()])).with_extension(finding_file::EXTENSION);
        write(&path, text, summary, || None)
    }

    /// Bytes for a fuzz target, under the name that libFuzzer would give them.
    pub fn save_artifact(folder: &Path, bytes: &[u8]) -> Self {
        let path = folder.join(format!("crash-{}", sha1_smol::Sha1::from(bytes).digest()));
        let is_new = !path.is_file();
        Self { error: write_new(&path, bytes).err(), is_new, ..Self::at(&path) }
    }

    /// Removes what was saved `before` shrinking, now that these files are safe.
    pub fn in_place_of(self, before: Self) -> Self {
        let kept = [&self.finding, &self.input, &self.answer];
        if before.is_new && self.error.is_none() {
            for path in [before.finding, before.input, before.answer]
                .iter()
                .filter(|it| !kept.contains(it))
                .flatten()
            {
                // One that stays is only replayed once more.
                let _ = fs::remove_file(path);
            }
        }
        self
    }
}

impl FindingStore {
    pub const DEFAULT_FOLDER: &str = "findings";

    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// This game's findings, and its parser's. The folders need not exist.
    pub fn load(&self, game: &'static PlainGame) -> Result<Vec<Saved>, FileError> {
        let parser = game.judge_layout.map(|_| FuzzTarget::Parser.name(game));
        let mut saved = Vec::new();
        for folder in [game.name.to_owned()].into_iter().chain(parser) {
            let folder = self.folder.join(folder);
            if folder.is_dir() {
                saved.extend(replay::load(game, &folder)?);
            }
        }
        Ok(saved)
    }

    /// It has a folder for each.
    #[cfg(all(feature = "cli", unix))]
    pub fn folder_of_other_problems(&self) -> PathBuf {
        self.folder.join("any")
    }

    /// Keeps an input on which there is no verdict, apart from the findings, since it is not replayed.
    #[cfg(all(feature = "cli", unix))]
    pub fn save_unjudged(&self, input: &[u8]) -> Result<PathBuf, FileError> {
        let path = self.folder.join("gaps").join(name_of(&[input])).with_extension("in");
        write_new(&path, input).map(|()| path)
    }

    /// Writes the finding, with `summary` as a comment, and a judge's test beside it.
    pub fn save(
        &self,
        finding: &Finding,
        summary: &str,
        test: impl FnOnce() -> Option<TestFiles>,
    ) -> FindingFiles {
        let text = finding_file::to_text(finding);
        write(&self.path(finding, &[text.as_bytes()]), &text, summary, test)
    }

    /// The same for a program, which may fail only on the test's own layout. So the finding gets
    /// another name if its cases are on file in another layout.
    #[cfg(all(feature = "cli", unix))]
    pub fn save_with_test(
        &self,
        finding: &Finding,
        summary: &str,
        test: &TestFiles,
    ) -> FindingFiles {
        let text = finding_file::to_text(finding);
        let mut path = self.path(finding, &[text.as_bytes()]);
        if fs::read(path.with_extension("in")).is_ok_and(|input| input != test.input) {
            path = self.path(finding, &[text.as_bytes(), &test.input]);
        }
        write(&path, &text, summary, || Some(test.clone()))
    }

    fn path(&self, finding: &Finding, contents: &[&[u8]]) -> PathBuf {
        self.folder
            .join(finding.cases[0].game.name)
            .join(name_of(contents))
            .with_extension(finding_file::EXTENSION)
    }
}

fn name_of(contents: &[&[u8]]) -> String {
    let mut digest = sha1_smol::Sha1::new();
    contents.iter().for_each(|content| digest.update(content));
    digest.digest().to_string()[..NAME_LENGTH].to_owned()
}

fn write(
    path: &Path,
    text: &str,
    summary: &str,
    test: impl FnOnce() -> Option<TestFiles>,
) -> FindingFiles {
    let is_new = !path.is_file();
    let text = format!("{text}# {}\n", printable(summary.as_bytes()));
    // The finding goes first, since making the test may run an engine.
    let written = write_new(path, text.as_bytes())
        .and_then(|()| test().map_or(Ok(()), |test| write_test(path, &test)));
    FindingFiles { error: written.err(), is_new, ..FindingFiles::at(path) }
}

fn write_test(path: &Path, test: &TestFiles) -> Result<(), FileError> {
    write_new(&path.with_extension("in"), &test.input)?;
    write_new(&path.with_extension("ans"), &test.answer)
}
