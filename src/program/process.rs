//! One run of a program, within limits on time, memory and output.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Seek};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tempfile::TempDir;

use super::build::Program;
use super::family::{Family, Usage};
use super::pipe::Pipe;
use crate::isolate::{interrupted, lock};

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
    /// With `None`, the program is not [confined](Family::spawn), and starts sooner.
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

/// What was seen while a program ran.
#[derive(Default)]
pub(super) struct Watched {
    /// Why it has to be stopped, unless it has ended by itself.
    pub stopped: Option<Ending>,
    used: Usage,
    asleep: Duration,
}

/// A started program, and the files that it reads and writes.
pub(super) struct Process {
    pub family: Family,
    exit_signal: Option<OwnedFd>,
    /// A file, as on the judges: the program may read it late, or never, and nobody blocks.
    stdin: File,
    stdout: Pipe,
    stderr: Pipe,
    /// Its own folder, so that files it writes meet no other run's and are thrown away.
    scratch: Option<TempDir>,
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
    let mut process = Process::start(program, arguments, input, limits, environment, None)?;
    let watched = process.watch(limits, None)?;
    let (status, usage) = process.family.end()?;
    // Looking into a folder costs less than removing it and making another.
    if !process.has_left_files() {
        lock(&program.spare_folders).extend(process.scratch.take());
    }
    process.conclude(watched, status, usage, limits)
}

fn rewrite(file: &mut File, bytes: &[u8]) -> Result<()> {
    let written = file.write_all_at(bytes, 0).and_then(|()| file.set_len(bytes.len() as u64));
    written.and_then(|()| file.rewind()).context("cannot write a temporary file")
}

impl Process {
    /// With a `socket`, the program is a fork server, and inherits it.
    pub fn start(
        program: &Program,
        arguments: &[&OsStr],
        input: &[u8],
        limits: &Limits,
        environment: &[(&str, String)],
        socket: Option<BorrowedFd>,
    ) -> Result<Self> {
        let mut stdin = unnamed_file().context("cannot make a temporary file")?;
        rewrite(&mut stdin, input)?;
        let mut command = Command::new(&program.command[0]);
        command
            .args(&program.command[1..])
            .args(arguments)
            .stdin(stdin.try_clone()?)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let scratch = program.take_scratch_folder().context("cannot make a temporary folder")?;
        if let Some(folder) = &scratch {
            command.current_dir(folder);
        } else if let Some(folder) = &program.started_in {
            command.current_dir(folder);
        }
        command.envs(environment.iter().map(|(name, value)| (name, value)));
        let stack_bytes = limits.stack_mebibytes.map(|mebibytes| mebibytes << 20);
        let mut family = Family::spawn(&mut command, stack_bytes, socket)
            .with_context(|| format!("cannot run {}", program.command[0].display()))?;
        Ok(Self {
            stdout: Pipe::new(family.child.stdout.take())?,
            stderr: Pipe::new(family.child.stderr.take())?,
            exit_signal: family.exit_signal(),
            family,
            stdin,
            scratch,
        })
    }

    pub fn give_input(&mut self, input: &[u8]) -> Result<()> {
        rewrite(&mut self.stdin, input)
    }

    pub fn has_left_files(&self) -> bool {
        let Some(folder) = &self.scratch else { return false };
        !fs::read_dir(folder).is_ok_and(|mut files| files.next().is_none())
    }

    /// Until the program exits or has to be stopped, or there is a `reply` to read.
    pub fn watch(&mut self, limits: &Limits, reply: Option<BorrowedFd>) -> Result<Watched> {
        let memory_limit = limits.memory_mebibytes << 20;
        let mut checked = Instant::now();
        let mut interval = FIRST_CHECK;
        let mut nap = Duration::from_micros(50);
        let Watched { mut stopped, mut used, mut asleep } = Watched::default();
        while stopped.is_none() && !self.family.has_exited()? {
            let exit_signal = self.exit_signal.as_ref().map(AsFd::as_fd);
            let open = [reply, exit_signal, self.stdout.open_end(), self.stderr.open_end()];
            let open = open.into_iter().flatten();
            let mut open: Vec<_> =
                open.map(|end| PollFd::from_borrowed_fd(end, PollFlags::IN)).collect();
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
            let has_reply = reply.is_some() && !open[0].revents().is_empty();
            self.drain(limits)?;
            if interrupted() || limits.cancelled.load(SeqCst) {
                stopped = Some(Ending::Interrupted);
            } else if self.stdout.total > limits.stdout_bytes
                || self.stderr.total > STDERR_LIMIT_BYTES
            {
                stopped = Some(Ending::TooMuchOutput);
            } else if has_reply {
                break;
            } else if checked.elapsed() >= interval {
                interval = CHECK_INTERVAL.min(2 * interval);
                let now = self.family.usage(memory_limit);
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
        Ok(Watched { stopped, used, asleep })
    }

    fn drain(&mut self, limits: &Limits) -> io::Result<()> {
        self.stdout.drain(usize::MAX)?;
        self.stderr.drain(limits.stderr_kept_bytes)
    }

    /// Once the program has ended, with this `status` and `usage`.
    pub fn conclude(
        &mut self,
        watched: Watched,
        status: ExitStatus,
        usage: Usage,
        limits: &Limits,
    ) -> Result<Run> {
        let cpu = usage.cpu.max(watched.used.cpu);
        let peak_bytes = usage.peak_bytes.max(watched.used.peak_bytes);
        let time = cpu + watched.asleep / SLEEP_DISCOUNT;
        let ending = match watched.stopped {
            Some(ending) => ending,
            None if peak_bytes >= limits.memory_mebibytes << 20 => Ending::OutOfMemory,
            None => Ending::Exited(status),
        };
        self.drain(limits)?;
        let (stdout, stderr) = (self.stdout.take(), self.stderr.take());
        // The program's standard input shares its position with ours.
        let has_read_input = self.stdin.stream_position()? > 0;
        Ok(Run { ending, stdout, stderr, time, cpu, has_read_input, peak_bytes })
    }
}
