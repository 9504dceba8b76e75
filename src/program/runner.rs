//! Runs a program on one input, within a judge's limits, and gives the verdict.

use std::ffi::OsStr;
use std::os::unix::process::ExitStatusExt;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread::{self, ThreadId};
use std::time::Duration;

use anyhow::{Result, bail};
use bstr::ByteSlice;
use rustc_hash::FxHashMap;

use super::build::Program;
use super::fork_server::ForkServer;
use super::pace::Pace;
use super::process::{self, Ending, Limits, Run};
use super::{family, java, output, sanitizer};
use crate::isolate::lock;
use crate::model::Verdict;
use crate::text::signal_name;

/// Far more than any debugging output that a person would leave in.
const SPARE_OUTPUT_BYTES: usize = 32 << 20;
/// What runtimes say when they are refused memory, before any limit of ours is reached.
const OUT_OF_MEMORY_WORDS: [&str; 4] =
    ["std::bad_alloc", "OutOfMemoryError", "MemoryError", "memory allocation of"];

/// Enough for a sanitizer's whole report.
const STDERR_KEPT_BYTES: usize = 256 << 10;
const TRACE_VARIABLE: &str = "TWINDECK_TRACE";
/// Enough for the moves of the longest game that the oracle plays.
const TRACE_BYTES: usize = 64 << 20;
/// Sanitizers take up to this many times the time, and half as many times the memory.
const SANITIZER_COST: u32 = 10;
/// ASan also holds back freed memory.
const SANITIZER_MEBIBYTES: u64 = 512;
/// A brute force gets this many times a solution's time, and at least this much memory.
const HELPER_COST: u32 = 5;
const HELPER_MEBIBYTES: u64 = 4096;

/// The user has pressed Ctrl-C, or another run has already failed.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub(super) struct Interrupted;

/// A program, its limits, and what is known of its speed.
pub(crate) struct Runner<'a> {
    pub(super) program: &'a Program,
    pub(super) timeout: Duration,
    memory_mebibytes: u64,
    stack_mebibytes: Option<u64>,
    pub(super) byte_for_byte: bool,
    pub(super) is_sanitized: bool,
    /// While it is set, runs end at once with [`Interrupted`].
    pub(super) cancelled: AtomicBool,
    pub(super) pace: Mutex<Pace>,
    /// Once it is cleared, each run is a new start.
    pub(super) forks: AtomicBool,
    /// Each thread's own, between its runs.
    fork_servers: Mutex<FxHashMap<ThreadId, ForkServer>>,
}

/// One run of the program, judged.
pub(crate) struct Attempt {
    pub(super) run: Run,
    pub(super) verdict: Verdict,
    /// The verdict in words, such as `is killed by SIGSEGV`.
    pub(super) cause: String,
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
            stack_mebibytes: Some(memory_mebibytes),
            byte_for_byte,
            is_sanitized: false,
            cancelled,
            pace,
            forks: AtomicBool::new(program.has_fork_server),
            fork_servers: Mutex::default(),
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

    /// For a generator, reference, validator or checker, which may be far slower than a solution.
    pub fn for_helper(&self) -> Result<Self> {
        let timeout = self.timeout.saturating_mul(HELPER_COST);
        let memory = self.memory_mebibytes.max(HELPER_MEBIBYTES);
        let runner = Self::new(self.program, timeout, memory, false)?;
        Ok(Self { stack_mebibytes: None, ..runner })
    }

    fn run_within(&self, limits: &Limits, arguments: &[&OsStr], input: &[u8]) -> Result<Run> {
        if self.forks.load(SeqCst) {
            let idle = lock(&self.fork_servers).remove(&thread::current().id());
            let mut server = match idle {
                Some(server) => server,
                None => ForkServer::start(self.program, arguments, limits, self.environment())?,
            };
            if let Some(run) = server.run(arguments, input, limits)? {
                if server.runs_left > 0 {
                    lock(&self.fork_servers).insert(thread::current().id(), server);
                }
                return Ok(run);
            }
            self.forks.store(false, SeqCst);
        }
        process::run(self.program, arguments, input, limits, &self.environment())
    }

