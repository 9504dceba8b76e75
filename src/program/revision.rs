//! A file as a git revision has it, among that revision's other files.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use crate::text::printable_lines;

/// A whole revision in a temporary folder. The repository's own index and files are not touched.
pub(crate) struct Checkout {
    pub file: PathBuf,
    /// The copy of the current folder, from which a relative `-I` finds the revision's headers.
    pub here: PathBuf,
    _folder: TempDir,
}

impl Checkout {
    /// `None` unless the name has the form `REVISION:PATH`. The path is from the current folder, or
    /// else from the top of the repository.
    pub fn of(name: &OsStr) -> Result<Option<Self>> {
        let Some((revision, path)) = name.to_str().and_then(|name| name.split_once(':')) else {
            return Ok(None);
        };
        if revision.is_empty() || revision.contains(char::is_whitespace) {
            return Ok(None);
        }
        let here = Path::new(".");
        let folder = tempfile::Builder::new().prefix("twindeck-").tempdir()?;
        let index = std::path::absolute(folder.path().join("index"))?;
        let git = |folder: &Path, words: &[&OsStr]| git(folder, &index, words);
        let ask = |question: &str| git(here, &["rev-parse".as_ref(), question.as_ref()]);
        let cannot = || format!("{} is not a file, nor in a git revision", name.display());

        let top = ask("--show-toplevel").with_context(cannot)?;
        let read_tree = ["read-tree", "--end-of-options", revision].map(OsStr::new);
        git(&top, &read_tree).with_context(cannot)?;
        // Git joins the names straight onto this, so it ends in a slash.
        let tree = index.with_file_name("tree").join("");
        let write_out = ["checkout-index", "--all", "--prefix"].map(OsStr::new);
        git(&top, &[&write_out[..], &[tree.as_os_str()]].concat())?;

        let here = tree.join(ask("--show-prefix")?);
        std::fs::create_dir_all(&here)?;
        let places = [here.join(path), tree.join(path)];
        let is_there = |file: &PathBuf| Path::new(path).is_relative() && file.is_file();
        let Some(file) = places.into_iter().find(is_there) else {
            bail!("the revision {revision} has no file {path}");
        };
        Ok(Some(Self { file, here, _folder: folder }))
    }
}

/// The line that git prints, which is a path if it is anything.
fn git(folder: &Path, index: &Path, words: &[&OsStr]) -> Result<PathBuf> {
    let mut command = Command::new("git");
    let output = command.args(words).current_dir(folder).env("GIT_INDEX_FILE", index).output();
    let output = output.context("cannot run git")?;
    ensure!(output.status.success(), "{}", printable_lines(&output.stderr));
    Ok(OsStr::from_bytes(output.stdout.strip_suffix(b"\n").unwrap_or_default()).into())
}
