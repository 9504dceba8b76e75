//! What a run of a program is given, and what comes of it. Tests put a fake behind this, which
//! reports a time without spending it.

use std::ffi::OsStr;
use std::process::ExitStatus;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Result;

/// A program that only sleeps is stopped after this many times its limit.
const SLEEP_DISCOUNT: u32 = 3;

pub(crate) trait Executor: Send + Sync {
    /// Each run is a new process.
    fn run(&self, job: &Job) -> Result<Run>;
}

pub(crate) struct Job<'a> {
    pub arguments: &'a [&'a OsStr],
    pub input: &'a [u8],
    pub environment: Vec<(&'static str, String)>,
    pub limits: Limits,
    /// A timed program is started in the way that adds least to its time.
    pub is_timed: bool,
    /// The one core that it is to run on.
    pub core: Option<usize>,
    /// Ends the run as Ctrl-C does.
    pub cancelled: &'a AtomicBool,
}

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// For [`Run::judged_time`].
    pub time: Duration,
    pub memory_mebibytes: u64,
    pub stdout_bytes: u64,
    /// How much of the end of standard error is kept.
    pub stderr_kept_bytes: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Exited(ExitStatus),
    OutOfTime,
    OutOfMemory,
    TooMuchOutput,
    Interrupted,
}

pub(crate) struct Run {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    /// The end of standard error.
    pub stderr: Vec<u8>,
    /// The CPU time of all its processes.
    pub cpu: Duration,
    /// The time in which all of them slept. Waiting for a core is neither.
    pub asleep: Duration,
    /// From start to end by the clock, and whether it was seen to work on several cores at once.
    pub elapsed: Duration,
    pub is_parallel: bool,
    pub peak_bytes: u64,
}

impl Run {
    /// The time that the limit applies to.
    pub fn judged_time(&self) -> Duration {
        self.cpu + self.asleep / SLEEP_DISCOUNT
    }

    pub fn exit_code(&self) -> Option<i32> {
        if let Ending::Exited(status) = self.ending { status.code() } else { None }
    }
}

impl Default for Run {
    fn default() -> Self {
        Self {
            ending: Ending::Exited(ExitStatus::default()),
            stdout: Vec::new(),
            stderr: Vec::new(),
            cpu: Duration::ZERO,
            asleep: Duration::ZERO,
            elapsed: Duration::MAX,
            is_parallel: false,
            peak_bytes: 0,
        }
    }
}
