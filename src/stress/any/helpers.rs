//! The user's generator, reference, validator and checker. A failure of theirs is an error that
//! names them, and never a verdict on the program.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Error, Result, anyhow, ensure};
use bstr::ByteSlice;

use super::tests_folder::{MAX_BYTES, TestFile, as_test};
use crate::diff::isolate::lock;
use crate::judge::TestFiles;
use crate::model::{Source, Verdict};
use crate::stress::excerpt::last_words;
use crate::stress::exec::{Ending, Program, Run};
use crate::stress::finding::Unjudged;
use crate::stress::runner::{Interrupted, Judge, Purpose, Runner, Trial};
use crate::text::printable_lines;

/// A program may print megabytes on one line.
const MAX_BYTES_QUOTED: usize = 2000;
/// Kattis's tools have this where testlib's have 0.
pub(super) const KATTIS_ACCEPTS: i32 = 42;
/// Python and Java say so of an uncaught exception, and exit with 0 if it was another thread's.
const CRASH_WORDS: [&str; 2] = ["Traceback (most recent call last)", "Exception in thread \""];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum HelperRole {
    Generator,
    Reference,
    Validator,
    Checker,
}

impl HelperRole {
    /// The role's name, which is also its command-line option.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum Conventions {
    /// A checker gets the input, the output and the answer, and accepts with 0
    #[default]
    Testlib,
    /// Letter case and spacing are free; validators of input and output accept with 42
    Kattis,
}

#[derive(Clone)]
pub(crate) struct Test {
    pub(super) files: TestFiles,
    pub(super) source: Source,
    /// Where it comes from, such as `seed 7`.
    pub(super) origin: String,
    /// A judge's answer may be only a hint for the checker, and may be beyond the reference.
    pub(super) has_judges_answer: bool,
    /// A folder's test is read only for its own run, since starting a program copies all our memory.
    pub(super) unread: Option<PathBuf>,
}

impl AsRef<TestFiles> for Test {
    fn as_ref(&self) -> &TestFiles {
        &self.files
    }
}

pub(super) struct Helper {
    /// Such as `the generator gen.py`.
    pub title: String,
    pub program: Arc<Program>,
    runner: Runner,
}

#[derive(Default)]
pub(crate) struct Helpers {
    pub(super) by_role: BTreeMap<HelperRole, Helper>,
    pub(super) conventions: Conventions,
    pub(super) tolerance: Option<f64>,
    /// A validator that accepts with 42 refuses with any other status, even 0.
    has_validator_said_42: AtomicBool,
    /// OLD may be wrong, so it does not overrule a stored answer.
    pub is_reference_the_old_version: bool,
    beyond_the_reference: Mutex<Option<usize>>,
    /// The stored tests on which it fails by itself. That costs no time, so it still gets all others.
    pub(super) crash_the_reference: Mutex<BTreeSet<String>>,
}

impl Helpers {
    pub fn new(conventions: Conventions, tolerance: Option<f64>) -> Self {
        Self { conventions, tolerance, ..Self::default() }
    }

    pub fn add(&mut self, role: HelperRole, title: String, program: Arc<Program>, judge: Judge) {
        let runner = Runner::new(program.clone(), judge, Purpose::Helper);
        self.by_role.insert(role, Helper { title, program, runner });
    }

    pub(super) fn has(&self, role: HelperRole) -> bool {
        self.by_role.contains_key(&role)
    }

    pub(super) fn get(&self, role: HelperRole) -> Result<&Helper> {
        self.by_role.get(&role).with_context(|| format!("there is no --{}", role.name()))
    }

    pub(super) fn generate(&self, seed: u64) -> Result<Vec<u8>> {
        let (generator, origin) = (self.get(HelperRole::Generator)?, format!("seed {seed}"));
        let input = generator.output(&[seed.to_string().as_ref()], b"", &origin)?;
        ensure!(!input.trim_ascii().is_empty(), "{} prints nothing on {origin}", generator.title);
        Ok(input)
    }

    pub(super) fn test_of_generated(&self, input: Vec<u8>, seed: u64) -> Result<Test> {
        let origin =
            format!("the input of {} for seed {seed}", self.get(HelperRole::Generator)?.title);
        self.validate(&input, &origin).map_err(|error| on_input(error, &input))?;
        self.answered(input, Source::Generated, format!("seed {seed}"))
    }

    /// The reference answers an input that has no answer beside it, and a finding, whose answer may be
    /// that of a reference which has been mended since.
    pub(super) fn test_of_file(&self, file: TestFile, source: Source) -> Result<Test> {
        let origin = file.path.display().to_string();
        let has_judges_answer = !file.is_answered_by_the_reference();
        let is_kept = has_judges_answer || self.given_reference().is_none();
        let Some(answer) = file.answer.filter(|_| is_kept) else {
            return self.answered(file.input, source, origin);
        };
        let files = TestFiles { input: file.input, answer };
        Ok(Test { files, source, origin, has_judges_answer, unread: None })
    }

    fn given_reference(&self) -> Option<&Helper> {
        self.get(HelperRole::Reference).ok().filter(|_| !self.is_reference_the_old_version)
    }

