//! Runs a program on one input, within a judge's limits, and gives the verdict.

use std::ffi::OsStr;
use std::os::unix::process::ExitStatusExt;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use bstr::ByteSlice;
use tempfile::TempDir;

use super::batch_size::BatchSizer;
use super::exec::{self, Diagnosis, Ending, Executor, Job, Limits, Run};
use super::output;
use crate::diff::isolate::lock;
use crate::model::Verdict;
use crate::text::signal_name;

/// Far more than any debugging output that a person would leave in.
const SPARE_OUTPUT_BYTES: u64 = 32 << 20;
/// What runtimes say when they are refused memory, before any limit of ours is reached.
const OUT_OF_MEMORY_WORDS: [&str; 4] =
    ["std::bad_alloc", "OutOfMemoryError", "MemoryError", "memory allocation of"];
/// Enough for a sanitizer's whole report.
const STDERR_KEPT_BYTES: u64 = 256 << 10;
const TRACE_VARIABLE: &str = "TWINDECK_TRACE";
/// Enough for the moves of the longest game that the oracle plays.
const TRACE_BYTES: u64 = 64 << 20;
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

/// What a solution is held to.
#[derive(Clone, Copy)]
pub(crate) struct Judge {
    /// For one case.
    pub timeout: Duration,
    pub memory_mebibytes: u64,
    pub byte_for_byte: bool,
}

/// What a program is being run for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// The test of an ordinary build.
    Plain,
    /// The search for undefined behaviour, in which time and memory are not judged.
    Sanitized,
    Timed,
    /// It is a generator, reference, validator or checker, which may be far slower than a solution.
    Helper,
}

/// A program, its limits, and what is known of its speed.
pub(crate) struct Runner {
    executor: Arc<dyn Executor>,
    pub(super) purpose: Purpose,
    pub(super) judge: Judge,
    /// While it is set, runs end at once with [`Interrupted`].
    pub(super) cancelled: AtomicBool,
    /// The one core that its runs are kept to.
    pub(super) core: Mutex<Option<usize>>,
    /// Where a timed Python program keeps its compiled modules.
    python_cache: Option<TempDir>,
    pub(super) sizer: Mutex<BatchSizer>,
}

/// One run of the program on a test, judged.
pub(crate) struct Trial<T> {
    pub(super) test: T,
    pub(super) attempt: Attempt,
}

pub(super) struct Attempt {
    pub run: Run,
    pub verdict: Verdict,
    /// The verdict in words, such as `is killed by SIGSEGV`.
    pub cause: String,
    /// What a sanitizer stopped it for.
    pub diagnosis: Option<Diagnosis>,
}

impl Runner {
    pub(super) fn new(executor: Arc<dyn Executor>, mut judge: Judge, purpose: Purpose) -> Self {
        match purpose {
            Purpose::Plain | Purpose::Timed => {}
            Purpose::Sanitized => {
                judge.timeout *= SANITIZER_COST;
                judge.memory_mebibytes *= u64::from(SANITIZER_COST) / 2;
                judge.memory_mebibytes += SANITIZER_MEBIBYTES;
            }
            Purpose::Helper => {
                judge.timeout *= HELPER_COST;
                judge.memory_mebibytes = judge.memory_mebibytes.max(HELPER_MEBIBYTES);
            }
        }
        let sizer = Mutex::new(BatchSizer::new(judge.timeout, judge.memory_mebibytes << 20));
        let python_cache = (purpose == Purpose::Timed).then(tempfile::tempdir).and_then(Result::ok);
        Self {
            python_cache,
            executor,
            purpose,
            judge,
            cancelled: AtomicBool::new(false),
            core: Mutex::default(),
            sizer,
        }
    }

    pub(super) fn sizer(&self) -> BatchSizer {
        *lock(&self.sizer)
    }

