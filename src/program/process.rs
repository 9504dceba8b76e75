//! One run of a program, within limits on time, memory and output.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::fd::OwnedFd;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::build::Program;
use super::family::Family;
use crate::isolate::interrupted;

const CHECK_INTERVAL: Duration = Duration::from_millis(10);
const STDERR_KEPT_BYTES: usize = 8 << 10;
/// Standard error is for debugging and is mostly thrown away, so it may be much longer.
const STDERR_LIMIT_BYTES: usize = 256 << 20;
/// The JVM repeats this variable on standard error.
pub(super) const JAVA_OPTIONS: &str = "JDK_JAVA_OPTIONS";

pub(super) struct Limits<'a> {
    pub time: Duration,
    pub memory_mebibytes: u64,
    pub stdout_bytes: usize,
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
    pub elapsed: Duration,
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
        self.bytes.drain(..self.bytes.len().saturating_sub(self.kept));
        Ok(())
    }
}

pub(super) fn run(program: &Program, input: &[u8], limits: &Limits) -> Result<Run> {
    // A file, as on the judges: the program may read it late, or never, and nobody blocks.
    let mut stdin = tempfile::tempfile().context("cannot make a temporary file")?;
    stdin
        .write_all(input)
        .and_then(|()| stdin.rewind())
        .context("cannot write a temporary file")?;
    let mut command = Command::new(&program.command[0]);
    command.args(&program.command[1..]).stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    // A folder for each run, so that files it writes meet no other run's and are thrown away.
    let scratch = program.folder.as_ref().map(tempfile::tempdir_in).transpose();
    let scratch = scratch.context("cannot make a temporary folder")?;
    if let Some(folder) = &scratch {
        command.current_dir(folder);
    }
    if std::env::var_os(JAVA_OPTIONS).is_none() {
        // Left alone, a JVM lets garbage fill a share of the whole machine before it collects.
        let heap = (limits.memory_mebibytes * 3 / 4)
            .min(limits.memory_mebibytes.saturating_sub(64))
            .max(8);
        // The serial collector needs the least memory, but a JVM refuses to be given two.
        let has_collector =
            program.command.iter().any(|word| word.as_encoded_bytes().ends_with(b"GC"));
        let collector = if has_collector { "" } else { "-XX:+UseSerialGC" };
        command.env(JAVA_OPTIONS, format!("-Xmx{heap}m -Xss64m -XX:-UsePerfData {collector}"));
    }

    let mut family = Family::spawn(&mut command)
        .with_context(|| format!("cannot run {}", program.command[0].display()))?;
    let started = Instant::now();
    let mut pipes = [
        Pipe::new(family.child.stdout.take(), limits.stdout_bytes, usize::MAX)?,
        Pipe::new(family.child.stderr.take(), STDERR_LIMIT_BYTES, STDERR_KEPT_BYTES)?,
    ];
    let (mut checked, mut nap) = (started, Duration::from_micros(50));
    let mut stopped = None;
    while stopped.is_none() && !family.has_exited()? {
        let mut open: Vec<_> = pipes
            .iter()
            .flat_map(|pipe| &pipe.file)
            .map(|file| PollFd::new(file, PollFlags::IN))
            .collect();
        // Once both pipes are closed the exit is usually moments away.
        let wait = if open.is_empty() {
            nap = CHECK_INTERVAL.min(nap * 2);
            nap
        } else {
            CHECK_INTERVAL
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
        } else if started.elapsed() > limits.time && !family.has_exited()? {
            stopped = Some(Ending::OutOfTime);
        } else if checked.elapsed() >= CHECK_INTERVAL {
            checked = Instant::now();
            stopped = (family.memory_bytes() >> 20 >= limits.memory_mebibytes)
                .then_some(Ending::OutOfMemory);
        }
    }
    let (elapsed, (status, peak_bytes)) = (started.elapsed(), family.end()?);
    stopped =
        stopped.or((peak_bytes >> 20 >= limits.memory_mebibytes).then_some(Ending::OutOfMemory));
    pipes.iter_mut().try_for_each(Pipe::drain)?;
    let [stdout, stderr] = pipes.map(|pipe| pipe.bytes);
    Ok(Run {
        ending: stopped.unwrap_or(Ending::Exited(status)),
        stdout,
        stderr,
        elapsed,
        peak_bytes,
    })
}
