//! The speed-up and its interval, from pairs of runs. docs/compare.md gives the method.

/// Fewer pairs than this say too little of the noise.
pub(crate) const LEAST_PAIRS: usize = 6;
/// The interval is this many standard errors each way. A run has two, and a gate looks at them
/// more than once, so each must be wrong far less often than once in twenty.
const STANDARD_ERRORS: f64 = 3.0;
/// Where a program lies in memory moves its time by up to this much, which no number of pairs shows.
const BIAS: f64 = 0.01;
/// No pair pulls harder than one that is this many times the median distance from the middle.
const MOST_PULL: f64 = 1.5;
/// Among fewer pairs, half may agree by chance and hide the noise, so all pull in full.
const LEAST_ROBUST_PAIRS: usize = 16;
/// A pair that is this many times as far, and by this fraction at least, is out of line.
const OUT_OF_LINE: f64 = 3.0;
const LEAST_OUT_OF_LINE: f64 = 0.2;
/// Speed-ups are looked for between this and its inverse.
const GREATEST: f64 = 1e6;
const LEAST_SECONDS: f64 = 1e-9;

/// One version's run.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    /// CPU time, less the start-up if that is known. Noise can make it negative.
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
    /// How many times all the cases of its kind had been timed before it.
    pub pass: usize,
    /// Whether it is out of line run after run, so that its cases are the cause, and not noise.
    pub is_exception: bool,
}

pub(super) struct Speedup {
    pub low: f64,
    pub best: f64,
    pub high: f64,
}

/// The middle of some pairs, and their median distance from it.
#[derive(Clone, Copy)]
pub(crate) struct Spread {
    ratio: f64,
    distance: f64,
}

impl Pair {
    fn size(&self, ratio: f64) -> f64 {
        (self.old.seconds.abs() + ratio * self.new.seconds.abs()).max(LEAST_SECONDS) / 2.0
    }

    /// The fraction by which its own speed-up is above this one.
    fn miss(&self, ratio: f64) -> f64 {
        (self.old.seconds - ratio * self.new.seconds) / self.size(ratio)
    }
}

impl Spread {
    pub fn of(pairs: &[Pair]) -> Self {
        let ratio =
            |pair: &Pair| pair.old.seconds.max(LEAST_SECONDS) / pair.new.seconds.max(LEAST_SECONDS);
        let ratio = median(pairs.iter().map(ratio).collect());
        Self { ratio, distance: median(pairs.iter().map(|pair| pair.miss(ratio).abs()).collect()) }
    }

    /// The side on which the pair is out of line, if it is: `true` for a gain.
    pub fn outlier(self, pair: &Pair) -> Option<bool> {
        let miss = pair.miss(self.ratio);
        (miss.abs() > LEAST_OUT_OF_LINE.max(OUT_OF_LINE * self.distance)).then_some(miss > 0.0)
    }
}

impl Speedup {
    /// The ratio of the total times. The usual pairs' part of it is estimated so that a disturbed
    /// run has little pull, and exceptions count for all that they cost.
    pub fn of(pairs: &[Pair]) -> Option<Self> {
        let (mut exceptions, mut usual): (Vec<_>, Vec<_>) =
            pairs.iter().copied().partition(|pair| pair.is_exception);
        if usual.len() < LEAST_PAIRS {
            usual.append(&mut exceptions);
        }
        if usual.len() < LEAST_PAIRS {
            return None;
        }
        let (usual_time, rare_time) = (Totals::of(&usual), Totals::of(&exceptions));
        if usual_time.old.min(usual_time.new) <= LEAST_SECONDS {
            return Some(Self { low: 1.0 / GREATEST, best: 1.0, high: GREATEST });
        }
        let (ratio, error) = huber(&usual);
        let rare_error = error * (usual.len() as f64 / exceptions.len().max(1) as f64).sqrt();
        // A disturbed run adds to one side's total, so the other's is the truer.
        let usual_new = usual_time.new.min(usual_time.old / ratio);
        // With each part moved to one `side` of its interval, from -1 to 1, and the exceptions
        // counted `weight` times.
        let overall = |side: f64, weight: f64| {
            let moved = |error: f64| (side * (error + BIAS)).exp().clamp(1.0 / GREATEST, GREATEST);
            let usual_old = ratio * moved(error) * usual_new;
            let rare_old = moved(rare_error) * rare_time.old;
            (usual_old + weight * rare_old) / (usual_new + weight * rare_time.new)
        };
        // The last pass is cut short, so some exceptions have been run once more than others.
        let passes = pairs.iter().map(|pair| pair.pass).max().unwrap_or(0).max(1) as f64;
        let heaviest = 1.0 + 1.0 / passes;
        Some(Self {
            low: overall(-1.0, heaviest).min(overall(-1.0, 1.0 / heaviest)),
            best: overall(0.0, 1.0),
            high: overall(1.0, heaviest).max(overall(1.0, 1.0 / heaviest)),
        })
    }
}