    /// A run that is not judged.
    pub(super) fn run(
        &self,
        arguments: &[&OsStr],
        input: &[u8],
        stdout_bytes: usize,
    ) -> Result<Run> {
        let limits = Limits { stdout_bytes, ..self.limits(self.timeout, 0) };
        self.run_within(&limits, arguments, input)
    }

    /// What the program writes to standard error when it is asked for its moves in one case.
    pub(super) fn trace(&self, input: &[u8]) -> Result<Vec<u8>> {
        let limits = Limits { stderr_kept_bytes: TRACE_BYTES, ..self.limits(self.timeout, 0) };
        let mut environment = self.environment();
        environment.push((TRACE_VARIABLE, "1".to_owned()));
        Ok(process::run(self.program, &[], input, &limits, &environment)?.stderr)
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

    /// A run whose output must be the `answer`.
    pub(super) fn attempt(&self, input: &[u8], answer: &[u8], time: Duration) -> Result<Attempt> {
        self.attempt_with(input, answer.len(), time, |output| {
            Ok(output::judge(answer, output, self.byte_for_byte))
        })
    }

    /// If the program ends well, `judge` says whether its output is AC, PE or WA.
    pub(super) fn attempt_with(
        &self,
        input: &[u8],
        answer_bytes: usize,
        time: Duration,
        judge: impl FnOnce(&[u8]) -> Result<Verdict>,
    ) -> Result<Attempt> {
        let limits = self.limits(time, answer_bytes);
        let run = self.run_within(&limits, &[], input)?;
        let diagnosis = sanitizer::diagnose(&run.stderr).filter(|found| !found.is_stack_overflow);
        let (mut verdict, cause) = match run.ending {
            Ending::Exited(status) if status.success() => match judge(&run.stdout)? {
                Verdict::PE => {
                    (Verdict::PE, "prints the right answer with the wrong spacing".to_owned())
                }
                verdict => (verdict, "prints a wrong answer".to_owned()),
            },
            Ending::Exited(_) if diagnosis.is_some() => {
                let fault = diagnosis.as_ref().map_or("", |found| &found.fault);
                (Verdict::RE, format!("is stopped for {fault}"))
            }
            _ => self.bad_ending(&run)?,
        };
        if self.is_sanitized {
            match verdict {
                // Spacing is the plain build's to answer for.
                Verdict::PE => verdict = Verdict::AC,
                Verdict::RE if diagnosis.is_some() => {}
                // A batch that takes long is run again in pieces.
                Verdict::TLE if time < self.timeout => {}
                Verdict::AC | Verdict::WA => {}
                _ => bail!("the sanitized build {cause}"),
            }
        }
        Ok(Attempt { run, verdict, cause })
    }

    /// The verdict and its cause, for a run that did not exit with 0.
    pub(super) fn bad_ending(&self, run: &Run) -> Result<(Verdict, String)> {
        let too_much_memory =
            || (Verdict::MLE, format!("needs more than {} MiB", self.memory_mebibytes));
        let said = |words: &&str| run.stderr.contains_str(words);
        Ok(match run.ending {
            Ending::Interrupted => return Err(Interrupted.into()),
            Ending::OutOfTime => (Verdict::TLE, format!("does not finish in {:?}", self.timeout)),
            Ending::TooMuchOutput => (Verdict::OLE, "prints far more than the answers".to_owned()),
            Ending::OutOfMemory => too_much_memory(),
            Ending::Exited(_) if OUT_OF_MEMORY_WORDS.iter().any(said) => too_much_memory(),
            Ending::Exited(status) => match status.signal() {
                Some(signal) => (Verdict::RE, format!("is killed by {}", signal_name(signal))),
                None => (
                    Verdict::RE,
                    format!("exits with status {}", status.code().unwrap_or_default()),
                ),
            },
        })
    }
}

impl Attempt {
    /// The line of output that the verdict rests on, or where the output stops.
    pub(super) fn difference<'a>(
        &'a self,
        answer: &'a [u8],
        byte_for_byte: bool,
    ) -> Option<output::Difference<'a>> {
        match self.verdict {
            Verdict::PE => output::first_difference(answer, &self.run.stdout, byte_for_byte),
            _ => output::first_wrong_line(answer, &self.run.stdout),
        }
    }

    pub(super) fn fails_like(&self, other: &Self) -> bool {
        self.verdict == other.verdict && self.cause == other.cause
    }
}
