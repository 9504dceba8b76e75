//! One run of a program, within limits on time, memory and output.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::fd::OwnedFd;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::build::Program;
use super::family::{self, Family, Usage};
use crate::isolate::interrupted;

const CHECK_INTERVAL: Duration = Duration::from_millis(10);
/// The intervals double from this, so that a short run's memory is seen too.
const FIRST_CHECK: Duration = Duration::from_micros(2500);
/// A program that only sleeps is stopped after this many times its limit.
const SLEEP_DISCOUNT: u32 = 3;
/// Standard error is for debugging and is mostly thrown away, so it may be much longer.
const STDERR_LIMIT_BYTES: usize = 256 << 20;

pub(super) struct Limits<'a> {
    /// For [`Run::time`].
    pub time: Duration,
    pub memory_mebibytes: u64,
    /// Each new thread reserves this much too, so more than the machine has would stop it starting.
    /// With `None`, the program is not [confined](family::confine), and starts sooner.
    pub stack_mebibytes: Option<u64>,
    pub stdout_bytes: usize,
    /// How much of the end of standard error is kept.
    pub stderr_kept_bytes: usize,
    /// Ends the run as Ctrl-C does.
    pub cancelled: &'a AtomicBool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Exited(ExitStatus),
    OutOfTime,
    OutOfMemory,
    TooMuchOutput,
    Interrupted,
}

pub(super) struct Run {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    /// The end of standard error.
    pub stderr: Vec<u8>,
    /// The CPU time of all its processes, and a share of the time that all were asleep. Waiting for
    /// a core costs nothing, so a busy machine does not add to it.
    pub time: Duration,
    pub cpu: Duration,
    pub has_read_input: bool,
    pub peak_bytes: u64,
}

struct Pipe {
    file: Option<File>,
    bytes: Vec<u8>,
    total: usize,
    limit: usize,
    kept: usize,
}

impl Pipe {
    fn new(end: Option<impl Into<OwnedFd>>, limit: usize, kept: usize) -> io::Result<Self> {
        let file = end.map(|end| File::from(end.into()));
        file.iter().try_for_each(|file| rustix::io::ioctl_fionbio(file, true))?;
        Ok(Self { file, bytes: Vec::new(), total: 0, limit, kept })
    }

    /// Reads what is there now, up to a mebibyte, which is all that a pipe can hold.
    fn drain(&mut self) -> io::Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        let before = self.bytes.len();
        match file.take(1 << 20).read_to_end(&mut self.bytes) {
            Ok(count) if count < 1 << 20 => self.file = None,
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
            _ => {}
        }
        self.total += self.bytes.len() - before;
        // Not each time, which would move the whole buffer for every read.
        if self.bytes.len() / 2 > self.kept {
            self.bytes.drain(..self.bytes.len() - self.kept);
        }
        Ok(())
    }
}

/// A file system's journal would take a tenth of a short run's time.
#[cfg(target_os = "linux")]
fn unnamed_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

#[cfg(not(target_os = "linux"))]
fn unnamed_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub(super) fn run(
    program: &Program,
    arguments: &[&OsStr],
    input: &[u8],
    limits: &Limits,
    environment: &[(&str, String)],
) -> Result<Run> {
    // A file, as on the judges: the program may read it late, or never, and nobody blocks.
    let mut stdin = unnamed_file().context("cannot make a temporary file")?;
    stdin
        .write_all(input)
        .and_then(|()| stdin.rewind())
        .context("cannot write a temporary file")?;
    let mut command = Command::new(&program.command[0]);
    command
        .args(&program.command[1..])
        .args(arguments)
        .stdin(stdin.try_clone()?)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    // A folder for each run, so that files it writes meet no other run's and are thrown away.
    let scratch = program.take_scratch_folder().context("cannot make a temporary folder")?;
    if let Some(folder) = &scratch {
        command.current_dir(folder);
    } else if let Some(folder) = &program.started_in {
        command.current_dir(folder);
    }
    command.envs(environment.iter().map(|(name, value)| (name, value)));

    let memory_limit = limits.memory_mebibytes << 20;
    if let Some(mebibytes) = limits.stack_mebibytes {
        family::confine(&mut command, mebibytes << 20);
    }
    let mut family = Family::spawn(&mut command)
        .with_context(|| format!("cannot run {}", program.command[0].display()))?;
    let mut pipes = [
        Pipe::new(family.child.stdout.take(), limits.stdout_bytes, usize::MAX)?,
        Pipe::new(family.child.stderr.take(), STDERR_LIMIT_BYTES, limits.stderr_kept_bytes)?,
    ];
    let exit_signal = family.exit_signal();
    let mut checked = Instant::now();
    let mut interval = FIRST_CHECK;
    let mut nap = Duration::from_micros(50);
    let mut used = Usage::default();
    let mut asleep = Duration::ZERO;
    let mut stopped = None;
    while stopped.is_none() && !family.has_exited()? {
        let mut open: Vec<_> = pipes
            .iter()
            .flat_map(|pipe| &pipe.file)
            .map(|file| PollFd::new(file, PollFlags::IN))
            .collect();
        open.extend(exit_signal.iter().map(|signal| PollFd::new(signal, PollFlags::IN)));
        // With nothing to wait on, both pipes are closed and the exit is usually moments away.
        let wait = if open.is_empty() {
            nap = interval.min(nap * 2);
            nap
        } else {
            interval
        };
        match poll(&mut open, Some(&Timespec::try_from(wait)?)) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        pipes.iter_mut().try_for_each(Pipe::drain)?;
        if interrupted() || limits.cancelled.load(SeqCst) {
            stopped = Some(Ending::Interrupted);
        } else if pipes.iter().any(|pipe| pipe.total > pipe.limit) {
            stopped = Some(Ending::TooMuchOutput);
        } else if checked.elapsed() >= interval {
            interval = CHECK_INTERVAL.min(2 * interval);
            let now = family.usage(memory_limit);
            if !now.is_runnable && !used.is_runnable && now.cpu <= used.cpu {
                asleep += checked.elapsed();
            }
            checked = Instant::now();
            let peak_bytes = now.peak_bytes.max(used.peak_bytes);
            used = Usage { cpu: now.cpu.max(used.cpu), peak_bytes, ..now };
            if used.peak_bytes >= memory_limit {
                stopped = Some(Ending::OutOfMemory);
            } else if used.cpu + asleep / SLEEP_DISCOUNT > limits.time {
                stopped = Some(Ending::OutOfTime);
            }
        }
    }
    let (status, Usage { peak_bytes, cpu, .. }) = family.end()?;
    let (cpu, peak_bytes) = (cpu.max(used.cpu), peak_bytes.max(used.peak_bytes));
    if let Some(folder) = scratch {
        program.return_scratch_folder(folder);
    }
    let time = cpu + asleep / SLEEP_DISCOUNT;
    let ending = match stopped {
        Some(ending) => ending,
        None if peak_bytes >= memory_limit => Ending::OutOfMemory,
        None => Ending::Exited(status),
    };
    pipes.iter_mut().try_for_each(Pipe::drain)?;
    let [stdout, stderr] = pipes.map(|pipe| pipe.bytes);
    // The program's standard input shares its position with ours.
    let has_read_input = stdin.stream_position()? > 0;
    Ok(Run { ending, stdout, stderr, time, cpu, has_read_input, peak_bytes })
}
