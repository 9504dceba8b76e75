//! How a user names a program: by a source file, an executable, `REVISION:PATH` or a command.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path};

use anyhow::anyhow;

use super::build::{BuildError, Program, is_source};
use super::compiler::Toolchain;
use super::revision::Checkout;

impl Program {
    /// Builds the program, if it needs that. A file of that name comes before the other readings.
    pub fn named(name: &OsStr, toolchain: &Toolchain) -> Result<Self, BuildError> {
        let path = Path::new(name);
        if path.exists() {
            return Self::in_file(path, toolchain);
        }
        if let Some(checkout) = Checkout::of(name)? {
            let toolchain = Toolchain { folder: Some(checkout.here.clone()), ..toolchain.clone() };
            let program = Self::in_file(&checkout.file, &toolchain)?;
            return Ok(Self { _checkout: Some(checkout), ..program });
        }
        let words = shlex::bytes::split(name.as_bytes()).unwrap_or_default();
        let words: Vec<_> = words.into_iter().map(OsString::from_vec).collect();
        let Some(first) = words.first() else {
            return Err(anyhow!("{name:?} is empty, or has an unclosed quote").into());
        };
        let source = Path::new(first);
        if words.len() > 1 && is_source(source) && source.is_file() && !is_executable(source) {
            return Ok(Self::build(source, toolchain)?.with_arguments(&words[1..]));
        } else if is_source(path) && (words.len() == 1 || !is_command(first)) {
            // This tells of the missing file.
            return Self::build(path, toolchain);
        } else if !is_command(first) {
            return Err(anyhow!(
                "cannot run {}: there is no such file or command",
                first.display()
            )
            .into());
        }
        Ok(Self::command(words))
    }

    fn with_arguments(mut self, arguments: &[OsString]) -> Self {
        self.identity += &format!(" {arguments:?}");
        self.command.extend_from_slice(arguments);
        if let Some(recipe) = &mut self.recipe {
            recipe.arguments = arguments.to_vec();
        }
        self
    }

    fn in_file(path: &Path, toolchain: &Toolchain) -> Result<Self, BuildError> {
        if is_source(path) || !is_executable(path) {
            return Self::build(path, toolchain);
        }
        // A bare name would be looked for on the PATH.
        let command = vec![path::absolute(path)?.into()];
        Ok(Self { identity: Self::command(vec![path.into()]).identity, ..Self::command(command) })
    }
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| about.is_file() && about.permissions().mode() & 0o111 != 0)
}

fn is_command(word: &OsStr) -> bool {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    Path::new(word).is_file() || std::env::split_paths(&folders).any(|at| at.join(word).is_file())
}
