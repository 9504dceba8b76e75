//! The speed-up and its confidence interval: the ratio of the totals, with the jackknife's standard
//! error for its logarithm, and Student's t.

use distrs::StudentsT;

use super::versions::Pair;

/// Fewer pairs than this say too little of the noise.
pub(super) const MIN_PAIRS: usize = 5;
/// Pairs that are close in time meet the same load, so the jackknife leaves out whole stretches of them.
const MAX_STRETCHES: usize = 100;
/// Where the linker puts the same code moves its time by up to this much, which no number of pairs
/// shows. docs/figures.md has the measurement.
const LAYOUT_SHIFT: f64 = 0.01;

/// How seldom an interval may be wrong.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Look {
    /// One of those that only let the timing stop early. They are so strict that they add next to
    /// nothing to the errors of the others.
    Early,
    /// One at the end of the time. A run has two intervals, and may look at each four times.
    Full,
}

pub(super) struct Interval {
    pub low: f64,
    /// The old version's total time over the new one's.
    pub speedup: f64,
    pub high: f64,
}

impl Interval {
    /// `None` for too few pairs, or for runs too short for the clock.
    pub fn of(pairs: &[Pair], look: Look) -> Option<Self> {
        let total = Pair::total(pairs);
        let count = pairs.len().min(MAX_STRETCHES);
        let start = |nth: usize| nth * pairs.len() / count;
        let stretches =
            Vec::from_iter((0..count).map(|nth| Pair::total(&pairs[start(nth)..start(nth + 1)])));
        let without = |stretch: &Pair| {
            ((total.old.seconds - stretch.old.seconds) / (total.new.seconds - stretch.new.seconds))
                .ln()
        };
        let ratios = Vec::from_iter(stretches.iter().map(without));
        if count < MIN_PAIRS || !ratios.iter().all(|ratio| ratio.is_finite()) {
            return None;
        }
        let count = count as f64;
        let mean = ratios.iter().sum::<f64>() / count;
        let variance =
            ratios.iter().map(|ratio| (ratio - mean).powi(2)).sum::<f64>() * (count - 1.0) / count;
        let confidence = if look == Look::Early { 0.9999 } else { 0.998 };
        let t = StudentsT::ppf((1.0 + confidence) / 2.0, degrees_of_freedom(&stretches, total));
        let factor = (t * variance.sqrt()).max(LAYOUT_SHIFT).exp();
        let speedup = total.old.seconds / total.new.seconds;
        Some(Self { low: speedup / factor, speedup, high: speedup * factor })
    }
}

/// Satterthwaite's rule. Where a few stretches take most of both versions' time, the ratio rests on
/// those few, and so does the estimate of its error.
fn degrees_of_freedom(stretches: &[Pair], total: Pair) -> f64 {
    let share =
        |it: &Pair| (it.old.seconds / total.old.seconds).min(it.new.seconds / total.new.seconds);
    let sum_of_powers = |power| stretches.iter().map(|it| share(it).powi(power)).sum::<f64>();
    (sum_of_powers(2).powi(2) / sum_of_powers(4) - 1.0).round().max(1.0)
}

#[cfg(test)]
mod tests {
    use super::super::versions::Sample;
    use super::*;

    fn pair(old: f64, new: f64) -> Pair {
        let sample = |seconds| Sample { seconds, ..Sample::default() };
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
            || Interval::of(&Vec::from_iter((0..pairs).map(&mut noisy_pair)), Look::Full).unwrap();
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
        let Interval { low, speedup, high } = Interval::of(&pairs, Look::Full).unwrap();
        // Without each pair in turn, the new version takes 41, 39, 40, 41 and 39. Their logarithms give
        // a standard error of 0.04473, and t is 7.173 for four degrees of freedom.
        let factor = (7.173 * 0.04473_f64).exp();
        assert_eq!(speedup, 2.0);
        assert!((low - 2.0 / factor).abs() < 1e-3 && (high - 2.0 * factor).abs() < 1e-3);
    }

    #[test]
    fn a_rare_slow_run_counts_for_all_that_it_costs() {
        let run = |nth| pair(1.0, if nth % 100 == 0 { 101.0 } else { 1.0 });
        assert_eq!(
            Interval::of(&Vec::from_iter((0..200).map(run)), Look::Full).unwrap().speedup,
            0.5
        );
    }

    #[test]
    fn a_few_far_longer_pairs_do_not_raise_a_false_alarm() {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut is_an_alarm = || {
            let mut noisy_pair = |nth| {
                let length = if nth % 50 == 7 { 500.0 } else { 1.0 };
                pair(length * (1.0 + 0.2 * rng.f64()), length * (1.0 + 0.2 * rng.f64()))
            };
            let interval =
                Interval::of(&Vec::from_iter((0..100).map(&mut noisy_pair)), Look::Full).unwrap();
            !(interval.low..interval.high).contains(&1.0)
        };
        let alarms = (0..1000).filter(|_| is_an_alarm()).count();
        assert!(alarms <= 10, "{alarms} false alarms");
    }

    #[test]
    fn work_too_short_for_the_clock_has_no_interval() {
        assert!(Interval::of(&[pair(1.0, 0.0); 9], Look::Full).is_none());
    }
}
