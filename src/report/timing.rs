//! How two versions compare in speed, as a report tells it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::speedup::{Pair, Sample, Speedup};
use crate::text::{counted, short_time};

/// How two versions' times compare on one kind of case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Timing {
    /// `uniform`, `hard suite` or `input`.
    pub cases: String,
    /// The old version's time over the new one's.
    pub speedup: f64,
    /// The least that the speed-up may well be.
    pub low: f64,
    /// The most that it may well be.
    pub high: f64,
    /// Which side of 1 the interval is on.
    pub change: Change,
    pairs: usize,
    pub(super) old: Version,
    pub(super) new: Version,
    #[serde(skip)]
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the HTML page reads it"))]
    pub(super) points: Vec<Pair>,
}

/// What the new version is, beside the old.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    /// The whole interval is above 1.
    Faster,
    /// The whole interval is below 1.
    Slower,
    /// The interval takes in 1.
    Unclear,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Version {
    pub seconds_a_case: f64,
    pub start_up_seconds: Option<f64>,
    /// 0 if it is not known.
    pub peak_bytes: u64,
}

/// The case on which the new version loses most time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct WorstCase {
    pub case: String,
    pub old_seconds: f64,
    pub new_seconds: f64,
}

impl Timing {
    /// `None` for too few pairs.
    pub(crate) fn of(cases: &str, pairs: &[Pair]) -> Option<Self> {
        let Speedup { low, best: speedup, high } = Speedup::of(pairs)?;
        let change = if low > 1.0 {
            Change::Faster
        } else if high < 1.0 {
            Change::Slower
        } else {
            Change::Unclear
        };
        Some(Self {
            cases: cases.to_owned(),
            speedup,
            low,
            high,
            change,
            pairs: pairs.len(),
            old: Version::of(pairs, |pair| pair.old),
            new: Version::of(pairs, |pair| pair.new),
            points: pairs.to_vec(),
        })
    }
}

impl Version {
    fn of(pairs: &[Pair], side: fn(&Pair) -> Sample) -> Self {
        let samples = || pairs.iter().map(side);
        let cases: usize = pairs.iter().map(|pair| pair.cases).sum();
        let seconds: f64 = samples().map(|sample| sample.seconds).sum();
        let start_ups: Option<f64> = samples().map(|sample| sample.start_up_seconds).sum();
        Self {
            seconds_a_case: seconds.max(0.0) / cases as f64,
            start_up_seconds: start_ups.map(|seconds| seconds / pairs.len() as f64),
            peak_bytes: samples().map(|sample| sample.peak_bytes).max().unwrap_or(0),
        }
    }
}

impl WorstCase {
    pub fn loss(&self) -> f64 {
        self.new_seconds - self.old_seconds
    }

    pub fn is_a_loss(&self) -> bool {
        self.loss() > 0.0
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { speedup, low, high, change, .. } = self;
        let [old, new] = [self.old, self.new].map(|version| short_time(version.seconds_a_case));
        let pairs = counted(self.pairs as u64, "pair");
        if self.old.seconds_a_case.min(self.new.seconds_a_case) == 0.0 {
            return write!(f, "{change}: one does too little work to tell from its start-up");
        }
        write!(f, "{change}, {speedup:.2} times the speed ({low:.2} to {high:.2}); ")?;
        write!(f, "{old} -> {new} a case, in {pairs}")
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for WorstCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [old, new] = [self.old_seconds, self.new_seconds].map(short_time);
        write!(f, "{old} -> {new} on {}", self.case)
    }
}
