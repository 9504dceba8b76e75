//! When a run ends.

use std::time::{Duration, Instant};

use crate::model::Source;

/// A run ends at whichever limit comes first. Saved findings and the judge's sample are free.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// Counted over all shards.
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    /// Nobody asked for the time, so it does not cut the hard suite short.
    finishes_suite: bool,
}

impl Budget {
    /// The library's default, which is short enough to leave in a test suite.
    pub const TIME_OF_A_TEST: Duration = Duration::from_secs(8);
    pub const UNLIMITED: Self = Self { cases: None, time: None, finishes_suite: false };

    pub fn of_cases(cases: u64) -> Self {
        Self { cases: Some(cases), ..Self::UNLIMITED }
    }

    pub fn of_time(time: Duration) -> Self {
        Self { time: Some(time), ..Self::UNLIMITED }
    }

    /// What a run gets when the user gives no budget: the hard suite, and what else fits the limits.
    pub fn by_default(time: Duration, cases: Option<u64>) -> Self {
        Self { cases, time: Some(time), finishes_suite: true }
    }

    #[cfg(all(feature = "cli", unix))]
    pub fn with_time_times(self, share: f64) -> Self {
        Self { time: self.time.map(|time| time.mul_f64(share)), ..self }
    }

    pub fn start(self) -> Clock {
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        Clock { deadline, finishes_suite: self.finishes_suite }
    }

    /// Shards of one run agree on this. Their times may differ.
    pub fn describe(self) -> String {
        self.cases.map_or("timed".to_owned(), |cases| format!("{cases} cases"))
    }
}

/// A budget's time, running.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    deadline: Option<Instant>,
    finishes_suite: bool,
}

impl Clock {
    pub fn is_spent(self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub fn time_left(self) -> Duration {
        let left = |deadline: Instant| deadline.saturating_duration_since(Instant::now());
        self.deadline.map_or(Duration::MAX, left)
    }

    /// Whether a case from this source may still be started.
    pub fn allows(self, source: Source) -> bool {
        (self.finishes_suite && source == Source::HardSuite) || !self.is_spent()
    }

    /// Whether only the hard suite keeps the run going.
    pub fn is_overtime(self) -> bool {
        self.finishes_suite && self.is_spent()
    }
}
