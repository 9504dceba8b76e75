//! Keeps track of every process that a program starts, so that none outlives its run.
//!
//! Each run has a process group of its own. On Linux this process also adopts orphans, which
//! catches those that leave the group, and `/proc` gives their memory and time.

use std::fs;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, RwLock};
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};

use crate::isolate::lock;

/// The process groups of the programs that are running, and of children that are not ours to end.
static SPARED: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

/// A child is not yet among them while it starts, so orphans are not swept meanwhile.
static STARTING: RwLock<()> = RwLock::new(());

/// For a program with no limit of its own, such as a recursive brute force.
const INHERITED_STACK_BYTES: u64 = 256 << 20;

/// Call before the first run.
pub(super) fn prepare() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    process::set_child_subreaper(Some(process::getpid()))?;
    // A crash is run many times over while it is reduced.
    process::setrlimit(
        Resource::Core,
        Rlimit { current: Some(0), ..process::getrlimit(Resource::Core) },
    )?;
    let stack = process::getrlimit(Resource::Stack);
    if stack.current.is_some_and(|bytes| bytes < INHERITED_STACK_BYTES) {
        process::setrlimit(Resource::Stack, stack_limit(INHERITED_STACK_BYTES))?;
    }
    let _sweeping = STARTING.write();
    // A shell may have left us children of its own, such as the reader of `> >(tee log)`.
    lock(&SPARED).extend(
        children(process::getpid()).into_iter().filter_map(group_of).chain([process::getpgrp()]),
    );
    Ok(())
}

/// As many bytes as the system allows.
fn stack_limit(bytes: u64) -> Rlimit {
    let limit = process::getrlimit(Resource::Stack);
    Rlimit { current: Some(bytes.min(limit.maximum.unwrap_or(u64::MAX))), ..limit }
}

/// As on the judges, the stack may grow to `stack_bytes`. The program also ends if we are killed
/// outright, and keeps the `socket` open. These take a full fork, which costs about as much as a
/// small program's whole run.
fn confine(command: &mut Command, stack_bytes: u64, socket: Option<RawFd>) {
    let stack = stack_limit(stack_bytes);
    #[allow(unsafe_code)]
    // SAFETY: the hook makes only system calls and allocates nothing. The caller holds the socket open.
    unsafe {
        command.pre_exec(move || {
            #[cfg(target_os = "linux")]
            process::set_parent_process_death_signal(Some(Signal::KILL))?;
            let _ = process::setrlimit(Resource::Stack, stack);
            if let Some(socket) = socket {
                fcntl_setfd(BorrowedFd::borrow_raw(socket), FdFlags::empty())?;
            }
            Ok(())
        });
    }
}

/// A running program and all that it starts.
pub(super) struct Family {
    pub child: Child,
    leader: Pid,
    /// Whether the leader is a fork server, whose time and memory are not the run's.
    is_served: bool,
    ended: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub peak_bytes: u64,
    pub cpu: Duration,
    /// Whether any thread is running or waiting for a core.
    pub is_runnable: bool,
}

impl Family {
    /// With `stack_bytes`, or a fork server's `socket`, the program is [confined](confine).
    pub fn spawn(
        command: &mut Command,
        stack_bytes: Option<u64>,
        socket: Option<BorrowedFd>,
    ) -> io::Result<Self> {
        if stack_bytes.is_some() || socket.is_some() {
            let stack_bytes = stack_bytes.unwrap_or(INHERITED_STACK_BYTES);
            confine(command, stack_bytes, socket.map(|socket| socket.as_raw_fd()));
        }
        let _starting = STARTING.read();
        let child = command.process_group(0).spawn()?;
        let leader = Pid::from_child(&child);
        lock(&SPARED).push(leader);
        Ok(Self { child, leader, is_served: socket.is_some(), ended: false })
    }

    /// Becomes readable when the leader exits, on systems that have such a thing.
    pub fn exit_signal(&self) -> Option<OwnedFd> {
        #[cfg(target_os = "linux")]
        return process::pidfd_open(self.leader, process::PidfdFlags::empty()).ok();
        #[cfg(not(target_os = "linux"))]
        None
    }

    /// Leaves the leader unreaped, so that its number cannot be reused before the group is killed.
    pub fn has_exited(&self) -> io::Result<bool> {
        use process::{WaitId, WaitIdOptions as Options};
        Ok(process::waitid(
            WaitId::Pid(self.leader),
            Options::EXITED | Options::NOHANG | Options::NOWAIT,
        )?
        .is_some())
    }

