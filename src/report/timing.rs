//! What alternating runs of two versions come to. docs/compare.md gives the method.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::{counted, short_time};

/// Fewer pairs than this say too little of the noise.
pub(crate) const LEAST_PAIRS: usize = 6;
/// The interval is this many standard errors each way. A run has two, and a gate looks at them
/// more than once, so each must be wrong far less often than once in twenty.
const STANDARD_ERRORS: f64 = 3.0;
/// Where a program lies in memory moves its time by up to this much, which no number of pairs shows.
const BIAS: f64 = 0.01;
/// No clock tells less than this from nothing.
const LEAST_SECONDS: f64 = 1e-9;
/// An interval this wide says nothing, and a wider one would not be a finite number.
const WIDEST: f64 = 1e3;

/// One version's run.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    /// CPU time, less the start-up if that is known.
    pub seconds: f64,
    pub start_up_seconds: Option<f64>,
    pub peak_bytes: u64,
}

/// Both versions on the same cases, one just after the other.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pair {
    pub old: Sample,
    pub new: Sample,
    pub cases: usize,
}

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
    /// The ratio of the totals, so that a few slow cases count for all that they cost. Its error
    /// comes from how far each pair is from that ratio.
    pub(crate) fn of(cases: &str, pairs: &[Pair]) -> Option<Self> {
        if pairs.len() < LEAST_PAIRS {
            return None;
        }
        let count = pairs.len() as f64;
        let mean = |side: fn(&Pair) -> f64| pairs.iter().map(side).sum::<f64>() / count;
        let old_mean = mean(|pair| pair.old.seconds).max(LEAST_SECONDS);
        let new_mean = mean(|pair| pair.new.seconds).max(LEAST_SECONDS);
        let miss = |pair: &Pair| pair.old.seconds / old_mean - pair.new.seconds / new_mean;
        let variance = pairs.iter().map(|pair| miss(pair).powi(2)).sum::<f64>() / (count - 1.0);
        let error = student(STANDARD_ERRORS, count - 1.0) * (variance / count).sqrt();

        let speedup = old_mean / new_mean;
        let is_measured = old_mean.min(new_mean) > LEAST_SECONDS;
        let factor = if is_measured { (error + BIAS).exp().min(WIDEST) } else { WIDEST };
        let (mut low, mut high) = (speedup / factor, speedup * factor);
        if factor == WIDEST {
            (low, high) = (low.min(1.0 / WIDEST), high.max(WIDEST));
        }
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

/// Widens a normal quantile to Student's, by the first terms of Fisher's series.
fn student(normal: f64, freedom: f64) -> f64 {
    let first = (normal.powi(3) + normal) / 4.0;
    let second = (5.0 * normal.powi(5) + 16.0 * normal.powi(3) + 3.0 * normal) / 96.0;
    normal + first / freedom + second / freedom.powi(2)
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

#[cfg(test)]
mod tests {
    use super::*;

    fn pair(old: f64, new: f64) -> Pair {
        let sample = |seconds| Sample { seconds, ..Sample::default() };
        Pair { old: sample(old), new: sample(new), cases: 1 }
    }

    /// How many of 1,000 made-up comparisons give this word. A spell of load slows both runs of a
    /// pair, and each run has noise of its own.
    fn count(word: Change, speedup: f64, pairs: usize) -> usize {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut noisy_pair = |_| {
            let load = 1.0 + rng.f64();
            let mut run = || load * (1.0 + 0.3 * rng.f64().powi(3));
            pair(speedup * run(), run())
        };
        let mut comparison = || Timing::of("", &Vec::from_iter((0..pairs).map(&mut noisy_pair)));
        (0..1000).filter(|_| comparison().unwrap().change == word).count()
    }

    #[test]
    fn noise_is_not_called_a_change_and_a_tenth_is_found() {
        for pairs in [LEAST_PAIRS, 20, 100] {
            assert!(count(Change::Unclear, 1.0, pairs) >= 990, "{pairs}");
        }
        assert!(count(Change::Faster, 1.1, 100) >= 990);
        assert!(count(Change::Slower, 1.0 / 1.1, 100) >= 990);
    }

    #[test]
    fn a_few_slow_cases_count_for_all_that_they_cost() {
        let pairs: Vec<_> =
            (0..200).map(|n| pair(1.0, if n % 10 == 0 { 11.9 } else { 0.9 })).collect();
        let timing = Timing::of("", &pairs).unwrap();
        assert!((timing.speedup - 0.5).abs() < 1e-9 && timing.change == Change::Slower);
    }

    #[test]
    fn work_too_short_to_measure_is_unclear() {
        let timing = Timing::of("", &[pair(1e-4, -1e-5); 50]).unwrap();
        assert!(timing.change == Change::Unclear && timing.high.is_finite());
        assert!(Timing::of("", &[pair(2.0, 1.0); LEAST_PAIRS - 1]).is_none());
    }
}
