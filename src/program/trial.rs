//! Runs a program on some cases and gives the verdict, telling a slow program from a hung one.

use std::os::unix::process::ExitStatusExt;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Result;

use super::build::Program;
use super::pace::Pace;
use super::process::{self, Ending, Limits, Run};
use super::{family, output};
use crate::isolate::lock;
use crate::judge::{self, Judged};
use crate::model::{Case, Engine, Verdict};
use crate::text::signal_name;

/// Far more than any debugging output that a person would leave in.
const SPARE_OUTPUT_BYTES: usize = 32 << 20;
/// What runtimes say when they are refused memory, before any limit of ours is reached.
const OUT_OF_MEMORY_WORDS: [&str; 4] =
    ["std::bad_alloc", "OutOfMemoryError", "MemoryError", "memory allocation of"];
/// Cases that finish apart are hung together once they take this many times as long.
const HUNG_TOGETHER_FACTOR: u32 = 8;

/// The user has pressed Ctrl-C, or another run has already failed.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub(super) struct Interrupted;

/// A program, its limits, and what is known of its speed.
pub(crate) struct Runner<'a> {
    program: &'a Program,
    pub(super) timeout: Duration,
    memory_mebibytes: u64,
    pub(super) byte_for_byte: bool,
    /// While it is set, runs end at once with [`Interrupted`].
    pub(super) cancelled: AtomicBool,
    pace: Mutex<Pace>,
}

/// One run of the program, judged.
pub(super) struct Trial<G: Judged> {
    pub cases: Vec<Case<G>>,
    pub outcomes: Vec<G::Outcome>,
    pub expected: Vec<u8>,
    pub run: Run,
    pub verdict: Verdict,
    /// The verdict in words, such as `is killed by SIGSEGV`.
    pub cause: String,
}

impl<'a> Runner<'a> {
    pub fn new(
        program: &'a Program,
        timeout: Duration,
        memory_mebibytes: u64,
        byte_for_byte: bool,
    ) -> Result<Self> {
        family::prepare()?;
        let cancelled = AtomicBool::new(false);
        let pace = Mutex::new(Pace::new(timeout, memory_mebibytes << 20));
        Ok(Self { program, timeout, memory_mebibytes, byte_for_byte, cancelled, pace })
    }

    pub(super) fn pace(&self) -> Pace {
        *lock(&self.pace)
    }

    pub(super) fn trial<G: Judged>(&self, cases: &[Case<G>], time: Duration) -> Result<Trial<G>> {
        let outcomes = G::scout().play_batch(cases);
        let expected = judge::answers::<G>(1, &outcomes);
        let limits = Limits {
            time,
            memory_mebibytes: self.memory_mebibytes,
            stdout_bytes: 2 * expected.len() + SPARE_OUTPUT_BYTES,
            cancelled: &self.cancelled,
        };
        let run = process::run(self.program, &judge::input(cases), &limits)?;
        let too_much_memory =
            || (Verdict::MLE, format!("needs more than {} MiB", self.memory_mebibytes));
        let said = |words: &&str| memchr::memmem::find(&run.stderr, words.as_bytes()).is_some();
        let (verdict, cause) = match run.ending {
            Ending::Interrupted => return Err(Interrupted.into()),
            Ending::OutOfTime => (Verdict::TLE, format!("does not finish in {:?}", self.timeout)),
            Ending::TooMuchOutput => (Verdict::OLE, "prints far more than the answers".to_owned()),
            Ending::OutOfMemory => too_much_memory(),
            Ending::Exited(status) if status.success() => {
                match output::judge(&expected, &run.stdout, self.byte_for_byte) {
                    Verdict::PE => {
                        (Verdict::PE, "prints the right answer with the wrong spacing".to_owned())
                    }
                    verdict => (verdict, "prints a wrong answer".to_owned()),
                }
            }
            Ending::Exited(_) if OUT_OF_MEMORY_WORDS.iter().any(said) => too_much_memory(),
            Ending::Exited(status) => match status.signal() {
                Some(signal) => (Verdict::RE, format!("is killed by {}", signal_name(signal))),
                None => (
                    Verdict::RE,
                    format!("exits with status {}", status.code().unwrap_or_default()),
                ),
            },
        };
        if verdict <= Verdict::WA {
            lock(&self.pace).learn(cases.len(), run.elapsed, run.peak_bytes);
        }
        Ok(Trial { cases: cases.to_vec(), outcomes, expected, run, verdict, cause })
    }

    /// The worst trial of these cases. A batch that takes too long is run again in pieces, so TLE
    /// is given only to one case alone, or to cases that finish apart and hang together.
    pub(super) fn settle<G: Judged>(&self, cases: &[Case<G>]) -> Result<Trial<G>> {
        if cases.len() == 1 {
            return self.trial(cases, self.timeout);
        }
        let whole = self.trial(cases, self.pace().patience(cases.len()))?;
        let may_hide_a_slow_case = whole.verdict <= Verdict::PE && whole.run.elapsed > self.timeout;
        if whole.verdict != Verdict::TLE && !may_hide_a_slow_case {
            return Ok(whole);
        }
        let mut rest = cases;
        let mut apart = Duration::ZERO;
        while !rest.is_empty() {
            let size = self.pace().usual_size().min(cases.len().div_ceil(2)).min(rest.len());
            let piece = self.settle(&rest[..size])?;
            if piece.verdict > Verdict::PE {
                return Ok(piece);
            }
            rest = &rest[size..];
            apart += piece.run.elapsed;
        }
        if may_hide_a_slow_case {
            Ok(whole)
        } else {
            self.trial(cases, self.timeout + HUNG_TOGETHER_FACTOR * apart)
        }
    }
}

impl<G: Judged> Trial<G> {
    /// The line of output that the verdict rests on, or where the output stops.
    pub fn difference(&self, byte_for_byte: bool) -> Option<output::Difference<'_>> {
        match self.verdict {
            Verdict::PE => {
                output::first_difference(&self.expected, &self.run.stdout, byte_for_byte)
            }
            _ => output::first_wrong_line(&self.expected, &self.run.stdout),
        }
    }

    /// Whether `other` fails in the same way: for a wrong answer, with the same words.
    pub fn fails_like(&self, other: &Self) -> bool {
        let words = |trial: &Self| {
            let letters = |line: Option<&[u8]>| {
                line.map(|line| {
                    line.iter().copied().filter(u8::is_ascii_alphabetic).collect::<Vec<_>>()
                })
            };
            trial
                .difference(false)
                .filter(|_| trial.verdict == Verdict::WA)
                .map(|(_, expected, actual)| [expected, actual].map(letters))
        };
        self.verdict == other.verdict
            && self.cause == other.cause
            && (self.cases.len() != other.cases.len() || words(self) == words(other))
    }
}
