//! The user's generator, reference, validator and checker. A failure of theirs is an error that
//! names them, and never a verdict on the program.

use std::ffi::OsStr;
use std::fs;

use anyhow::{Context, Error, Result, anyhow, bail};

use super::tests_folder::as_a_judge_stores;
use super::{MOST_BYTES, Roles};
use crate::program::excerpt::last_words;
use crate::program::problem::Test;
use crate::program::process::{Ending, Run};
use crate::program::runner::Runner;
use crate::text::printable_lines;

const KEY_LENGTH: usize = 10;
/// A validator accepts with 0 in testlib, and with 42 in Kattis's tools.
const VALID: [i32; 2] = [0, KATTIS_ACCEPTS];
const KATTIS_ACCEPTS: i32 = 42;
const KATTIS_REFUSES: i32 = 43;
/// testlib's wrong answer, wrong format, extra output, part marks and early end. Its 3 is a failure
/// of the checker's own.
const OBJECTIONS: [i32; 5] = [1, 2, 4, 7, 8];
/// Python and Java exit with 1 after an uncaught exception, as a checker does for a wrong answer.
const CRASH_WORDS: [&str; 2] = ["Traceback (most recent call last)", "Exception in thread \""];

pub(crate) struct Helper<'a> {
    /// Such as `the generator gen.py`.
    pub title: String,
    pub runner: Runner<'a>,
}

pub(crate) type Helpers<'a> = Roles<Helper<'a>>;

impl Helpers<'_> {
    /// Tells this problem from others. File names are used again from problem to problem, so it
    /// goes by the programs' texts.
    pub fn key(&self) -> String {
        let mut digest = sha1_smol::Sha1::new();
        for (role, helper) in self.filled() {
            let program = helper.runner.program;
            digest.update(format!("{role} {}\n", program.identity).as_bytes());
            // A command's files may be written again for the next problem.
            for word in program.command.iter().filter(|_| program.folder.is_none()) {
                if fs::metadata(word).is_ok_and(|about| about.is_file()) {
                    digest.update(&fs::read(word).unwrap_or_default());
                }
            }
        }
        digest.digest().to_string()[..KEY_LENGTH].to_owned()
    }

    pub(super) fn generate(&self, seed: u64) -> Result<Vec<u8>> {
        let generator = self.generator.as_ref().context("there is no --generator")?;
        let origin = format!("seed {seed}");
        let input = generator.output(&[seed.to_string().as_ref()], b"", &origin)?;
        if input.trim_ascii().is_empty() {
            bail!("{} prints nothing on {origin}", generator.title);
        }
        Ok(input)
    }

    pub(super) fn generated_test(&self, seed: u64) -> Result<Test> {
        self.test_of_generated(self.generate(seed)?, seed)
    }

    pub(super) fn test_of_generated(&self, input: Vec<u8>, seed: u64) -> Result<Test> {
        let origin = format!("seed {seed}");
        if let (Some(validator), Some(generator)) = (&self.validator, &self.generator) {
            validator
                .validate(&input, &format!("the input of {} for {origin}", generator.title))?;
        }
        self.answered(input, origin)
    }

    pub(crate) fn answered(&self, input: Vec<u8>, origin: String) -> Result<Test> {
        let Some(reference) = &self.reference else {
            bail!("{origin} has no answer beside it, and there is no --reference to give one");
        };
        let answer = reference.output(&[], &input, &origin)?;
        Ok(Test { input, answer, cases: 1, origin })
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

    pub(super) fn validate(&self, input: &[u8], origin: &str) -> Result<()> {
        let run = self.run(&[], input)?;
        match exit_code(&run) {
            Some(code) if VALID.contains(&code) => Ok(()),
            Some(code) => {
                bail!("{} refuses {origin}, with status {code}{}", self.title, said(&run))
            }
            None => Err(self.failure(&run, origin)),
        }
    }

    /// The checker's words, if it finds fault with what was `printed`.
    pub(super) fn check(&self, test: &Test, printed: &[u8]) -> Result<Option<Vec<u8>>> {
        let Some(objection) = self.objection(test, printed)? else { return Ok(None) };
        if let Some(run) = self.objection(test, &test.answer)? {
            bail!(
                "{} refuses the right answer itself on {}{}",
                self.title,
                test.origin,
                said(&run)
            );
        }
        Ok(Some(words(&objection)))
    }

    fn objection(&self, test: &Test, printed: &[u8]) -> Result<Option<Run>> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let mut paths = Vec::new();
        for (name, text) in
            [("input", &test.input[..]), ("output", printed), ("answer", &test.answer)]
        {
            let path = std::path::absolute(folder.path().join(name))?;
            fs::write(&path, text).context("cannot write a temporary file")?;
            paths.push(path);
        }
        let run = self.run(&Vec::from_iter(paths.iter().map(|path| path.as_os_str())), b"")?;
        let said = |words: &&str| memchr::memmem::find(&run.stderr, words.as_bytes()).is_some();
        match exit_code(&run) {
            Some(0) => Ok(None),
            Some(code) if OBJECTIONS.contains(&code) && !CRASH_WORDS.iter().any(said) => {
                Ok(Some(run))
            }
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
        anyhow!("{} {cause} on {origin}{}", self.title, said(run))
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

fn said(run: &Run) -> String {
    /// A program may print megabytes on one line.
    const MOST_SHOWN: usize = 2000;
    match &words(run)[..] {
        [] => String::new(),
        words => format!(":\n{}", printable_lines(&words[..words.len().min(MOST_SHOWN)])),
    }
}