    fn job<'a>(&'a self, input: &'a [u8]) -> Job<'a> {
        let Judge { timeout, memory_mebibytes, .. } = self.judge;
        let mut environment = Vec::from(exec::java_environment(memory_mebibytes));
        for (name, options) in exec::SANITIZER_OPTIONS {
            if self.purpose == Purpose::Sanitized || std::env::var_os(name).is_none() {
                environment.push((name, options.to_owned()));
            }
        }
        // No run writes a `__pycache__`, and no timed run is favoured by one that is there.
        environment.push((
            "PYTHONDONTWRITEBYTECODE",
            if self.python_cache.is_some() { "" } else { "1" }.into(),
        ));
        environment.extend(
            self.python_cache
                .iter()
                .map(|it| ("PYTHONPYCACHEPREFIX", it.path().display().to_string())),
        );
        let limits = Limits {
            time: timeout,
            memory_mebibytes,
            stdout_bytes: SPARE_OUTPUT_BYTES,
            stderr_kept_bytes: STDERR_KEPT_BYTES,
        };
        let is_timed = self.purpose == Purpose::Timed;
        Job {
            arguments: &[],
            input,
            environment,
            limits,
            is_timed,
            core: *lock(&self.core),
            cancelled: &self.cancelled,
        }
    }

    /// A run that is not judged.
    pub(super) fn run(&self, arguments: &[&OsStr], input: &[u8], stdout_bytes: u64) -> Result<Run> {
        let mut job = Job { arguments, ..self.job(input) };
        job.limits.stdout_bytes = stdout_bytes;
        self.executor.run(&job)
    }

    /// A run that fills the caches, for which it may need more than its usual time.
    pub(super) fn warm_up(&self, input: &[u8]) -> Result<()> {
        let mut job = self.job(input);
        job.limits.time *= HELPER_COST;
        self.executor.run(&job).map(drop)
    }

    /// What the program writes to standard error when it is asked for its moves in one case.
    pub(super) fn trace(&self, input: &[u8]) -> Result<Vec<u8>> {
        let mut job = self.job(input);
        job.limits.stderr_kept_bytes = TRACE_BYTES;
        job.environment.push((TRACE_VARIABLE, "1".to_owned()));
        Ok(self.executor.run(&job)?.stderr)
    }

    /// If the program ends well, `judge` says whether its output is AC, PE or WA.
    pub(super) fn attempt(
        &self,
        input: &[u8],
        answer: &[u8],
        time: Duration,
        judge: impl FnOnce(&[u8]) -> Result<Verdict>,
    ) -> Result<Attempt> {
        let mut job = self.job(input);
        job.limits.time = time;
        job.limits.stdout_bytes += 2 * answer.len() as u64;
        let run = self.executor.run(&job)?;
        let has_failed = matches!(run.ending, Ending::Exited(status) if !status.success());
        let diagnosis = if has_failed { exec::diagnose(&run.stderr) } else { None };
        let (verdict, cause) = if let Some(Diagnosis { fault, .. }) = &diagnosis {
            (Verdict::RE, format!("is stopped for {fault}"))
        } else if run.exit_code() != Some(0) {
            self.bad_ending(&run)?
        } else {
            match judge(&run.stdout)? {
                // Spacing is the plain build's to answer for.
                Verdict::PE if self.purpose == Purpose::Sanitized => (Verdict::AC, String::new()),
                Verdict::PE => {
                    (Verdict::PE, "prints the right answer with the wrong spacing".to_owned())
                }
                verdict => (verdict, "prints a wrong answer".to_owned()),
            }
        };
        Ok(Attempt { run, verdict, cause, diagnosis })
    }

    /// The verdict and its cause, for a run that did not exit with 0.
    pub(super) fn bad_ending(&self, run: &Run) -> Result<(Verdict, String)> {
        let Judge { timeout, memory_mebibytes, .. } = self.judge;
        let too_much_memory = || (Verdict::MLE, format!("needs more than {memory_mebibytes} MiB"));
        let said = |words: &&str| run.stderr.contains_str(words);
        Ok(match run.ending {
            Ending::Interrupted => return Err(Interrupted.into()),
            Ending::OutOfTime => (Verdict::TLE, format!("does not finish in {timeout:?}")),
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
    pub fn difference<'a>(
        &'a self,
        answer: &'a [u8],
        byte_for_byte: bool,
    ) -> Option<output::Difference<'a>> {
        match self.verdict {
            Verdict::PE => output::first_difference(answer, &self.run.stdout, byte_for_byte),
            _ => output::first_wrong_line(answer, &self.run.stdout),
        }
    }

    pub fn fails_like(&self, other: &Self) -> bool {
        self.verdict == other.verdict && self.cause == other.cause
    }
}
