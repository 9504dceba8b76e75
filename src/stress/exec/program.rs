//! A program that is ready to run.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::{fs, io};

use sha1_smol::Sha1;
use tempfile::TempDir;

use super::revision::Checkout;

#[derive(Default)]
pub(crate) struct Program {
    pub command: Vec<OsString>,
    /// How many of the command's last words are for the program itself.
    pub own_arguments: usize,
    /// Those words, if they come after the arguments of a run.
    pub last_arguments: Vec<OsString>,
    /// Holds what was built. Each run of a built program gets an empty folder within it.
    pub folder: Option<TempDir>,
    /// The revision that the program comes from, in which it is started if it was not built.
    pub checkout: Option<Checkout>,
    /// A digest of the source, or else the command. Folders of findings are named after it, so it
    /// stays as it is from release to release.
    pub identity: String,
    /// The headers that were compiled in, besides the system's.
    pub headers: Vec<PathBuf>,
    /// What the user should know of the build.
    pub notes: Vec<String>,
}

impl Program {
    pub fn command(command: Vec<OsString>) -> Self {
        Self { identity: format!("{command:?}"), command, ..Self::default() }
    }

    /// A program that is yet to be compiled to its `command`, in a folder of its own.
    pub(super) fn unbuilt() -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("twindeck-").tempdir()?;
        let binary = path::absolute(folder.path().join("solution"))?;
        Ok(Self { folder: Some(folder), ..Self::command(vec![binary.into()]) })
    }

    /// Kattis gives a validator its paths first, and then its flags.
    pub fn put_own_arguments_last(&mut self) {
        self.last_arguments = self.command.split_off(self.command.len() - self.own_arguments);
    }

    /// Adds the files that a command names, since one name may stand for one program after another.
    pub fn digest_files(&self, digest: &mut Sha1) {
        let words = self.command.iter().map(Path::new);
        for file in words.filter(|word| self.folder.is_none() && word.is_file()) {
            digest.update(&fs::read(file).unwrap_or_default());
        }
    }

    /// Tells this program from others, and is the same for it on another machine.
    pub fn fingerprint(&self) -> String {
        let mut digest = Sha1::from(&self.identity);
        self.digest_files(&mut digest);
        for header in &self.headers {
            digest.update(&fs::read(header).unwrap_or_default());
        }
        digest.digest().to_string()
    }
}
