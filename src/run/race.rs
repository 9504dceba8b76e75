//! Times two versions in alternating pairs, so that a noisy machine slows both alike.

use std::time::{Duration, Instant};

use crate::model::Verdict;
use crate::report::{Change, FindingReport, LEAST_PAIRS, Pair, Report, Spread, Timing};

/// Shuffles are cut into this many runs, which are timed in turn.
pub(crate) const SHUFFLED_RUNS: usize = 16;
/// A load on the machine seldom changes within two runs of this many seconds.
const USUAL_RUN: f64 = 0.015;
/// Where one version is far quicker, it gets this much work, if the other is done in the longest.
const SHORTEST_RUN: f64 = 0.005;
const LONGEST_RUN: f64 = 0.2;
/// These have too few before them to be found out of line, so their cases come round again at once.
const FIRST_PAIRS: usize = 3;
/// Noise puts about one pair in ten out of line on a given side, and seldom so many more in a row.
const CONFIRMATIONS: usize = 2;
const USUAL_TIME: Duration = Duration::from_secs(10);
/// Unless a time was asked for, a race goes on until it can tell this speed-up from none.
const USUAL_RESOLUTION: f64 = 1.1;
/// A race that cannot tell gets the time again, up to this many times.
const EXTENSIONS: usize = 3;
/// Each round of the search for the costliest case times this many groups, and keeps a few.
const GROUPS: usize = 8;
const GROUPS_KEPT: usize = 2;

/// Runs the two versions.
pub(crate) trait Stopwatch {
    type Error;

    /// How many runs it takes to time all the cases of one kind.
    fn runs_in_a_pass(&self, kind: usize) -> usize;

    /// Whether each of those runs is a fair sample of them all.
    fn are_runs_alike(&self, _kind: usize) -> bool {
        true
    }

    /// The `nth` pair of one kind of case, or `None` if those cases cannot be timed.
    fn pair(
        &mut self,
        kind: usize,
        nth: usize,
        is_old_first: bool,
    ) -> Result<Option<Pair>, Self::Error>;
}

#[derive(Clone, Copy)]
pub(crate) struct Race {
    /// With none, a race takes the usual time, or longer on a machine too noisy for that.
    pub time: Option<Duration>,
    /// The fraction of the old version's time by which the new one may be slower.
    pub gate: Option<f64>,
}

/// One kind of case, as far as it has been timed.
#[derive(Clone, Default)]
struct Tally {
    pairs: Vec<Pair>,
    tries: usize,
    spent: Duration,
}

#[derive(Clone, Copy, PartialEq)]
enum Gate {
    Passed,
    Tripped,
    Undecided,
}

impl Tally {
    /// Times the next pair. One that is out of line is run again, to tell its cases from noise.
    fn add<E>(&mut self, mut time: impl FnMut(usize) -> Result<Option<Pair>, E>) -> Result<(), E> {
        let started = Instant::now();
        let nth = self.tries.checked_sub(FIRST_PAIRS).unwrap_or(self.tries);
        if let Some(mut pair) = time(nth)? {
            let spread = Spread::of(&self.pairs);
            let side = spread.outlier(&pair).filter(|_| self.tries >= FIRST_PAIRS);
            let mut repeats = 0;
            while side.is_some()
                && repeats < CONFIRMATIONS
                && time(nth)?.is_some_and(|again| spread.outlier(&again) == side)
            {
                repeats += 1;
            }
            pair.is_exception = repeats == CONFIRMATIONS;
            self.pairs.push(pair);
        }
        self.tries += 1;
        self.spent += started.elapsed();
        Ok(())
    }
}

