//! Asks the user's checker about an output, in testlib's way or in Kattis's.

use std::fs;
use std::path::{self, Path};

use anyhow::{Context, Result, anyhow};
use bstr::ByteSlice;

use super::helpers::{
    Conventions, Helper, HelperRole, Helpers, KATTIS_ACCEPTS, Test, has_crashed, on_input, words,
};
use crate::stress::exec::Run;
use crate::stress::runner::Interrupted;

const KATTIS_REFUSES: i32 = 43;
/// testlib's wrong answer, wrong format, extra output and early end. Its 3 is a failure of the
/// checker's own.
const TESTLIB_OBJECTIONS: [i32; 4] = [1, 2, 4, 8];
/// testlib's `quitp` exits with this for any score, and writes the score after these words.
const TESTLIB_POINTS: i32 = 7;
const POINTS_WORDS: &str = "points ";
/// testlib's `_pc(n)` exits with `n`, which may be anything, so only its words tell.
const PART_MARKS_WORDS: &str = "partially correct";
/// No problem has this for a right output.
const RUBBISH: &[u8] = b"?!rubbish -99999999999 #\n\n}{ 0x\n";

pub(super) enum Opinion {
    Right,
    /// With the checker's words.
    Wrong(Vec<u8>),
    /// With a score, which may be full marks.
    Scored(f64, Vec<u8>),
}

impl Helpers {
    /// The checker's words, if it finds fault with what was `printed`.
    pub(super) fn objection(&self, test: &Test, printed: &[u8]) -> Result<Option<Vec<u8>>> {
        let objection = || match self.opinion(test, printed)? {
            Opinion::Right => Ok(None),
            // A hint for the checker need not pass as an output.
            Opinion::Wrong(words) if test.has_judges_answer && printed != test.files.answer => {
                Ok(Some(words))
            }
            Opinion::Wrong(words) => self.score_of_answer(test).map(|_| Some(words)),
            Opinion::Scored(score, words) => {
                // Nothing says whether a higher score is a better one.
                Ok((self.score_of_answer(test)? != Some(score)).then_some(words))
            }
        };
        objection().map_err(|error| on_input(error, &test.files.input))
    }

    /// A crash is no refusal. Many checkers crash on what they cannot parse, so they also get the answer
    /// with other digits.
    pub(super) fn refuses_rubbish(&self, test: &Test) -> Result<bool> {
        let next_digit =
            |&byte: &u8| if byte.is_ascii_digit() { b'0' + (byte - b'0' + 1) % 10 } else { byte };
        for rubbish in [RUBBISH, &Vec::from_iter(test.files.answer.iter().map(next_digit))] {
            match self.objection(test, rubbish) {
                Ok(objection) => return Ok(objection.is_some()),
                Err(error) if error.is::<Interrupted>() => return Err(error),
                Err(_) => {}
            }
        }
        Ok(false)
    }

    /// `None` if the checker accepts the answer with no score.
    fn score_of_answer(&self, test: &Test) -> Result<Option<f64>> {
        match self.opinion(test, &test.files.answer)? {
            Opinion::Right => Ok(None),
            Opinion::Scored(score, _) => Ok(Some(score)),
            Opinion::Wrong(stderr) => {
                let deed = format!("refuses the right answer itself on {}", test.origin);
                Err(self.get(HelperRole::Checker)?.blame(&deed, &Run { stderr, ..Run::default() }))
            }
        }
    }

    pub(super) fn opinion(&self, test: &Test, printed: &[u8]) -> Result<Opinion> {
        let checker = self.get(HelperRole::Checker)?;
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let place = path::absolute(&folder)?;
        let [input, output, answer] = ["input", "output", "answer"].map(|name| place.join(name));
        let texts = [&test.files.input[..], printed, &test.files.answer];
        for (path, text) in [&input, &output, &answer].into_iter().zip(texts) {
            fs::write(path, text).context("cannot write a temporary file")?;
        }
        match self.conventions {
            Conventions::Testlib => {
                let run = checker.run(&[input.as_ref(), output.as_ref(), answer.as_ref()], b"")?;
                testlib_opinion(&run).ok_or_else(|| with_hint(checker, &run, test))
            }
            Conventions::Kattis => {
                // Validators join their files' names straight onto this, so it ends in a slash.
                let feedback = place.join("feedback").join("");
                fs::create_dir(&feedback).context("cannot make a temporary folder")?;
                let arguments = [input.as_ref(), answer.as_ref(), feedback.as_ref()];
                let run = checker.run(&arguments, printed)?;
                kattis_opinion(&run, &feedback).ok_or_else(|| checker.failure(&run, &test.origin))
            }
        }
    }
}

/// `None` if the checker itself has failed.
fn testlib_opinion(run: &Run) -> Option<Opinion> {
    let code = run.exit_code().filter(|_| !has_crashed(run))?;
    let after =
        |start: &str| run.stderr.lines().find_map(|line| line.strip_prefix(start.as_bytes()));
    let score = after(POINTS_WORDS)
        .and_then(|rest| rest.split(u8::is_ascii_whitespace).next()?.to_str().ok()?.parse().ok());
    match (code, score) {
        _ if run.stderr.contains_str(PART_MARKS_WORDS) => Some(Opinion::Wrong(words(run))),
        (0, _) => Some(Opinion::Right),
        (TESTLIB_POINTS, Some(score)) => Some(Opinion::Scored(score, words(run))),
        (TESTLIB_POINTS, None) => Some(Opinion::Wrong(words(run))),
        _ => TESTLIB_OBJECTIONS.contains(&code).then(|| Opinion::Wrong(words(run))),
    }
}

fn kattis_opinion(run: &Run, feedback: &Path) -> Option<Opinion> {
    let read = |name: &str| fs::read_to_string(feedback.join(name)).ok();
    match (run.exit_code()?, read("score.txt").or(read("score_multiplier.txt"))) {
        (KATTIS_ACCEPTS, None) => Some(Opinion::Right),
        (KATTIS_ACCEPTS, Some(score)) => {
            Some(Opinion::Scored(score.trim().parse().ok()?, format!("score {score}").into()))
        }
        (KATTIS_REFUSES, _) => {
            let message = fs::read(feedback.join("judgemessage.txt"));
            Some(Opinion::Wrong(message.unwrap_or_else(|_| words(run))))
        }
        _ => None,
    }
}

/// Called in testlib's way, a Kattis output validator may fail in any way at all.
fn with_hint(checker: &Helper, run: &Run, test: &Test) -> anyhow::Error {
    let failure = checker.failure(run, &test.origin);
    if failure.is::<Interrupted>() {
        return failure;
    }
    let hint = "if it is a Kattis output validator, give --conventions kattis";
    match failure.to_string().split_once(":\n") {
        Some((sentence, words)) => anyhow!("{sentence}; {hint}:\n{words}"),
        None => anyhow!("{failure}; {hint}"),
    }
}
