//! One run of a program as a new process, within limits on time, memory and output.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::process::Command;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::fs::{OFlags, fcntl_setfl};

use super::executor::{Ending, Executor, Job, Limits, Run};
use super::process_tree::ProcessTree;
use super::program::Program;
use crate::diff::isolate::interrupted;
use crate::timing::clock::on_core;

/// A run is looked at each time that it has grown older by this part, within the two limits. So a
/// short run's waits and memory are seen too, and a long one is seldom disturbed.
const CHECKS_PER_AGE: u32 = 16;
const MIN_CHECK_INTERVAL: Duration = Duration::from_millis(1);
const MAX_CHECK_INTERVAL: Duration = Duration::from_millis(10);
/// Standard error is for debugging and is mostly thrown away, so it may be much longer.
const MAX_STDERR_BYTES: u64 = 256 << 20;

/// Files, as on the judges: a program may read late or never, and it never waits for us.
struct Streams {
    stdin: File,
    stdout: File,
    stderr: File,
}

impl Executor for Program {
    fn run(&self, job: &Job) -> Result<Run> {
        let streams = Streams::new(job.input).context("cannot write a temporary file")?;
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).args(job.arguments).args(&self.last_arguments);
        command.envs(job.environment.clone());
        command.stdin(streams.stdin.try_clone()?);
        command.stdout(streams.stdout.try_clone()?).stderr(streams.stderr.try_clone()?);
        if let Some(checkout) = &self.checkout {
            checkout.enter(&mut command);
        }
        // Files that a run writes meet no other run's, and are thrown away.
        let scratch = self.folder.as_ref().map(tempfile::tempdir_in).transpose();
        let scratch = scratch.context("cannot make a temporary folder")?;
        if let Some(folder) = &scratch {
            command.current_dir(folder);
        }
        let started = Instant::now();
        let tree = on_core(job.core, || ProcessTree::spawn(&mut command, !job.is_timed))
            .with_context(|| format!("cannot run {}", self.command[0].display()))?;

        let mut run = watch(tree, &streams, job)?;
        run.elapsed = started.elapsed();
        // A short run may end before the first look.
        run.is_parallel |= run.cpu > run.elapsed;
        run.stdout = last_bytes(&streams.stdout, job.limits.stdout_bytes)?;
        run.stderr = last_bytes(&streams.stderr, job.limits.stderr_kept_bytes)?;
        Ok(run)
    }
}

/// Gives all but the run's output, once it has exited or has been stopped.
fn watch(mut tree: ProcessTree, streams: &Streams, job: &Job) -> Result<Run> {
    let limits = job.limits;
    let started = Instant::now();
    let mut run = Run::default();
    let (mut checked, mut was_asleep) = (started, false);
    let stopped = loop {
        let interval = started.elapsed() / CHECKS_PER_AGE;
        let has_exited = tree.wait(interval.clamp(MIN_CHECK_INTERVAL, MAX_CHECK_INTERVAL))?;
        if was_asleep {
            run.asleep += checked.elapsed();
        }
        checked = Instant::now();
        if interrupted() || job.cancelled.load(SeqCst) {
            break Some(Ending::Interrupted);
        } else if has_exited {
            break None;
        }
        let usage = tree.usage(limits.memory_mebibytes << 20);
        was_asleep = usage.runnable == 0;
        run.is_parallel |= usage.runnable > 1;
        run.cpu = run.cpu.max(usage.cpu);
        run.peak_bytes = run.peak_bytes.max(usage.bytes);
        if let Some(ending) = too_large(&run, streams, limits)? {
            break Some(ending);
        } else if run.judged_time() > limits.time {
            break Some(Ending::OutOfTime);
        }
    };
    let (status, usage) = tree.end()?;
    run.cpu = run.cpu.max(usage.cpu);
    run.peak_bytes = run.peak_bytes.max(usage.bytes);
    // A sleep that was seen may have ended well before the next look.
    run.asleep = run.asleep.min((checked - started).saturating_sub(run.cpu));
    run.ending = stopped.or(too_large(&run, streams, limits)?).unwrap_or(Ending::Exited(status));
    Ok(run)
}

fn too_large(run: &Run, streams: &Streams, limits: Limits) -> io::Result<Option<Ending>> {
    let (stdout, stderr) = (streams.stdout.metadata()?, streams.stderr.metadata()?);
    if stdout.len() > limits.stdout_bytes || stderr.len() > MAX_STDERR_BYTES {
        return Ok(Some(Ending::TooMuchOutput));
    }
    Ok((run.peak_bytes >= limits.memory_mebibytes << 20).then_some(Ending::OutOfMemory))
}

impl Streams {
    fn new(input: &[u8]) -> io::Result<Self> {
        let [stdin, stdout, stderr] = [unnamed_file()?, unnamed_file()?, unnamed_file()?];
        stdin.write_all_at(input, 0)?;
        // Processes that write at once would otherwise overwrite each other.
        fcntl_setfl(&stdout, OFlags::APPEND)?;
        fcntl_setfl(&stderr, OFlags::APPEND)?;
        Ok(Self { stdin, stdout, stderr })
    }
}

fn last_bytes(file: &File, count: u64) -> io::Result<Vec<u8>> {
    let size = file.metadata()?.len();
    let mut bytes = vec![0; size.min(count) as usize];
    file.read_exact_at(&mut bytes, size.saturating_sub(count))?;
    Ok(bytes)
}

/// A file system's journal would take a tenth of a short run's time.
#[cfg(target_os = "linux")]
fn unnamed_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("stream", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

#[cfg(not(target_os = "linux"))]
fn unnamed_file() -> io::Result<File> {
    tempfile::tempfile()
}
