//! Starts a program by forking a copy that waits before its first line, as AFL does. Loading a program
//! takes several times as long as its work on a small input. The copy runs one of the two sources below.

use std::ffi::OsStr;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixDatagram;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use anyhow::Result;

use super::build::Program;
use super::family::Usage;
use super::process::{Limits, Process, Run};

pub(super) const C_SOURCE: &str = include_str!("fork_server.c");
pub(super) const PYTHON_SOURCE: &str = include_str!("fork_server.py");
/// Holds the number of the server's end of the socket.
const VARIABLE: &str = "TWINDECK_FORK_SERVER";
/// Forks have their server's addresses, and a fault may show at some addresses only.
const MOST_RUNS: u32 = 200;

/// A run's status, its CPU time, its peak memory, and whether it left processes.
type Reply = [[u8; size_of::<u64>()]; 4];

/// All its runs have the same limits and environment, and the same number of arguments. It is
/// killed when the thread that started it ends.
pub(super) struct ForkServer {
    process: Process,
    socket: UnixDatagram,
    /// 0 once a run has been stopped, or has left a process or a file behind.
    pub runs_left: u32,
}

impl ForkServer {
    pub fn start(
        program: &Program,
        arguments: &[&OsStr],
        limits: &Limits,
        mut environment: Vec<(&str, String)>,
    ) -> Result<Self> {
        let (socket, theirs) = UnixDatagram::pair()?;
        socket.set_nonblocking(true)?;
        environment.push((VARIABLE, theirs.as_raw_fd().to_string()));
        let process =
            Process::start(program, arguments, b"", limits, &environment, Some(theirs.as_fd()))?;
        Ok(Self { process, socket, runs_left: MOST_RUNS })
    }

    /// `None` if the server itself ended, which says nothing about the program.
    pub fn run(
        &mut self,
        arguments: &[&OsStr],
        input: &[u8],
        limits: &Limits,
    ) -> Result<Option<Run>> {
        self.process.give_input(input)?;
        let request = arguments.iter().flat_map(|argument| [argument.as_bytes(), b"\0"].concat());
        if self.socket.send(&Vec::from_iter(request)).is_err() {
            return Ok(None);
        }
        let watched = self.process.watch(limits, Some(self.socket.as_fd()))?;
        // A run that has to be stopped gets no reply, and what was watched is all that is known.
        let mut reply = Reply::default();
        if watched.stopped.is_none() && self.socket.recv(reply.as_flattened_mut()).is_err() {
            return Ok(None);
        }
        let [status, microseconds, kibibytes, has_left_processes] = reply.map(u64::from_ne_bytes);
        self.runs_left -= 1;
        if watched.stopped.is_some() || has_left_processes != 0 || self.process.has_left_files() {
            self.runs_left = 0;
            self.process.family.end()?;
        }
        let cpu = Duration::from_micros(microseconds);
        let usage = Usage { cpu, peak_bytes: kibibytes << 10, is_runnable: false };
        self.process.conclude(watched, ExitStatus::from_raw(status as i32), usage, limits).map(Some)
    }
}
