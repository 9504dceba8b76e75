//! Times an engine's own work on the calling thread, and keeps a thread to one core.

use std::fs;
use std::time::{Duration, Instant};

use super::versions::Sample;

/// Other threads of the process may use this share of a run's time before it counts as parallel.
const STRAY_SHARE: f64 = 0.1;

/// One reading of the clocks. All but the first are the thread's totals so far, which only Linux tells.
pub(super) struct Click {
    at: Instant,
    cpu: Duration,
    /// The CPU time of the process's other threads.
    elsewhere: Duration,
    waited_for_a_core: Duration,
    sleeps: Option<u64>,
}

impl Click {
    pub fn now() -> Self {
        let read =
            |name| fs::read_to_string(format!("/proc/thread-self/{name}")).unwrap_or_default();
        let (status, (cpu, elsewhere)) = (read("status"), cpu_times());
        let sleeps = status.lines().find_map(|line| line.strip_prefix("voluntary_ctxt_switches:"));
        let waited = read("schedstat").split(' ').nth(1).and_then(|field| field.parse().ok());
        Self {
            at: Instant::now(),
            cpu,
            elsewhere,
            waited_for_a_core: Duration::from_nanos(waited.unwrap_or(0)),
            sleeps: sleeps.and_then(|count| count.trim().parse().ok()),
        }
    }

    /// Threads that work at once are not added up, so a version that uses several can be faster.
    pub fn since(&self, start: &Self) -> Sample {
        // CPU time also leaves out what the host of a virtual machine takes away.
        let time = if self.sleeps.is_some() && self.sleeps == start.sleeps {
            self.cpu - start.cpu
        } else {
            (self.at - start.at)
                .saturating_sub(self.waited_for_a_core.saturating_sub(start.waited_for_a_core))
        };
        let is_parallel =
            self.elsewhere.saturating_sub(start.elsewhere) > time.mul_f64(STRAY_SHARE);
        Sample { seconds: time.as_secs_f64(), peak_bytes: 0, is_parallel }
    }
}

#[cfg(target_os = "linux")]
pub(crate) use linux::*;

#[cfg(not(target_os = "linux"))]
pub(crate) use elsewhere::*;

#[cfg(target_os = "linux")]
mod linux {
    use std::time::Duration;

    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
    use rustix::time::{ClockId, clock_gettime};

    pub fn current_core() -> Option<usize> {
        Some(sched_getcpu())
    }

    /// Does the work on one core, if one is given. A process that it starts stays on that core.
    pub fn on_core<T>(core: Option<usize>, work: impl FnOnce() -> T) -> T {
        let (Some(core), Ok(before)) = (core, sched_getaffinity(None)) else { return work() };
        let mut only = CpuSet::new();
        only.set(core);
        let _ = sched_setaffinity(None, &only);
        let done = work();
        let _ = sched_setaffinity(None, &before);
        done
    }

    /// That of this thread, and that of all the others.
    pub fn cpu_times() -> (Duration, Duration) {
        let read = |clock| Duration::try_from(clock_gettime(clock)).unwrap_or_default();
        let own = read(ClockId::ThreadCPUTime);
        (own, read(ClockId::ProcessCPUTime).saturating_sub(own))
    }
}

#[cfg(not(target_os = "linux"))]
mod elsewhere {
    use std::time::Duration;

    pub fn current_core() -> Option<usize> {
        None
    }

    pub fn on_core<T>(_: Option<usize>, work: impl FnOnce() -> T) -> T {
        work()
    }

    pub fn cpu_times() -> (Duration, Duration) {
        (Duration::ZERO, Duration::ZERO)
    }
}
