//! The speed-up and its confidence interval: the ratio estimator for paired samples, with the delta
//! method's standard error for its logarithm, and Student's t.

use distrs::StudentsT;

use super::versions::Pair;

/// Fewer pairs than this say too little of the noise.
pub(super) const MIN_PAIRS: usize = 5;
/// A run has two intervals and may look at each four times, so each must seldom be wrong.
const CONFIDENCE: f64 = 0.998;
/// Where a program lies in memory moves its time by about this much, which no number of pairs shows.
const MIN_HALF_WIDTH: f64 = 0.01;

pub(super) struct Interval {
    pub low: f64,
    /// The old version's total time over the new one's.
    pub speedup: f64,
    pub high: f64,
}

impl Interval {
    /// `None` for too few pairs, or for runs too short for the clock.
    pub fn of(pairs: &[Pair]) -> Option<Self> {
        let total = Pair::total(pairs);
        if pairs.len() < MIN_PAIRS || total.old.seconds.min(total.new.seconds) <= 0.0 {
            return None;
        }
        let count = pairs.len() as f64;
        let (old_mean, new_mean) = (total.old.seconds / count, total.new.seconds / count);
        let residual = |pair: &Pair| pair.old.seconds / old_mean - pair.new.seconds / new_mean;
        let variance = pairs.iter().map(|pair| residual(pair).powi(2)).sum::<f64>() / (count - 1.0);
        let standard_error = (variance / count).sqrt();
        let t = StudentsT::ppf((1.0 + CONFIDENCE) / 2.0, count - 1.0);
        let factor = (t * standard_error).max(MIN_HALF_WIDTH).exp();
        let speedup = old_mean / new_mean;
        Some(Self { low: speedup / factor, speedup, high: speedup * factor })
    }
}

#[cfg(test)]
mod tests {
    use super::super::versions::Sample;
    use super::*;

    fn pair(old: f64, new: f64) -> Pair {
        let sample = |seconds| Sample { seconds, peak_bytes: 0 };
        Pair { old: sample(old), new: sample(new), cases: 1 }
    }

    /// How many of 1,000 made-up comparisons are called a change. A spell of load slows both runs of
    /// a pair, and each run has noise of its own, which higher `tails` make rarer.
    fn called_a_change(speedup: f64, pairs: usize, tails: i32) -> usize {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut noisy_pair = |_| {
            let load = 1.0 + rng.f64();
            let mut run = || load * (1.0 + 0.5 * rng.f64().powi(tails));
            pair(speedup * run(), run())
        };
        let mut comparison =
            || Interval::of(&Vec::from_iter((0..pairs).map(&mut noisy_pair))).unwrap();
        (0..1000).map(|_| comparison()).filter(|it| !(it.low..it.high).contains(&1.0)).count()
    }

    #[test]
    fn noise_is_not_called_a_change_and_a_tenth_is_found() {
        for pairs in [MIN_PAIRS, 20, 100] {
            for tails in [1, 5] {
                let alarms = called_a_change(1.0, pairs, tails);
                assert!(alarms <= 10, "{alarms} false alarms in {pairs} pairs");
            }
        }
        assert!(called_a_change(1.1, 100, 5) >= 990 && called_a_change(1.0 / 1.1, 100, 5) >= 990);
    }

    #[test]
    fn the_interval_is_the_textbook_one() {
        let pairs = [9.0, 11.0, 10.0, 9.0, 11.0].map(|new| pair(20.0, new));
        let Interval { low, speedup, high } = Interval::of(&pairs).unwrap();
        // The residuals have a deviation of 0.1, and t is 7.173 for four degrees of freedom.
        let factor = (7.173 * 0.1 / 5f64.sqrt()).exp();
        assert_eq!(speedup, 2.0);
        assert!((low - 2.0 / factor).abs() < 1e-3 && (high - 2.0 * factor).abs() < 1e-3);
    }

    #[test]
    fn a_rare_slow_run_counts_for_all_that_it_costs() {
        let run = |nth| pair(1.0, if nth % 100 == 0 { 101.0 } else { 1.0 });
        assert_eq!(Interval::of(&Vec::from_iter((0..200).map(run))).unwrap().speedup, 0.5);
    }

    #[test]
    fn work_too_short_for_the_clock_has_no_interval() {
        assert!(Interval::of(&[pair(1.0, 0.0); 9]).is_none());
    }
}
