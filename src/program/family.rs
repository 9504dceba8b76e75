//! Keeps track of every process that a program starts, so that none outlives its run.
//!
//! Each run has a process group of its own. On Linux this process also adopts orphans, which
//! catches those that leave the group, and `/proc` gives their memory.

use std::fs;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::Mutex;

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};

use crate::isolate::lock;

/// The process groups of the programs that are running, and of children that are not ours to end.
static SPARED: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

/// Call once, before the first run.
pub(super) fn prepare() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    process::set_child_subreaper(Some(process::getpid()))?;
    // A crash is run many times over while it is reduced.
    process::setrlimit(
        Resource::Core,
        Rlimit { current: Some(0), ..process::getrlimit(Resource::Core) },
    )?;
    // A shell may have left us children of its own, such as the reader of `> >(tee log)`.
    lock(&SPARED).extend(
        children(process::getpid()).into_iter().filter_map(group_of).chain([process::getpgrp()]),
    );
    Ok(())
}

/// A running program and all that it starts.
pub(super) struct Family {
    pub child: Child,
    leader: Pid,
    ended: bool,
}

impl Family {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        #[allow(unsafe_code)]
        // SAFETY: the hook makes one system call and allocates nothing. It ends the program even
        // if we are killed outright.
        unsafe {
            command.pre_exec(|| Ok(process::set_parent_process_death_signal(Some(Signal::KILL))?));
        }
        let mut spared = lock(&SPARED);
        let child = command.process_group(0).spawn()?;
        let leader = Pid::from_child(&child);
        spared.push(leader);
        Ok(Self { child, leader, ended: false })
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

    /// The leader's peak resident memory, or all members' present memory if that is more.
    pub fn memory_bytes(&self) -> u64 {
        let mut members = children(process::getpid());
        members.retain(|&child| child == self.leader || group_of(child) == Some(self.leader));
        let mut total = 0;
        while let Some(member) = members.pop() {
            total += status_bytes(member, "VmRSS:");
            members.extend(children(member));
        }
        total.max(status_bytes(self.leader, "VmHWM:"))
    }

    /// Kills whatever is left, and gives the leader's status and peak memory.
    pub fn end(&mut self) -> io::Result<(ExitStatus, u64)> {
        self.ended = true;
        let _ = process::kill_process_group(self.leader, Signal::KILL);
        let _ = self.child.kill();
        let status = reap(self.leader);
        let mut spared = lock(&SPARED);
        spared.retain(|&group| group != self.leader);
        // Killing an orphan hands us its children in turn.
        loop {
            let mut orphans = children(process::getpid());
            orphans.retain(|&child| {
                !spared.contains(&child)
                    && group_of(child).is_some_and(|group| !spared.contains(&group))
            });
            orphans.retain(|&orphan| process::kill_process(orphan, Signal::KILL).is_ok());
            if orphans.is_empty() {
                return status;
            }
            for orphan in orphans {
                let _ = process::waitpid(Some(orphan), WaitOptions::empty());
            }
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
fn reap(child: Pid) -> io::Result<(ExitStatus, u64)> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and `wait4` writes only through these two pointers.
    let (reaped, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(child.as_raw_nonzero().get(), &mut status, 0, &mut usage), usage)
    };
    if reaped < 0 {
        return Err(io::Error::last_os_error());
    }
    let (peak, ours) = ((usage.ru_maxrss as u64) << 10, status_bytes(process::getpid(), "VmHWM:"));
    Ok((ExitStatus::from_raw(status), if ours > 0 && peak > ours { peak } else { 0 }))
}

fn group_of(pid: Pid) -> Option<Pid> {
    process::getpgid(Some(pid)).ok()
}

fn children(parent: Pid) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{}/task", parent.as_raw_nonzero()))
        .into_iter()
        .flatten()
        .flatten();
    let lists: String = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    lists.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
}

fn status_bytes(pid: Pid, field: &str) -> u64 {
    let status = fs::read(format!("/proc/{}/status", pid.as_raw_nonzero())).unwrap_or_default();
    let status = String::from_utf8_lossy(&status);
    let kibibytes = status
        .lines()
        .find_map(|line| line.strip_prefix(field)?.split_whitespace().next()?.parse().ok());
    kibibytes.unwrap_or(0u64) << 10
}