impl Race {
    /// A timing for each of the named kinds of case that gave enough pairs.
    pub fn run<S: Stopwatch>(self, names: &[&str], watch: &mut S) -> Result<Vec<Timing>, S::Error> {
        let mut tallies = vec![Tally::default(); names.len()];
        // A gate must not pass on cases that it has not seen.
        let least_tries = |kind: usize| {
            let needs_all = self.gate.is_some() || !watch.are_runs_alike(kind);
            LEAST_PAIRS.max(if needs_all { FIRST_PAIRS + watch.runs_in_a_pass(kind) } else { 0 })
        };
        let least_tries: Vec<_> = (0..names.len()).map(least_tries).collect();
        let mut open: Vec<usize> = (0..names.len()).collect();
        // A fixed order could fall in step with the cases, or with some load on the machine.
        let mut coin = fastrand::Rng::with_seed(0);
        for _ in 0..=EXTENSIONS {
            let started = Instant::now();
            loop {
                let is_spent = started.elapsed() >= self.time.unwrap_or(USUAL_TIME);
                let wanted = |&kind: &usize| !is_spent || tallies[kind].tries < least_tries[kind];
                let waiting = open.iter().copied().filter(wanted);
                let Some(kind) = waiting.min_by_key(|&kind| tallies[kind].spent) else { break };
                tallies[kind].add(|nth| watch.pair(kind, nth, coin.bool()))?;
            }
            let timing = |kind: usize| Timing::of(names[kind], &tallies[kind].pairs);
            if open
                .iter()
                .filter_map(|&kind| timing(kind))
                .any(|it| self.gate(&it) == Gate::Tripped)
            {
                break;
            }
            open.retain(|&kind| timing(kind).is_some_and(|timing| !self.is_settled(&timing)));
        }
        let timings = names.iter().zip(&tallies);
        Ok(timings.filter_map(|(name, tally)| Timing::of(name, &tally.pairs)).collect())
    }

    /// Puts the timings in the report, with what the gate makes of them.
    pub fn conclude(self, names: &[&str], timings: Vec<Timing>, report: &mut Report) {
        for name in names.iter().filter(|&name| timings.iter().all(|timed| timed.cases != *name)) {
            let cause = format!("the old version finished too few runs ({name}) to be timed");
            if self.gate.is_some() || timings.is_empty() {
                report.add_gap(cause);
            } else {
                report.notes.push(cause);
            }
        }
        let limit = format!("{}%", (self.gate.unwrap_or(0.0) * 1e4).round() / 100.0);
        let has_tripped = timings.iter().any(|timing| self.gate(timing) == Gate::Tripped);
        for timing in &timings {
            let slower = format!("the new version is more than {limit} slower ({})", timing.cases);
            match self.gate(timing) {
                Gate::Tripped => {
                    let detail = format!("timing:   {timing}\n");
                    report.add_finding(FindingReport::new(Verdict::TLE, slower, detail));
                }
                Gate::Undecided if !has_tripped => {
                    report.add_gap(format!("cannot tell whether {slower}; a longer time for the run narrows the interval"));
                }
                _ => {}
            }
        }
        report.timing = Some(timings);
    }

    fn is_settled(self, timing: &Timing) -> bool {
        let is_narrow = 1.0 / USUAL_RESOLUTION < timing.low && timing.high < USUAL_RESOLUTION;
        let is_enough = self.time.is_some() || is_narrow || timing.change != Change::Unclear;
        is_enough && self.gate(timing) == Gate::Passed
    }

    fn gate(self, timing: &Timing) -> Gate {
        let least_speedup = self.gate.map_or(0.0, |fraction| 1.0 / (1.0 + fraction));
        if timing.low >= least_speedup {
            Gate::Passed
        } else if timing.high < least_speedup {
            Gate::Tripped
        } else {
            Gate::Undecided
        }
    }
}

/// How many cases make a run, from each version's seconds a case and the least work that will do.
pub(crate) fn cases_in_a_run([one, other]: [f64; 2], least_work: f64) -> usize {
    let (quicker, slower) = (one.min(other), one.max(other));
    let for_the_quicker = (SHORTEST_RUN / quicker).min(LONGEST_RUN / slower);
    for_the_quicker.max(USUAL_RUN.max(least_work) / slower).max(1.0) as usize
}

/// Deals the items into hands of at most `size`, so that each is a fair sample.
pub(crate) fn dealt_out<T: Copy>(items: &[T], size: usize) -> Vec<Vec<T>> {
    let hands = items.len().div_ceil(size);
    (0..hands).map(|hand| items[hand..].iter().step_by(hands).copied().collect()).collect()
}