    /// Where the reference disagrees with a stored answer, only an output that fits neither has a verdict.
    pub(super) fn ensure_the_reference_agrees(&self, trial: &Trial<Test>) -> Result<()> {
        let Trial { test, attempt } = trial;
        let size = test.files.input.len();
        let is_within_reach = self.size_beyond_the_reference().is_none_or(|beyond| size < beyond);
        let Some(reference) = self.given_reference().filter(|_| is_within_reach) else {
            return Ok(());
        };
        let run = reference.run(&[], &test.files.input)?;
        let Ok(answer) = reference.output_of(&run, &test.origin) else {
            if let Ending::Exited(_) = run.ending {
                lock(&self.crash_the_reference).insert(test.origin.clone());
            } else {
                let beyond = &mut *lock(&self.beyond_the_reference);
                *beyond = Some(size.min(beyond.unwrap_or(size)));
            }
            return Ok(());
        };
        let is_disputed = self.verdict(test, &answer, false)? == Verdict::WA;
        let takes_a_side = attempt.verdict != Verdict::WA
            || attempt.run.stdout.trim_ascii() == answer.trim_ascii();
        let (title, origin) = (&reference.title, &test.origin);
        ensure!(
            !(is_disputed && takes_a_side),
            "{title} disagrees with the answer beside {origin}: mend one of them"
        );
        Ok(())
    }

    /// A brute force would use up its whole time on each of a judge's large tests, so once it has run into
    /// a limit on one, it gets only smaller ones.
    pub(super) fn size_beyond_the_reference(&self) -> Option<usize> {
        *lock(&self.beyond_the_reference)
    }

    pub(super) fn answered(&self, input: Vec<u8>, source: Source, origin: String) -> Result<Test> {
        let reference = self.get(HelperRole::Reference);
        let reference = reference.with_context(|| format!("{origin} has no answer beside it"))?;
        let answer = reference.output(&[], &input, &origin);
        let answer = answer.map_err(|error| on_input(error, &input))?;
        Ok(Test {
            files: TestFiles { input, answer },
            source,
            origin,
            has_judges_answer: false,
            unread: None,
        })
    }

    /// With no validator, any input passes.
    pub(super) fn validate(&self, input: &[u8], origin: &str) -> Result<()> {
        let Ok(validator) = self.get(HelperRole::Validator) else { return Ok(()) };
        let run = validator.run(&[], input)?;
        let needs_42 =
            self.conventions == Conventions::Kattis || self.has_validator_said_42.load(SeqCst);
        match run.exit_code() {
            Some(0) if !needs_42 => Ok(()),
            Some(KATTIS_ACCEPTS) => {
                self.has_validator_said_42.store(true, SeqCst);
                Ok(())
            }
            Some(code) => {
                Err(validator.blame(&format!("refuses {origin}, with status {code}"), &run))
            }
            None => Err(validator.failure(&run, origin)),
        }
    }
}

impl Helper {
    pub fn run(&self, arguments: &[&OsStr], input: &[u8]) -> Result<Run> {
        self.runner.run(arguments, input, MAX_BYTES).with_context(|| self.title.clone())
    }

    fn output(&self, arguments: &[&OsStr], input: &[u8], origin: &str) -> Result<Vec<u8>> {
        self.output_of(&self.run(arguments, input)?, origin)
    }

    fn output_of(&self, run: &Run, origin: &str) -> Result<Vec<u8>> {
        if run.exit_code() != Some(0) || has_crashed(run) {
            return Err(self.failure(run, origin));
        }
        as_test(&run.stdout).with_context(|| format!("what {} prints on {origin}", self.title))
    }

    pub fn failure(&self, run: &Run, origin: &str) -> Error {
        let cause = match self.runner.bad_ending(run) {
            Ok(_) if run.ending == Ending::TooMuchOutput => {
                format!("prints more than the limit of {} MiB", MAX_BYTES >> 20)
            }
            Ok(_) if run.exit_code() == Some(0) && has_crashed(run) => "crashes".to_owned(),
            Ok((_, cause)) => cause,
            Err(interrupted) => return interrupted,
        };
        self.blame(&format!("{cause} on {origin}"), run)
    }

    /// An error that says what this helper did, with its last words.
    pub fn blame(&self, deed: &str, run: &Run) -> Error {
        let mut words = words(run);
        words.truncate(MAX_BYTES_QUOTED);
        if words.is_empty() {
            return anyhow!("{} {deed}", self.title);
        }
        anyhow!("{} {deed}:\n{}", self.title, printable_lines(&words))
    }
}

/// Has the input saved, if the error gets as far as the report.
pub(super) fn on_input(error: Error, input: &[u8]) -> Error {
    if error.is::<Interrupted>() {
        return error;
    }
    Unjudged { cause: format!("{error:#}"), input: input.to_vec() }.into()
}

pub(super) fn has_crashed(run: &Run) -> bool {
    CRASH_WORDS.iter().any(|words| run.stderr.contains_str(words))
}

/// From standard error, or failing that, from the output of a program that ended by itself.
pub(super) fn words(run: &Run) -> Vec<u8> {
    let words = last_words(&run.stderr);
    if words.is_empty() && run.exit_code().is_some() { last_words(&run.stdout) } else { words }
}
