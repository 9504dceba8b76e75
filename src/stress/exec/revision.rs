//! A file as a git revision has it, among that revision's other files.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use tempfile::TempDir;

use crate::git::{git_in, output_of};

/// The variables through which a compiler or a runtime finds more of a program's code.
const SEARCH_PATHS: [&str; 7] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LD_LIBRARY_PATH",
    "CLASSPATH",
    "PYTHONPATH",
    "NODE_PATH",
];

/// A whole revision in a temporary folder. The repository's own index and files are not touched.
#[derive(Clone)]
pub(crate) struct Checkout {
    pub file: PathBuf,
    /// The copy of the current folder, from which a relative `-I` finds the revision's headers.
    pub here: PathBuf,
    working_tree: PathBuf,
    /// The copy of the working tree's top folder.
    tree: PathBuf,
    _folder: Arc<TempDir>,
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
        let index = fs::canonicalize(&folder)?.join("index");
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
        fs::create_dir_all(&here)?;
        let places = [here.join(path), tree.join(path)];
        let is_there = |file: &PathBuf| Path::new(path).is_relative() && file.is_file();
        let Some(file) = places.into_iter().find(is_there) else {
            bail!("the revision {revision} has no file {path}");
        };
        Ok(Some(Self { file, here, working_tree: top, tree, _folder: Arc::new(folder) }))
    }

    /// The text, with each absolute path into the working tree leading into the copy instead.
    pub fn redirect(&self, text: &OsStr) -> OsString {
        let (from, to) = (self.working_tree.as_os_str().as_bytes(), self.tree.as_os_str());
        let mut parts = text.as_bytes().split_str(from);
        let mut redirected = parts.next().unwrap_or_default().to_vec();
        for rest in parts {
            // `/work/a` is also how the name of `/work/another` starts.
            let is_whole_name = matches!(rest.first(), None | Some(b'/' | b':' | b','));
            redirected.extend([if is_whole_name { to.as_bytes() } else { from }, rest].concat());
        }
        OsString::from_vec(redirected)
    }

    /// Has the command start in the copy, and look there for code.
    pub fn enter(&self, command: &mut Command) {
        command.current_dir(&self.here).env("PWD", &self.here);
        for name in SEARCH_PATHS {
            if let Some(value) = env::var_os(name) {
                command.env(name, self.redirect(&value));
            }
        }
    }

    /// An absolute `#include` or a link can still lead out of the copy.
    pub fn ensure_own(&self, file: &Path) -> Result<()> {
        let file = fs::canonicalize(file).unwrap_or_default();
        ensure!(
            file.starts_with(&self.tree) || !file.starts_with(&self.working_tree),
            "the revision uses {} of the working tree; name that file by a relative path",
            file.display()
        );
        Ok(())
    }
}

/// The line that git prints, which is a path if it is anything.
fn git(folder: &Path, index: &Path, words: &[&OsStr]) -> Result<PathBuf> {
    let line = output_of(git_in(folder).args(words).env("GIT_INDEX_FILE", index))?;
    Ok(OsString::from_vec(line).into())
}