/// Finds the costliest item, though only groups can be timed: `cost` gives a group's mean. The
/// likeliest should come first, since at the deadline the first that is left is taken.
pub(crate) fn costliest<T: Copy, E>(
    mut items: Vec<T>,
    deadline: Instant,
    mut cost: impl FnMut(&[T]) -> Result<f64, E>,
) -> Result<Option<T>, E> {
    while items.len() > 1 && Instant::now() < deadline {
        let mut timed = Vec::new();
        for group in items.chunks(items.len().div_ceil(GROUPS)) {
            timed.push((cost(group)?, group));
            if Instant::now() >= deadline && items.len() > GROUPS {
                break;
            }
        }
        timed.sort_by(|one, other| other.0.total_cmp(&one.0));
        timed.truncate(GROUPS_KEPT.min(items.len() - 1));
        items = timed.into_iter().flat_map(|(_, group)| group.to_vec()).collect();
    }
    Ok(items.first().copied())
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use super::*;
    use crate::report::Sample;

    /// For each kind of case, the new version's time and its noise. The old one takes 1.
    struct MadeUp(Vec<(f64, f64)>);

    impl Stopwatch for MadeUp {
        type Error = Infallible;

        fn runs_in_a_pass(&self, _: usize) -> usize {
            1
        }

        fn pair(&mut self, kind: usize, nth: usize, _: bool) -> Result<Option<Pair>, Infallible> {
            let (new, noise) = self.0[kind];
            let sample = |seconds| Sample { seconds, ..Sample::default() };
            let new = sample(if nth.is_multiple_of(2) { new + noise } else { new - noise });
            Ok(new.seconds.is_finite().then_some(Pair { old: sample(1.0), new, ..Pair::default() }))
        }
    }

    fn verdict(gate: Option<f64>, kinds: [(f64, f64); 2]) -> Verdict {
        let (race, names) = (Race { time: Some(Duration::ZERO), gate }, ["one", "other"]);
        let Ok(timings) = race.run(&names, &mut MadeUp(kinds.into()));
        let mut report = Report::default();
        race.conclude(&names, timings, &mut report);
        match report.findings().first() {
            Some(finding) => finding.verdict,
            None if report.gaps().is_empty() => Verdict::AC,
            None => Verdict::NONE,
        }
    }

    #[test]
    fn a_gate_needs_the_whole_interval_on_one_side_for_every_kind_of_case() {
        let (quick, slow, noisy, untimed) = ((1.02, 0.0), (1.1, 0.0), (1.02, 0.3), (f64::NAN, 0.0));
        assert_eq!(verdict(Some(0.05), [quick, quick]), Verdict::AC);
        assert_eq!(verdict(Some(0.05), [quick, slow]), Verdict::TLE);
        assert_eq!(verdict(Some(0.05), [noisy, slow]), Verdict::TLE);
        assert_eq!(verdict(Some(0.05), [quick, noisy]), Verdict::NONE);
        assert_eq!(verdict(Some(0.05), [quick, untimed]), Verdict::NONE);
        assert_eq!(verdict(None, [slow, untimed]), Verdict::AC);
        assert_eq!(verdict(None, [untimed, untimed]), Verdict::NONE);
    }

    #[test]
    fn a_few_slow_cases_count_for_all_that_they_cost_and_a_disturbed_run_for_little() {
        let speedup = |is_slow: fn(usize, usize) -> bool| {
            let (mut tally, mut runs) = (Tally::default(), 0);
            for _ in 0..200 + FIRST_PAIRS {
                let Ok(()) = tally.add(|nth| {
                    runs += 1;
                    let sample = |seconds| Sample { seconds, ..Sample::default() };
                    let new = sample(if is_slow(nth, runs) { 111.0 } else { 1.0 });
                    Ok::<_, Infallible>(Some(Pair { old: sample(1.05), new, ..Pair::default() }))
                });
            }
            Timing::of("", &tally.pairs).unwrap()
        };
        let rare_cases = speedup(|nth, _| nth % 100 == 0);
        assert!(
            (0.49..0.51).contains(&rare_cases.speedup) && rare_cases.high < 1.0,
            "{rare_cases}"
        );
        assert!(speedup(|_, run| run % 100 == 0).low > 1.0);
    }

    #[test]
    fn one_costly_item_is_found_wherever_it_lies() {
        let later = Instant::now() + Duration::from_secs(600);
        for costly in [0, 1, 777, 1999] {
            let cost = |&item: &usize| if item == costly { 900.0 } else { 2.0 - item as f64 / 1e3 };
            let mean = |group: &[usize]| {
                Ok::<_, Infallible>(group.iter().map(cost).sum::<f64>() / group.len() as f64)
            };
            assert_eq!(costliest((0..2000).collect(), later, mean), Ok(Some(costly)));
        }
    }
}
