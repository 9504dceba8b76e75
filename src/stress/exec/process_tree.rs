//! Keeps track of every process that a program starts, so that none outlives its run.
//!
//! Each run has a process group of its own. On Linux this process also adopts orphans, which
//! catches those that leave the group, and `/proc` gives their memory and time.

use std::hint::black_box;
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::{LazyLock, Mutex, RwLock};
use std::time::Duration;
use std::{fs, io};

use procfs_core::FromRead;
use procfs_core::process::{SmapsRollup, Stat, Status};
use rustc_hash::FxHashSet;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, WaitOptions};

use crate::diff::isolate::lock;

/// The processes from before the first run. No program started them, so they are never read.
static STRANGERS: LazyLock<Mutex<FxHashSet<i32>>> =
    LazyLock::new(|| Mutex::new(numbers_in("/proc")));
/// The leaders of the programs that are running.
static RUNNING: Mutex<Vec<i32>> = Mutex::new(Vec::new());
/// A child is not yet among those while it starts, so orphans are not swept meanwhile.
static STARTING: RwLock<()> = RwLock::new(());

/// For a recursive brute force, however little memory the solution gets.
const MIN_STACK_BYTES: u64 = 256 << 20;

/// Call before the first run. As on the judges, a stack may grow to the memory limit.
pub(crate) fn prepare(memory_mebibytes: u64) -> io::Result<()> {
    LazyLock::force(&STRANGERS);
    #[cfg(target_os = "linux")]
    process::set_child_subreaper(Some(process::getpid()))?;
    // A crash is run many times over while it is shrunk.
    let core = process::getrlimit(Resource::Core);
    process::setrlimit(Resource::Core, Rlimit { current: Some(0), ..core })?;
    let stack = process::getrlimit(Resource::Stack);
    let bytes = MIN_STACK_BYTES.max(memory_mebibytes << 20).min(stack.maximum.unwrap_or(u64::MAX));
    // glibc reserves a stack of this limit for every thread, but a small one if there is no limit.
    let threads_fit = process::getrlimit(Resource::As).current.is_none()
        && black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes as usize).is_ok();
    let current = (threads_fit || stack.maximum.is_some()).then_some(bytes);
    Ok(process::setrlimit(Resource::Stack, Rlimit { current, ..stack })?)
}

/// A running program and all that it starts.
pub(super) struct ProcessTree {
    leader: Pid,
    /// Becomes readable when the leader exits, on systems that have such a thing.
    exit_signal: Option<OwnedFd>,
    has_ended: bool,
}

#[derive(Default)]
pub(super) struct Usage {
    pub bytes: u64,
    pub cpu: Duration,
    /// The threads that are running or waiting for a core.
    pub runnable: usize,
}

impl ProcessTree {
    /// With `dies_with_us`, the program ends even if we are killed outright. That takes a full fork,
    /// whose cost would count as the program's time.
    pub fn spawn(command: &mut Command, dies_with_us: bool) -> io::Result<Self> {
        if dies_with_us {
            die_with_us(command);
        }
        let _starting = STARTING.read();
        let leader = Pid::from_child(&command.process_group(0).spawn()?);
        lock(&RUNNING).push(leader.as_raw_pid());
        Ok(Self { leader, exit_signal: exit_signal(leader), has_ended: false })
    }

    /// Whether the leader exits within this time. It is left unreaped, so that its number cannot be
    /// reused before the group is killed.
    pub fn wait(&self, time: Duration) -> anyhow::Result<bool> {
        let signal = self.exit_signal.as_ref().map(|signal| PollFd::new(signal, PollFlags::IN));
        match poll(&mut Vec::from_iter(signal), Some(&Timespec::try_from(time)?)) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(process::waitid(WaitId::Pid(self.leader), options)?.is_some())
    }

    /// What the members are using now. Memory is worked out exactly only from `memory_limit` up.
    pub fn usage(&self, memory_limit: u64) -> Usage {
        let members = self.members();
        let pages: u64 = members.iter().map(|member| member.rss).sum();
        let mut bytes = pages * rustix::param::page_size() as u64;
        if bytes >= memory_limit && members.len() > 1 {
            bytes = members.iter().filter_map(proportional_bytes).sum();
        }
        // A process also answers for the children that it has waited for.
        let ticks = |it: &Stat| it.utime + it.stime + (it.cutime + it.cstime) as u64;
        let ticks: u64 = members.iter().map(ticks).sum();
        let cpu = Duration::from_secs(ticks) / rustix::param::clock_ticks_per_second() as u32;
        Usage { bytes, cpu, runnable: members.iter().map(runnable_threads).sum() }
    }

    /// The processes of the group, and their descendants outside it.
    fn members(&self) -> Vec<Stat> {
        let leader = self.leader.as_raw_pid();
        let (mut members, mut others): (Vec<_>, Vec<_>) =
            new_processes().into_iter().partition(|it| it.pid == leader || it.pgrp == leader);
        while let Some(child) =
            others.iter().position(|other| members.iter().any(|member| member.pid == other.ppid))
        {
            members.push(others.swap_remove(child));
        }
        members
    }

