//! Sizes batches from what a program's runs have taken.
//!
//! A run's time is its start-up and its work. Only the work grows with the batch, so only the work
//! decides its size: however slow the start-up, batches grow.

use std::time::Duration;

/// The work in a usual batch: enough that a quick program's start-up is a small part.
const DEFAULT_WORK: Duration = Duration::from_millis(200);
/// A slow start-up is followed by this many times as much work, if the time limit has room.
const WORK_PER_START_UP: u32 = 4;
/// The work in a long batch, which gives a leak time to add up.
const LONG_WORK: Duration = Duration::from_millis(1500);
/// One run is weak evidence. Growth may be the larger step, so that noise cannot hold batches down.
const MAX_GROWTH: f64 = 8.0;
const MAX_SHRINKAGE: f64 = 2.0;
/// A batch that is sized to a leak aims this far past the memory limit.
const LEAK_MARGIN: f64 = 1.2;

#[derive(Clone, Copy)]
pub(super) struct BatchSizer {
    timeout: Duration,
    memory_bytes: u64,
    default_size: usize,
    /// The runs of one case, whose mean stands for the start-up.
    single_runs: u32,
    single_runs_time: Duration,
    /// The least memory that a run has taken.
    base_bytes: u64,
    /// The latest batch of about the usual size or more.
    latest: Option<Measured>,
}

#[derive(Clone, Copy)]
struct Measured {
    cases: usize,
    time: Duration,
    peak_bytes: u64,
}

impl BatchSizer {
    pub fn new(timeout: Duration, memory_bytes: u64) -> Self {
        Self {
            timeout,
            memory_bytes,
            default_size: 2,
            single_runs: 0,
            single_runs_time: Duration::ZERO,
            base_bytes: u64::MAX,
            latest: None,
        }
    }

    /// Takes note of a run that ended by itself.
    pub fn learn(&mut self, cases: usize, time: Duration, peak_bytes: u64) {
        self.base_bytes = self.base_bytes.min(peak_bytes);
        if cases == 1 {
            self.single_runs += 1;
            self.single_runs_time += time;
        }
        // A much smaller batch than usual is mostly start-up and noise.
        if 4 * cases < self.default_size {
            return;
        }
        self.latest = Some(Measured { cases, time, peak_bytes });
        if cases > 1 {
            let work = time.saturating_sub(self.start_up()).max(Duration::from_micros(1));
            let fitting = 1.0 + (cases - 1) as f64 * self.default_work().div_duration_f64(work);
            let least = (self.default_size as f64 / MAX_SHRINKAGE).max(2.0);
            self.default_size = fitting.min(cases as f64 * MAX_GROWTH).max(least) as usize;
        }
    }

    pub fn default_size(self) -> usize {
        self.default_size
    }

    pub fn long_size(self) -> usize {
        self.size_for(LONG_WORK.min(self.max_work())).max(self.default_size)
    }

    fn size_for(self, work: Duration) -> usize {
        (self.default_size as f64 * work.div_duration_f64(self.default_work())) as usize
    }

    /// Enough cases to pass the memory limit, if memory grows so fast that they take no longer than
    /// one case may.
    pub fn leaking_size(self) -> Option<usize> {
        let Measured { cases, time, peak_bytes } = self.latest?;
        let room = self.memory_bytes.saturating_sub(self.base_bytes);
        let factor = LEAK_MARGIN * room as f64 / (peak_bytes - self.base_bytes).max(1) as f64;
        (factor <= self.timeout.div_duration_f64(time))
            .then(|| (cases as f64 * factor) as usize + 1)
    }

    /// When to stop waiting for a batch: well after it should have ended, even on a busy machine.
    /// Running out of this proves nothing by itself.
    pub fn patience(self, cases: usize) -> Duration {
        let Some(latest) = self.latest else { return self.timeout };
        // Until one case has run alone, all of the latest run may have been start-up.
        let start_up = if self.single_runs == 0 { latest.time } else { self.start_up() };
        let expected = start_up + latest.time.mul_f64(cases as f64 / latest.cases as f64);
        Duration::from_millis(100) + 3 * expected
    }

    fn start_up(self) -> Duration {
        self.single_runs_time / self.single_runs.max(1)
    }

    fn default_work(self) -> Duration {
        DEFAULT_WORK.max(WORK_PER_START_UP * self.start_up()).min(self.max_work())
    }

    /// A batch that outlasts the limit for one case is run again in pieces, so it keeps well within.
    fn max_work(self) -> Duration {
        (self.timeout.saturating_sub(self.start_up()) / 2).max(Duration::from_millis(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The usual size after thirty batches, with up to `noise` seconds added to each run.
    fn settled_size(start_up: f64, noise: f64, per_case: f64) -> usize {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut sizer = BatchSizer::new(Duration::from_secs(3), 1 << 30);
        for batch in 0..30 {
            let cases = if batch % 8 == 0 { 1 } else { sizer.default_size().min(10_000) };
            let seconds = start_up + noise * rng.f64() + per_case * cases as f64;
            sizer.learn(cases, Duration::from_secs_f64(seconds), 0);
        }
        sizer.default_size()
    }

    #[test]
    fn batches_grow_whatever_the_start_up() {
        for (start_up, noise) in [(0.001, 0.0), (0.3, 1.5), (1.6, 0.0), (1.6, 1.0), (2.9, 0.05)] {
            assert!(settled_size(start_up, noise, 1e-5) > 2000, "{start_up} {noise}");
        }
    }

    #[test]
    fn a_slow_program_gets_small_batches() {
        assert_eq!(settled_size(0.001, 0.0, 1.0), 2);
        assert!((15..=25).contains(&settled_size(0.001, 0.0, 0.01)));
    }
}
