//! Runs a program on some cases and gives the verdict, telling a slow program from a hung one.

use std::os::unix::process::ExitStatusExt;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Result;

use super::build::Program;
use super::process::{self, Ending, Limits, Run};
use super::{family, output};
use crate::isolate::guard::lock;
use crate::judge::{self, Judged};
use crate::model::{Case, Engine};
use crate::report::Verdict;
use crate::text::signal_name;

const SPARE_OUTPUT_BYTES: usize = 32 << 20;
/// What runtimes say when they are refused memory, before any limit of ours is reached.
const OUT_OF_MEMORY_WORDS: [&str; 4] =
    ["std::bad_alloc", "OutOfMemoryError", "MemoryError", "memory allocation of"];
const BATCH_TIME: Duration = Duration::from_millis(200);
const LONG_BATCH_TIME: Duration = Duration::from_millis(1500);
const LEAK_MARGIN: f64 = 1.2;

/// The user has pressed Ctrl-C, or another run has already failed.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub(super) struct Interrupted;

/// A program, its limits, and what is known of its speed.
pub(crate) struct Bench<'a> {
    program: &'a Program,
    pub(super) timeout: Duration,
    memory_mebibytes: u64,
    pub(super) byte_for_byte: bool,
    /// While it is set, runs end at once with [`Interrupted`].
    pub(super) cancelled: AtomicBool,
    pace: Mutex<Option<Pace>>,
}

#[derive(Clone, Copy)]
struct Pace {
    /// The quickest run so far, which stands for the time to start up.
    start_up: Duration,
    /// The least memory that a run has taken.
    base_bytes: u64,
    /// The latest of the larger batches.
    cases: usize,
    elapsed: Duration,
    peak_bytes: u64,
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

impl<'a> Bench<'a> {
    pub fn new(
        program: &'a Program,
        timeout: Duration,
        memory_mebibytes: u64,
        byte_for_byte: bool,
    ) -> Result<Self> {
        family::prepare()?;
        let (cancelled, pace) = Default::default();
        Ok(Self { program, timeout, memory_mebibytes, byte_for_byte, cancelled, pace })
    }

    /// As many cases as make starting up a small part of the run, growing by steps.
    pub(super) fn batch_size(&self) -> usize {
        self.cases_in(BATCH_TIME)
    }

    /// As many cases as are safely within the time limit, so that a leak has time to add up.
    pub(super) fn long_batch_size(&self) -> usize {
        self.cases_in(LONG_BATCH_TIME)
    }

    /// Enough cases to pass the memory limit, if memory grows so fast that they take no longer than
    /// one case may.
    pub(super) fn leaking_batch_size(&self) -> Option<usize> {
        let Pace { base_bytes, cases, elapsed, peak_bytes, .. } = (*lock(&self.pace))?;
        let room = (self.memory_mebibytes << 20).saturating_sub(base_bytes);
        let factor = LEAK_MARGIN * room as f64 / (peak_bytes - base_bytes).max(1) as f64;
        (factor <= self.timeout.div_duration_f64(elapsed))
            .then(|| (cases as f64 * factor) as usize + 1)
    }

    fn cases_in(&self, time: Duration) -> usize {
        lock(&self.pace).map_or(1, |Pace { start_up, cases, elapsed, .. }| {
            let target = time
                .max((10 * start_up).min(Duration::from_secs(1)))
                .max(start_up * 3 / 2)
                .min(self.timeout / 2);
            (cases as f64 * target.div_duration_f64(elapsed).min(8.0)).ceil() as usize
        })
    }

    /// When to stop waiting for a batch. Running out of this proves nothing by itself.
    pub(super) fn patience(&self, cases: usize) -> Duration {
        lock(&self.pace).map_or(self.timeout, |pace| {
            let expected = pace.start_up + pace.elapsed.mul_f64(cases as f64 / pace.cases as f64);
            Duration::from_millis(100) + 3 * expected
        })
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
            self.learn(cases.len(), &run);
        }
        Ok(Trial { cases: cases.to_vec(), outcomes, expected, run, verdict, cause })
    }

    fn learn(&self, cases: usize, &Run { elapsed, peak_bytes, .. }: &Run) {
        let mut pace = lock(&self.pace);
        let first = Pace { start_up: elapsed, base_bytes: peak_bytes, cases, elapsed, peak_bytes };
        let pace = pace.get_or_insert(first);
        pace.base_bytes = pace.base_bytes.min(peak_bytes);
        pace.start_up = pace.start_up.min(elapsed);
        if 2 * cases >= pace.cases || elapsed > pace.elapsed / 2 {
            (pace.cases, pace.elapsed, pace.peak_bytes) = (cases, elapsed, peak_bytes);
        }
    }

    /// The worst trial of these cases. A batch that takes too long is run again in pieces, so TLE
    /// is given only to one case alone, or to cases that finish apart and hang together.
    pub(super) fn settle<G: Judged>(&self, cases: &[Case<G>]) -> Result<Trial<G>> {
        if cases.len() == 1 {
            return self.trial(cases, self.timeout);
        }
        let whole = self.trial(cases, self.patience(cases.len()))?;
        let may_hide_a_slow_case = whole.verdict <= Verdict::PE && whole.run.elapsed > self.timeout;
        if whole.verdict != Verdict::TLE && !may_hide_a_slow_case {
            return Ok(whole);
        }
        let (mut rest, mut apart) = (cases, Duration::ZERO);
        while !rest.is_empty() {
            let size = self.batch_size().min(cases.len().div_ceil(2)).min(rest.len());
            let piece = self.settle(&rest[..size])?;
            if piece.verdict > Verdict::PE {
                return Ok(piece);
            }
            (rest, apart) = (&rest[size..], apart + piece.run.elapsed);
        }
        if may_hide_a_slow_case { Ok(whole) } else { self.trial(cases, self.timeout + 8 * apart) }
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