    /// Kills whatever is left, and gives the leader's status and usage.
    pub fn end(&mut self) -> io::Result<(ExitStatus, Usage)> {
        self.has_ended = true;
        let _ = process::kill_process_group(self.leader, Signal::KILL);
        let _ = process::kill_process(self.leader, Signal::KILL);
        let status = reap(self.leader);
        lock(&RUNNING).retain(|&leader| leader != self.leader.as_raw_pid());
        if !orphans().is_empty() {
            sweep_orphans();
        }
        status
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        if !self.has_ended {
            let _ = self.end();
        }
    }
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn die_with_us(command: &mut Command) {
    // SAFETY: the hook makes one system call and allocates nothing.
    unsafe {
        command.pre_exec(|| Ok(process::set_parent_process_death_signal(Some(Signal::KILL))?));
    }
}

#[cfg(not(target_os = "linux"))]
fn die_with_us(_: &mut Command) {}

#[cfg(target_os = "linux")]
fn exit_signal(leader: Pid) -> Option<OwnedFd> {
    process::pidfd_open(leader, process::PidfdFlags::empty()).ok()
}

#[cfg(not(target_os = "linux"))]
fn exit_signal(_: Pid) -> Option<OwnedFd> {
    None
}

/// Our children whose runs are over. Those in our own group, such as git, are no program's.
fn orphans() -> Vec<Pid> {
    let mut children = new_processes();
    children.retain(|child| child.ppid == process::getpid().as_raw_pid());
    let (running, strangers) = (lock(&RUNNING), lock(&STRANGERS));
    children.retain(|child| {
        let is_running = running.contains(&child.pid) || running.contains(&child.pgrp);
        let is_ours = child.pgrp == process::getpgrp().as_raw_pid();
        !is_running && !is_ours && !strangers.contains(&child.pgrp)
    });
    children.iter().filter_map(|orphan| Pid::from_raw(orphan.pid)).collect()
}

fn sweep_orphans() {
    let _sweeping = STARTING.write();
    // Killing an orphan hands us its children in turn.
    loop {
        let mut killed = orphans();
        killed.retain(|&orphan| process::kill_process(orphan, Signal::KILL).is_ok());
        if killed.is_empty() {
            return;
        }
        for orphan in killed {
            let _ = process::waitpid(Some(orphan), WaitOptions::empty());
        }
    }
}

/// Like `Child::wait`, with the peak memory that a quick program shows to no poll. That figure
/// starts from ours at the fork, so one no higher than our own peak tells nothing and is given as 0.
#[allow(unsafe_code)]
fn reap(child: Pid) -> io::Result<(ExitStatus, Usage)> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and `wait4` writes only through these two pointers.
    let (reaped, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(child.as_raw_pid(), &mut status, 0, &mut usage), usage)
    };
    if reaped < 0 {
        return Err(io::Error::last_os_error());
    }
    let ours = Status::from_file("/proc/self/status").ok().and_then(|status| status.vmhwm);
    let kibibytes = usage.ru_maxrss as u64;
    let bytes = if ours.is_some_and(|ours| kibibytes > ours) { kibibytes << 10 } else { 0 };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu = time(usage.ru_utime) + time(usage.ru_stime);
    Ok((ExitStatus::from_raw(status), Usage { bytes, cpu, runnable: 0 }))
}

/// Every process that has started since the first run. Not every kernel lists a process's children,
/// but each gives a process's parent.
fn new_processes() -> Vec<Stat> {
    let mut all = numbers_in("/proc");
    // A stranger's number may be a program's once the stranger has gone.
    lock(&STRANGERS).retain(|stranger| all.remove(stranger));
    all.iter().filter_map(|pid| Stat::from_file(format!("/proc/{pid}/stat")).ok()).collect()
}

/// Empty if the process has gone, or the system has no such folder.
fn numbers_in(folder: &str) -> FxHashSet<i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

fn runnable_threads(process: &Stat) -> usize {
    if process.num_threads == 1 {
        return usize::from(process.state == 'R');
    }
    let tasks = format!("/proc/{}/task", process.pid);
    let thread = |number| Stat::from_file(format!("{tasks}/{number}/stat")).ok();
    numbers_in(&tasks).into_iter().filter_map(thread).filter(|thread| thread.state == 'R').count()
}

/// This shares out the pages that a fork leaves in common, but is slow to read.
fn proportional_bytes(process: &Stat) -> Option<u64> {
    let rollup = SmapsRollup::from_file(format!("/proc/{}/smaps_rollup", process.pid)).ok()?;
    rollup.memory_map_rollup.iter().next()?.extension.map.get("Pss").copied()
}
