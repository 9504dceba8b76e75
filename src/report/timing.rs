//! How two versions compare in speed, as a report tells it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::{counted, short_time};

/// An interval that takes in 1 and reaches no further from it than this rules out a change.
const MAX_NARROW_PERCENT: f64 = 5.0;
/// No claim is made of less than this, since another build may move a time so far.
const MIN_CLAIMED_PERCENT: f64 = 2.0;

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
    pub(crate) pairs: usize,
    pub(crate) old: VersionCost,
    pub(crate) new: VersionCost,
    /// The old and the new version's seconds in each pair.
    #[serde(skip)]
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the HTML page reads it"))]
    pub(crate) points: Vec<[f64; 2]>,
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
pub(crate) struct VersionCost {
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

impl Change {
    pub(crate) fn of_interval(low: f64, high: f64) -> Self {
        if low > 1.0 {
            Self::Faster
        } else if high < 1.0 {
            Self::Slower
        } else {
            Self::Unclear
        }
    }
}

impl Timing {
    /// `faster`, `slower`, `unclear`, or such as `no change beyond 2%`.
    pub(super) fn conclusion(&self) -> String {
        let percent = (100.0 * (self.high.max(1.0 / self.low) - 1.0)).ceil();
        if self.change == Change::Unclear && percent <= MAX_NARROW_PERCENT {
            return format!("no change beyond {}%", percent.max(MIN_CLAIMED_PERCENT));
        }
        self.change.to_string()
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { speedup, low, high, .. } = self;
        let [old, new] = [self.old, self.new].map(|version| short_time(version.seconds_a_case));
        let (conclusion, pairs) = (self.conclusion(), counted(self.pairs as u64, "pair"));
        write!(f, "{conclusion}, {speedup:.3} times the speed ({low:.3} to {high:.3}); ")?;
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

/// What `compare` adds to a report.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Timed {
    /// What the subject was timed against.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timing: Option<Vec<Timing>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worst: Option<WorstCase>,
}

impl Timed {
    pub(super) fn absorb(&mut self, other: Self) {
        // Shards may run on different machines, so their timings stay apart.
        if let Some(more) = other.timing {
            self.timing.get_or_insert_default().extend(more);
        }
        self.old = self.old.take().or(other.old);
        self.worst = self.worst.take().or(other.worst);
    }
}
