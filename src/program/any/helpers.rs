//! The user's generator, reference, validator and checker. A failure of theirs is an error that
//! names them, and never a verdict on the program.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use bstr::ByteSlice;

use super::MOST_BYTES;
use super::tests_folder::as_a_judge_stores;
use crate::program::excerpt::last_words;
use crate::program::problem::Test;
use crate::program::process::{Ending, Run};
use crate::program::runner::Runner;
use crate::text::printable_lines;

const KEY_LENGTH: usize = 10;
/// A program may print megabytes on one line.
const MOST_BYTES_QUOTED: usize = 2000;
/// Kattis's tools have these where testlib has 0 and 1.
const KATTIS_ACCEPTS: i32 = 42;
const KATTIS_REFUSES: i32 = 43;
/// testlib's wrong answer, wrong format, extra output, part marks and early end. Its 3 is a failure
/// of the checker's own.
const OBJECTIONS: [i32; 5] = [1, 2, 4, 7, 8];
/// Python and Java exit with 1 after an uncaught exception, as a checker does for a wrong answer.
const CRASH_WORDS: [&str; 2] = ["Traceback (most recent call last)", "Exception in thread \""];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Generator,
    Reference,
    Validator,
    Checker,
}

impl Role {
    /// It is that of the option too.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

pub(crate) struct Helper<'a> {
    /// Such as `the generator gen.py`.
    pub title: String,
    pub runner: Runner<'a>,
}

#[derive(Default)]
pub(crate) struct Helpers<'a>(pub BTreeMap<Role, Helper<'a>>);

impl Helpers<'_> {
    pub fn has(&self, role: Role) -> bool {
        self.0.contains_key(&role)
    }

    fn get(&self, role: Role) -> Result<&Helper<'_>> {
        self.0.get(&role).with_context(|| format!("there is no --{}", role.name()))
    }

    /// Tells this problem from others. File names are used again from problem to problem, so it
    /// goes by the programs' texts.
    pub fn key(&self) -> String {
        let mut digest = sha1_smol::Sha1::new();
        for (role, helper) in &self.0 {
            let program = helper.runner.program;
            digest.update(format!("{} {}\n", role.name(), program.identity).as_bytes());
            // A command's files may be written again for the next problem.
            for word in program.command.iter().filter(|_| program.folder.is_none()) {
                if fs::metadata(word).is_ok_and(|about| about.is_file()) {
                    digest.update(&fs::read(word).unwrap_or_default());
                }
            }
        }
        digest.digest().to_string()[..KEY_LENGTH].to_owned()
    }

    /// Set while the generator's runs are forks.
    pub(super) fn generator_forks(&self) -> Result<&AtomicBool> {
        Ok(&self.get(Role::Generator)?.runner.forks)
    }

    pub(super) fn generate(&self, seed: u64) -> Result<Vec<u8>> {
        let generator = self.get(Role::Generator)?;
        let input = generator.output(&[seed.to_string().as_ref()], b"", &format!("seed {seed}"))?;
        ensure!(
            !input.trim_ascii().is_empty(),
            "{} prints nothing on seed {seed}",
            generator.title
        );
        Ok(input)
    }

    pub(super) fn test_of_generated(&self, input: Vec<u8>, seed: u64) -> Result<Test> {
        let generator = &self.get(Role::Generator)?.title;
        self.validate(&input, &format!("the input of {generator} for seed {seed}"))?;
        self.answered(input, format!("seed {seed}"))
    }

    pub(super) fn answered(&self, input: Vec<u8>, origin: String) -> Result<Test> {
        let reference = self.get(Role::Reference);
        let reference = reference.with_context(|| format!("{origin} has no answer beside it"))?;
        let answer = reference.output(&[], &input, &origin)?;
        Ok(Test { input, answer, cases: 1, origin })
    }

    /// With no validator, any input passes.
    pub(super) fn validate(&self, input: &[u8], origin: &str) -> Result<()> {
        let Ok(validator) = self.get(Role::Validator) else { return Ok(()) };
        let run = validator.run(&[], input)?;
        match exit_code(&run) {
            Some(0 | KATTIS_ACCEPTS) => Ok(()),
            Some(code) => {
                bail!("{} refuses {origin}, with status {code}{}", validator.title, quoted(&run))
            }
            None => Err(validator.failure(&run, origin)),
        }
    }

    /// The checker's words, if it finds fault with what was `printed`.
    pub(super) fn check(&self, test: &Test, printed: &[u8]) -> Result<Option<Vec<u8>>> {
        let checker = self.get(Role::Checker)?;
        let Some(objection) = checker.objection(test, printed)? else { return Ok(None) };
        if let Some(run) = checker.objection(test, &test.answer)? {
            let (title, origin) = (&checker.title, &test.origin);
            bail!("{title} refuses the right answer itself on {origin}{}", quoted(&run));
        }
        Ok(Some(words(&objection)))
    }
}

impl Helper<'_> {
    fn run(&self, arguments: &[&OsStr], input: &[u8]) -> Result<Run> {
        self.runner.run(arguments, input, MOST_BYTES).with_context(|| self.title.clone())
    }

    fn output(&self, arguments: &[&OsStr], input: &[u8], origin: &str) -> Result<Vec<u8>> {
        let run = self.run(arguments, input)?;
        if exit_code(&run) != Some(0) {
            return Err(self.failure(&run, origin));
        }
        as_a_judge_stores(&run.stdout[..])
            .with_context(|| format!("what {} prints on {origin}", self.title))
    }

    fn objection(&self, test: &Test, printed: &[u8]) -> Result<Option<Run>> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let place = std::path::absolute(&folder)?;
        let paths = ["input", "output", "answer"].map(|name| place.join(name));
        for (path, text) in paths.iter().zip([&test.input, printed, &test.answer]) {
            fs::write(path, text).context("cannot write a temporary file")?;
        }
        let run = self.run(&paths.each_ref().map(|path| path.as_os_str()), b"")?;
        let has_crashed = CRASH_WORDS.iter().any(|words| run.stderr.contains_str(words));
        match exit_code(&run) {
            Some(0) => Ok(None),
            Some(code) if OBJECTIONS.contains(&code) && !has_crashed => Ok(Some(run)),
            Some(KATTIS_ACCEPTS | KATTIS_REFUSES) => {
                bail!("{} exits as Kattis's do, but is called as testlib's are", self.title)
            }
            _ => Err(self.failure(&run, &test.origin)),
        }
    }

    fn failure(&self, run: &Run, origin: &str) -> Error {
        let cause = match self.runner.bad_ending(run) {
            Ok(_) if run.ending == Ending::TooMuchOutput => {
                format!("prints more than the limit of {} MiB", MOST_BYTES >> 20)
            }
            Ok((_, cause)) => cause,
            Err(interrupted) => return interrupted,
        };
        anyhow!("{} {cause} on {origin}{}", self.title, quoted(run))
    }
}

fn exit_code(run: &Run) -> Option<i32> {
    if let Ending::Exited(status) = run.ending { status.code() } else { None }
}

/// From standard error, or failing that, from the output of a program that ended by itself.
fn words(run: &Run) -> Vec<u8> {
    let words = last_words(&run.stderr);
    if words.is_empty() && exit_code(run).is_some() { last_words(&run.stdout) } else { words }
}

fn quoted(run: &Run) -> String {
    let mut words = words(run);
    words.truncate(MOST_BYTES_QUOTED);
    if words.is_empty() { String::new() } else { format!(":\n{}", printable_lines(&words)) }
}