/// In seconds.
struct Totals {
    old: f64,
    new: f64,
}

impl Totals {
    fn of(pairs: &[Pair]) -> Self {
        let total = |side: fn(&Pair) -> f64| pairs.iter().map(side).sum::<f64>().max(LEAST_SECONDS);
        Self { old: total(|pair| pair.old.seconds), new: total(|pair| pair.new.seconds) }
    }
}

/// Huber's estimate of the ratio, with each pair weighed by its time, and the half-width of its
/// interval as a fraction.
fn huber(pairs: &[Pair]) -> (f64, f64) {
    let reach = match pairs.len() {
        ..LEAST_ROBUST_PAIRS => f64::INFINITY,
        _ => (MOST_PULL * Spread::of(pairs).distance).max(BIAS),
    };
    let pull = |pair: &Pair, ratio: f64| pair.miss(ratio).clamp(-reach, reach) * pair.size(ratio);
    let (mut low, mut high) = (1.0 / GREATEST, GREATEST);
    while high / low > 1.0 + 1e-6 {
        let middle = (low * high).sqrt();
        if pairs.iter().map(|pair| pull(pair, middle)).sum::<f64>() > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    let near = pairs.iter().filter(|pair| pair.miss(low).abs() <= reach);
    let (count, stiffness) =
        near.fold((0.0, 0.0), |(n, sum), pair| (n + 1.0, sum + pair.size(low)));
    let scatter: f64 = pairs.iter().map(|pair| pull(pair, low).powi(2)).sum();
    let freedom = f64::max(count - 1.0, 1.0);
    let error = (scatter * count.max(2.0) / freedom).sqrt() / stiffness.max(LEAST_SECONDS);
    (low, student(STANDARD_ERRORS, freedom) * error)
}

/// Widens a normal quantile to Student's, by the first terms of Fisher's series.
fn student(normal: f64, freedom: f64) -> f64 {
    let first = (normal.powi(3) + normal) / 4.0;
    let second = (5.0 * normal.powi(5) + 16.0 * normal.powi(3) + 3.0 * normal) / 96.0;
    normal + first / freedom + second / freedom.powi(2)
}

fn median(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers.get(numbers.len() / 2).copied().unwrap_or(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair(old: f64, new: f64) -> Pair {
        let sample = |seconds| Sample { seconds, ..Sample::default() };
        Pair { old: sample(old), new: sample(new), ..Pair::default() }
    }

    /// How many of 1,000 made-up comparisons leave out the speed-up `wrong`. A spell of load slows
    /// both runs of a pair, and each run has noise of its own, which is mostly small.
    fn excluding(wrong: f64, speedup: f64, pairs: usize, tails: i32) -> usize {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut noisy_pair = |_| {
            let load = 1.0 + rng.f64();
            let mut run = || load * (1.0 + 0.5 * rng.f64().powi(tails));
            pair(speedup * run(), run())
        };
        let mut comparison =
            || Speedup::of(&Vec::from_iter((0..pairs).map(&mut noisy_pair))).unwrap();
        (0..1000).map(|_| comparison()).filter(|it| !(it.low..it.high).contains(&wrong)).count()
    }

    #[test]
    fn noise_is_not_called_a_change_and_a_tenth_is_found() {
        for (pairs, tails) in
            [(LEAST_PAIRS, 1), (LEAST_PAIRS, 5), (20, 1), (20, 5), (100, 1), (100, 5)]
        {
            let alarms = excluding(1.0, 1.0, pairs, tails);
            assert!(alarms <= 10, "{alarms} false alarms in {pairs} pairs");
        }
        assert!(excluding(1.0, 1.1, 100, 5) >= 990 && excluding(1.0, 1.0 / 1.1, 100, 5) >= 990);
    }

    #[test]
    fn long_runs_count_for_more_than_short_ones() {
        let run = |nth| if nth % 10 == 0 { pair(100.0, 115.0) } else { pair(1.0, 1.0) };
        let speedup = Speedup::of(&Vec::from_iter((0..200).map(run))).unwrap();
        assert!(speedup.low < 0.879 && 0.869 < speedup.high && speedup.high < 0.95);
    }

    #[test]
    fn work_too_short_to_measure_is_unclear() {
        let speedup = Speedup::of(&[pair(1e-4, -1e-5); 50]).unwrap();
        assert!(speedup.low < 1.0 && 1.0 < speedup.high && speedup.high.is_finite());
        assert!(Speedup::of(&[pair(2.0, 1.0); LEAST_PAIRS - 1]).is_none());
    }
}
