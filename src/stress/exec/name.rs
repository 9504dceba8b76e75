//! How a user names a program: by a source file, an executable, `REVISION:PATH` or a command.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path};

use anyhow::{Context, Result, anyhow, bail};

use super::build::{Built, Language, build};
use super::compiler::{BuildError, Toolchain};
use super::program::Program;
use super::revision::Checkout;
use crate::text::{shell_path, shell_word};

/// A program as the user gave it.
pub(crate) struct Subject {
    pub name: Name,
    pub compiler: Option<OsString>,
    pub flags: Option<String>,
    /// Whether it was written for one of the card games' judges, whose compilers are old.
    pub may_be_old_code: bool,
}

pub(crate) enum Name {
    /// A file, a revision's file, a source with its arguments, or a command in quotes.
    Word(OsString),
    /// What came after `--`.
    Command(Vec<OsString>),
}

impl Subject {
    /// As a shell would take it.
    pub fn words(&self) -> String {
        match &self.name {
            Name::Word(word) => shell_path(word.as_ref()),
            Name::Command(words) => words.iter().map(shell_word).collect::<Vec<_>>().join(" "),
        }
    }

    pub fn is_c_or_cpp(&self) -> bool {
        let Name::Word(name) = &self.name else { return false };
        let language =
            name.to_string_lossy().split(' ').find_map(|word| Language::of(word.as_ref()));
        matches!(language, Some(Language::C | Language::Cpp))
    }

    /// Builds the program, if it needs that.
    pub fn build(&self) -> Result<Built, BuildError> {
        let name = match &self.name {
            Name::Word(name) => name,
            Name::Command(words) => return Ok(as_it_is(Program::command(words.clone()))),
        };
        let flags = match &self.flags {
            Some(flags) => Some(shlex::split(flags).context("the flags have an unclosed quote")?),
            None => None,
        };
        let toolchain = Toolchain {
            compiler: self.compiler.clone(),
            flags,
            checkout: None,
            tries_old_standards: self.may_be_old_code,
        };
        let mut built = named(name, toolchain)?;
        if built.program.folder.is_none() && (self.compiler.is_some() || self.flags.is_some()) {
            let note = format!("{} is not a source, so no flags apply to it", self.words());
            built.program.notes.push(note);
        }
        Ok(built)
    }

    /// For a program that is not on trial, so that its CE is an error of the call's.
    pub fn build_as(&self, role: &str) -> Result<Program> {
        match self.build() {
            Ok(built) => Ok(built.program),
            Err(BuildError::SetUp(error)) => Err(error.context(format!("the {role}"))),
            Err(BuildError::Compile(words) | BuildError::Endless(words)) => {
                bail!("the {role} {} does not compile:\n{words}", self.words())
            }
        }
    }
}

/// A file of that name comes before the other readings.
fn named(name: &OsStr, toolchain: Toolchain) -> Result<Built, BuildError> {
    let path = Path::new(name);
    if path.exists() {
        return in_file(path, &toolchain);
    }
    if let Some(checkout) = Checkout::of(name)? {
        return in_revision(name, checkout, toolchain);
    }
    let words = shlex::bytes::split(name.as_bytes()).unwrap_or_default();
    let words: Vec<_> = words.into_iter().map(OsString::from_vec).collect();
    let Some((first, arguments)) = words.split_first() else {
        return Err(anyhow!("{name:?} is empty, or has an unclosed quote").into());
    };
    let source = Path::new(first);
    if !arguments.is_empty() && is_source(source) && source.is_file() {
        Ok(with_arguments(build(source, &toolchain)?, arguments))
    } else if is_source(path) && (arguments.is_empty() || !is_command(first)) {
        // This tells of the missing file.
        build(path, &toolchain)
    } else if let Some(script) =
        arguments.first().map(Path::new).filter(|it| is_source(it) && !it.exists())
    {
        // The interpreter's status would be taken for a verdict.
        Err(anyhow!("cannot run {}: there is no such file", script.display()).into())
    } else if is_command(first) {
        let last_file = words.iter().rposition(|word| Path::new(word).is_file());
        let own_arguments = last_file.map_or(0, |at| arguments.len() - at);
        Ok(as_it_is(Program { own_arguments, ..Program::command(words) }))
    } else {
        Err(anyhow!("cannot run {}: there is no such file or command", first.display()).into())
    }
}

fn in_revision(
    name: &OsStr,
    checkout: Checkout,
    toolchain: Toolchain,
) -> Result<Built, BuildError> {
    let toolchain = Toolchain { checkout: Some(checkout.clone()), ..toolchain };
    let mut built = in_file(&checkout.file, &toolchain)?;
    for file in built.program.headers.iter().chain([&checkout.file]) {
        checkout.ensure_own(file)?;
    }
    if built.program.folder.is_none() {
        // The copy has another path in each run.
        built.program.identity = format!("{name:?}");
    }
    built.program.checkout = Some(checkout);
    Ok(built)
}

fn in_file(path: &Path, toolchain: &Toolchain) -> Result<Built, BuildError> {
    if is_source(path) || !is_executable(path) {
        return build(path, toolchain);
    }
    // A bare name would be looked for on the PATH.
    let command = vec![path::absolute(path)?.into()];
    Ok(as_it_is(Program { command, ..Program::command(vec![path.into()]) }))
}

fn as_it_is(program: Program) -> Built {
    Built { program, recipe: None }
}

fn with_arguments(mut built: Built, arguments: &[OsString]) -> Built {
    built.program.identity += &format!(" {arguments:?}");
    built.program.command.extend_from_slice(arguments);
    built.program.own_arguments = arguments.len();
    if let Some(recipe) = &mut built.recipe {
        recipe.arguments = arguments.to_vec();
    }
    built
}

fn is_source(path: &Path) -> bool {
    Language::of(path).is_some()
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| about.is_file() && about.permissions().mode() & 0o111 != 0)
}

fn is_command(word: &OsStr) -> bool {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    Path::new(word).is_file() || std::env::split_paths(&folders).any(|at| at.join(word).is_file())
}
