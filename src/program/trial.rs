//! Runs a program on some cases and gives the verdict, telling a slow program from a hung one.

use std::os::unix::process::ExitStatusExt;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Result, bail};

use super::build::Program;
use super::layout::Layout;
use super::pace::Pace;
use super::process::{self, Ending, Limits, Run};
use super::{family, java, output, sanitizer};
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

/// Enough for a sanitizer's whole report.
const STDERR_KEPT_BYTES: usize = 256 << 10;
const TRACE_VARIABLE: &str = "TWINDECK_TRACE";
/// Enough for the moves of the longest game that the oracle plays.
const TRACE_BYTES: usize = 64 << 20;
/// Sanitizers take up to this many times the time, and half as many times the memory.
const SANITIZER_COST: u32 = 10;
/// ASan also holds back freed memory.
const SANITIZER_MEBIBYTES: u64 = 512;

/// The user has pressed Ctrl-C, or another run has already failed.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub(super) struct Interrupted;

/// A program, its limits, and what is known of its speed.
pub(crate) struct Runner<'a> {
    program: &'a Program,
    pub(super) timeout: Duration,
    memory_mebibytes: u64,
    stack_mebibytes: u64,
    pub(super) byte_for_byte: bool,
    pub(super) is_sanitized: bool,
    /// While it is set, runs end at once with [`Interrupted`].
    pub(super) cancelled: AtomicBool,
    pace: Mutex<Pace>,
}

/// One run of the program, judged.
pub(super) struct Trial<G: Judged> {
    pub cases: Vec<Case<G>>,
    pub outcomes: Vec<G::Outcome>,
    pub layout: Layout<G>,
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
        Ok(Self {
            program,
            timeout,
            memory_mebibytes,
            stack_mebibytes: memory_mebibytes,
            byte_for_byte,
            is_sanitized: false,
            cancelled,
            pace,
        })
    }

    /// For the same program built with sanitizers, whose time and memory are not judged.
    pub fn for_sanitized(&self, program: &'a Program) -> Result<Self> {
        let timeout = self.timeout.saturating_mul(SANITIZER_COST);
        let memory = self.memory_mebibytes * u64::from(SANITIZER_COST) / 2 + SANITIZER_MEBIBYTES;
        Ok(Self {
            is_sanitized: true,
            stack_mebibytes: self.stack_mebibytes,
            ..Self::new(program, timeout, memory, false)?
        })
    }

    /// What the program writes to standard error when it is asked for its moves in one case.
    pub(super) fn trace<G: Judged>(&self, case: &Case<G>) -> Result<Vec<u8>> {
        let limits = Limits { stderr_kept_bytes: TRACE_BYTES, ..self.limits(self.timeout, 0) };
        let mut environment = self.environment();
        environment.push((TRACE_VARIABLE, "1".to_owned()));
        Ok(process::run(self.program, &judge::input(&[*case]), &limits, &environment)?.stderr)
    }

    fn limits(&self, time: Duration, answer_bytes: usize) -> Limits<'_> {
        Limits {
            time,
            memory_mebibytes: self.memory_mebibytes,
            stack_mebibytes: self.stack_mebibytes,
            stdout_bytes: 2 * answer_bytes + SPARE_OUTPUT_BYTES,
            stderr_kept_bytes: STDERR_KEPT_BYTES,
            cancelled: &self.cancelled,
        }
    }

    fn environment(&self) -> Vec<(&'static str, String)> {
        let mut variables = vec![(java::OPTIONS_VARIABLE, java::options(self.memory_mebibytes))];
        for (name, options) in sanitizer::OPTIONS {
            if self.is_sanitized || std::env::var_os(name).is_none() {
                variables.push((name, options.to_owned()));
            }
        }
        variables
    }

    pub(super) fn pace(&self) -> Pace {
        *lock(&self.pace)
    }

    pub(super) fn trial<G: Judged>(
        &self,
        cases: &[Case<G>],
        layout: &Layout<G>,
        time: Duration,
    ) -> Result<Trial<G>> {
        let outcomes = G::scout().play_batch(cases);
        let expected = judge::answers::<G>(1, &outcomes);
        let limits = self.limits(time, expected.len());
        let run = process::run(self.program, &layout.input(cases), &limits, &self.environment())?;
        let too_much_memory =
            || (Verdict::MLE, format!("needs more than {} MiB", self.memory_mebibytes));
        let said = |words: &&str| memchr::memmem::find(&run.stderr, words.as_bytes()).is_some();
        let diagnosis = sanitizer::diagnose(&run.stderr).filter(|found| !found.is_stack_overflow);
        let (mut verdict, cause) = match run.ending {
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
            Ending::Exited(_) if diagnosis.is_some() => {
                let fault = diagnosis.as_ref().map_or("", |found| &found.fault);
                (Verdict::RE, format!("is stopped for {fault}"))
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
        if self.is_sanitized {
            match verdict {
                // Spacing is the plain build's to answer for.
                Verdict::PE => verdict = Verdict::AC,
                Verdict::RE if diagnosis.is_some() => {}
                // A batch that takes long is run again in pieces.
                Verdict::TLE if cases.len() > 1 && time < self.timeout => {}
                Verdict::AC | Verdict::WA => {}
                _ => bail!("the sanitized build {cause}"),
            }
        }
        if verdict <= Verdict::WA {
            lock(&self.pace).learn(cases.len(), run.time, run.peak_bytes);
        }
        Ok(Trial {
            cases: cases.to_vec(),
            outcomes,
            layout: layout.clone(),
            expected,
            run,
            verdict,
            cause,
        })
    }

    /// The worst trial of these cases. A batch that takes too long is run again in pieces, so TLE
    /// is given only to one case alone, or to cases that finish apart and hang together.
    pub(super) fn settle<G: Judged>(
        &self,
        cases: &[Case<G>],
        layout: &Layout<G>,
    ) -> Result<Trial<G>> {
        if cases.len() == 1 {
            return self.trial(cases, layout, self.timeout);
        }
        let whole = self.trial(cases, layout, self.pace().patience(cases.len()))?;
        let may_hide_a_slow_case = whole.verdict <= Verdict::PE && whole.run.time > self.timeout;
        if whole.verdict != Verdict::TLE && !may_hide_a_slow_case {
            return Ok(whole);
        }
        let mut rest = cases;
        let mut apart = Duration::ZERO;
        while !rest.is_empty() {
            let size = self.pace().usual_size().min(cases.len().div_ceil(2)).min(rest.len());
            let piece = self.settle(&rest[..size], layout)?;
            if piece.verdict > Verdict::PE {
                return Ok(piece);
            }
            rest = &rest[size..];
            apart += piece.run.time;
        }
        if may_hide_a_slow_case {
            Ok(whole)
        } else {
            self.trial(cases, layout, self.timeout + HUNG_TOGETHER_FACTOR * apart)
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
