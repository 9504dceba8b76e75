//! What the runs of somebody's program took.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::counts::add;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ProgramRuns {
    /// How many of the cases a sanitized build of the program ran too.
    pub sanitized: u64,
    /// How many of a card game's cases each engine gave the right answer for: `naive` or `fast`.
    pub answers: BTreeMap<String, u64>,
    /// What a program's runs took.
    pub cost: Option<Cost>,
    pub slowest: Option<TimedCase>,
    /// How many shuffles besides `cases` a program was given in its one long run.
    pub long_run: u64,
}

impl ProgramRuns {
    /// `alone` names the run's case, if it had only one.
    #[cfg(all(feature = "cli", unix))]
    pub fn one(
        decks: usize,
        cpu: std::time::Duration,
        peak_bytes: u64,
        alone: Option<String>,
    ) -> Self {
        let seconds = cpu.as_secs_f64();
        Self {
            cost: Some(Cost { decks: decks as u64, cpu_seconds: seconds, peak_bytes }),
            slowest: alone.map(|case| TimedCase { case, seconds }),
            ..Self::default()
        }
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.sanitized = self.sanitized.saturating_add(other.sanitized);
        add(&mut self.answers, other.answers);
        if let Some(more) = other.cost {
            self.cost.get_or_insert_default().absorb(more);
        }
        self.long_run = self.long_run.max(other.long_run);
        if let Some(case) = other.slowest
            && self.slowest.as_ref().is_none_or(|slowest| case.seconds > slowest.seconds)
        {
            self.slowest = Some(case);
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cost {
    pub decks: u64,
    pub cpu_seconds: f64,
    /// 0 if it is no more than twindeck's own, which a new process starts from.
    pub peak_bytes: u64,
}

impl Cost {
    fn absorb(&mut self, other: Self) {
        self.decks = self.decks.saturating_add(other.decks);
        self.cpu_seconds += other.cpu_seconds;
        self.peak_bytes = self.peak_bytes.max(other.peak_bytes);
    }
}

/// A case, and the CPU time of a run on it alone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TimedCase {
    pub case: String,
    pub seconds: f64,
}