    /// What the members are using now. Memory is worked out exactly only from `memory_limit` up.
    pub fn usage(&self, memory_limit: u64) -> Usage {
        let mut unvisited = children(process::getpid());
        unvisited.retain(|&child| child == self.leader || group_of(child) == Some(self.leader));
        let mut members = Vec::new();
        while let Some(member) = unvisited.pop() {
            unvisited.extend(children(member));
            members.push(member);
        }
        let is_runnable = members.iter().any(|&pid| is_runnable(pid));
        members.retain(|&member| !self.is_served || member != self.leader);
        let total = |file, field| members.iter().map(|&pid| proc_bytes(pid, file, field)).sum();
        let mut bytes: u64 = total("status", "VmRSS:");
        if bytes >= memory_limit && members.len() > 1 {
            // This shares out the pages that a fork leaves in common, but is slow to read.
            bytes = total("smaps_rollup", "Pss:");
        }
        let peaks = members.iter().map(|&pid| proc_bytes(pid, "status", "VmHWM:"));
        Usage {
            peak_bytes: peaks.fold(bytes, u64::max),
            cpu: members.iter().map(|&pid| cpu_time(pid)).sum(),
            is_runnable,
        }
    }

    /// Kills whatever is left, and gives the leader's status and usage.
    pub fn end(&mut self) -> io::Result<(ExitStatus, Usage)> {
        self.ended = true;
        let _ = process::kill_process_group(self.leader, Signal::KILL);
        let _ = self.child.kill();
        let status = reap(self.leader);
        lock(&SPARED).retain(|&group| group != self.leader);
        if !orphans().is_empty() {
            sweep_orphans();
        }
        status
    }
}

fn orphans() -> Vec<Pid> {
    let mut orphans = children(process::getpid());
    let spared = lock(&SPARED);
    orphans.retain(|&child| {
        !spared.contains(&child) && group_of(child).is_some_and(|group| !spared.contains(&group))
    });
    orphans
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

impl Drop for Family {
    fn drop(&mut self) {
        if !self.ended {
            let _ = self.end();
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
        (libc::wait4(child.as_raw_nonzero().get(), &mut status, 0, &mut usage), usage)
    };
    if reaped < 0 {
        return Err(io::Error::last_os_error());
    }
    let (peak, ours) =
        ((usage.ru_maxrss as u64) << 10, proc_bytes(process::getpid(), "status", "VmHWM:"));
    let peak_bytes = if ours > 0 && peak > ours { peak } else { 0 };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu = time(usage.ru_utime) + time(usage.ru_stime);
    Ok((ExitStatus::from_raw(status), Usage { peak_bytes, cpu, is_runnable: false }))
}

fn group_of(pid: Pid) -> Option<Pid> {
    process::getpgid(Some(pid)).ok()
}

/// The text of one file for each of a process's threads.
fn of_each_thread(pid: Pid, file: &str) -> impl Iterator<Item = String> {
    let threads = fs::read_dir(format!("/proc/{}/task", pid.as_raw_nonzero()));
    threads.into_iter().flatten().flatten().map(move |thread| read(thread.path().join(file)))
}

/// Empty if the process has gone, or the system has no such file.
fn read(path: impl AsRef<Path>) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

fn children(parent: Pid) -> Vec<Pid> {
    let lists: String = of_each_thread(parent, "children").collect();
    lists.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
}

/// The fields of a `stat` file from the state on. The name before them may hold anything.
fn stat_fields(stat: &str) -> impl Iterator<Item = &str> {
    stat.rsplit(')').next().unwrap_or_default().split_whitespace()
}

fn is_runnable(pid: Pid) -> bool {
    of_each_thread(pid, "stat").any(|stat| stat_fields(&stat).next() == Some("R"))
}

/// The process's own, and that of the children which it has waited for.
fn cpu_time(pid: Pid) -> Duration {
    /// The four times start this far after the state, in Linux's hundredths of a second.
    const FIRST_TIME: usize = 11;
    let stat = read(format!("/proc/{}/stat", pid.as_raw_nonzero()));
    let times =
        stat_fields(&stat).skip(FIRST_TIME).take(4).filter_map(|time| time.parse::<u64>().ok());
    Duration::from_millis(10 * times.sum::<u64>())
}

fn proc_bytes(pid: Pid, file: &str, field: &str) -> u64 {
    let text = read(format!("/proc/{}/{file}", pid.as_raw_nonzero()));
    let kibibytes = text
        .lines()
        .find_map(|line| line.strip_prefix(field)?.split_whitespace().next()?.parse().ok());
    kibibytes.unwrap_or(0u64) << 10
}
