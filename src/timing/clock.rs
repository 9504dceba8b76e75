//! Times an engine's own work on the calling thread, and keeps a thread to one core.

use std::fs;
use std::time::{Duration, Instant};

use super::versions::Sample;

/// Other threads of the process may use this share of a run's time before it counts as parallel.
const STRAY_SHARE: f64 = 0.1;

/// One reading of the clocks.
pub(super) struct Click {
    at: Instant,
    /// The thread's total wait for a core so far, which only Linux tells.
    waited: Duration,
    /// The CPU time of the process's other threads.
    elsewhere: Duration,
}

impl Click {
    pub fn now() -> Self {
        let fields = fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
        let nanoseconds = fields.split(' ').nth(1).and_then(|field| field.parse().ok());
        let (waited, elsewhere) =
            (Duration::from_nanos(nanoseconds.unwrap_or(0)), cpu_time_elsewhere());
        Self { at: Instant::now(), waited, elsewhere }
    }

    /// Threads that work at once are not added up, so a version that uses several can be faster.
    pub fn since(&self, start: &Self) -> Sample {
        let time = (self.at - start.at).saturating_sub(self.waited.saturating_sub(start.waited));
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

    pub fn cpu_time_elsewhere() -> Duration {
        let read = |clock| Duration::try_from(clock_gettime(clock)).unwrap_or_default();
        let own = read(ClockId::ThreadCPUTime);
        read(ClockId::ProcessCPUTime).saturating_sub(own)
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

    pub fn cpu_time_elsewhere() -> Duration {
        Duration::ZERO
    }
}
