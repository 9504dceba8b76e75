//! Times two versions in alternating pairs, so that a noisy machine slows both alike.

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;

use super::clock::current_core;
use super::interval::{Interval, Look, MIN_PAIRS};
use super::versions::{Input, Pair, Sample, Version, Versions};
use crate::diff::{Detail, Label};
use crate::model::{Source, Verdict};
use crate::report::{Change, FindingReport, Report, Timing, VersionCost, WorstCase};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// With no time asked for, these shares of the default time each end with an early look.
const EARLY_SHARES: [f64; 3] = [0.125, 0.125, 0.25];
/// Fewer pairs than this may have missed a rare slow input, so they do not end the timing early.
const MIN_EARLY_PAIRS: usize = 40;
/// Unless a time was asked for, the timing goes on until it can tell this speed-up from none.
const DEFAULT_RESOLUTION: f64 = 1.03;
/// One pair in this many is free to use any core, in case a version has threads for some inputs.
const UNPINNED_ONE_IN: u64 = 8;
/// A benchmark that cannot tell yet gets its time again, up to this many times in all.
const MAX_ROUNDS: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct Benchmark {
    /// With none, it stops as soon as the answer is clear.
    pub time: Option<Duration>,
    /// The fraction of the old version's time by which the new one may be slower.
    pub gate: Option<f64>,
}

/// Gives input number 0, 1, 2 and so on.
pub(crate) type Draw<'a, V> =
    Box<dyn FnMut(u64) -> Result<Input<<V as Versions>::Test>, <V as Versions>::Error> + 'a>;

pub(crate) enum Inputs<'a, V: Versions> {
    /// A pair is a run on every one of them, since no few stand for the rest.
    #[cfg_attr(not(all(feature = "cli", unix)), allow(dead_code, reason = "only for programs"))]
    Given(Vec<Input<V::Test>>),
    /// A pair is a run on the next one. A gate needs at least `pairs_to_see_all` of them.
    Drawn { draw: Draw<'a, V>, pairs_to_see_all: usize },
}

/// Inputs of one kind, which get an interval of their own.
pub(crate) struct Workload<'a, V: Versions> {
    source: Source,
    inputs: Inputs<'a, V>,
    /// A pair of runs with next to no work.
    pub start_up: Option<Pair>,
    pairs: Vec<Pair>,
    tries: usize,
    spent: Duration,
    /// The latest look, which is the one that is reported.
    look: Look,
}

#[derive(Clone, Copy, PartialEq)]
enum Gate {
    Passed,
    Tripped,
    Undecided,
}

/// Makes the pairs, and keeps the totals of each input that is a single case.
struct Stopwatch<'a, V> {
    versions: &'a V,
    /// A fixed order of the two could fall in step with some load on the machine.
    coin: Rng,
    pairs: u64,
    /// Whether either version has used several threads. Until then, both run on one core.
    is_parallel: bool,
    single_cases: BTreeMap<String, Pair>,
}

impl<V: Versions> Stopwatch<'_, V> {
    fn pair(&mut self, input: &Input<V::Test>) -> Result<Option<Pair>, V::Error> {
        let first = if self.coin.bool() { Version::Old } else { Version::New };
        let is_pinned = !self.is_parallel && !self.pairs.is_multiple_of(UNPINNED_ONE_IN);
        let pair = self.versions.pair(input, first, current_core().filter(|_| is_pinned))?;
        self.pairs += 1;
        self.is_parallel |= pair.is_some_and(|pair| pair.old.is_parallel || pair.new.is_parallel);
        if let Some(pair) = pair.filter(|pair| pair.cases == 1) {
            self.single_cases.entry(input.name.clone()).or_default().add(pair);
        }
        Ok(pair)
    }

    fn worst_case(self) -> Option<WorstCase> {
        let means = self.single_cases.into_iter().map(|(case, total)| WorstCase {
            case,
            old_seconds: total.old.seconds / total.cases as f64,
            new_seconds: total.new.seconds / total.cases as f64,
        });
        let loss = |case: &WorstCase| case.new_seconds - case.old_seconds;
        means.filter(|case| loss(case) > 0.0).max_by(|one, other| loss(one).total_cmp(&loss(other)))
    }
}

impl<'a, V: Versions> Workload<'a, V> {
    pub fn new(source: Source, inputs: Inputs<'a, V>) -> Self {
        Self {
            source,
            inputs,
            start_up: None,
            pairs: Vec::new(),
            tries: 0,
            spent: Duration::ZERO,
            look: Look::Full,
        }
    }

    fn add_pair(&mut self, stopwatch: &mut Stopwatch<V>) -> Result<(), V::Error> {
        let started = stopwatch.versions.now();
        let mut runs = Vec::new();
        match &mut self.inputs {
            Inputs::Drawn { draw, .. } => runs.extend(stopwatch.pair(&draw(self.tries as u64)?)?),
            Inputs::Given(inputs) => {
                // One that the old version does not finish is not given again.
                for input in std::mem::take(inputs) {
                    if let Some(pair) = stopwatch.pair(&input)? {
                        runs.push(pair);
                        inputs.push(input);
                    }
                }
            }
        }
        if !runs.is_empty() {
            self.pairs.push(Pair::total(&runs));
        }
        self.tries += 1;
        self.spent += stopwatch.versions.now() - started;
        Ok(())
    }

    fn has_seen_enough_to_stop_early(&self) -> bool {
        match self.inputs {
            Inputs::Given(_) => true,
            Inputs::Drawn { pairs_to_see_all, .. } => {
                self.tries >= pairs_to_see_all.max(MIN_EARLY_PAIRS)
            }
        }
    }

    /// Whether the old version has failed so often that more time would not help.
    fn is_hopeless(&self) -> bool {
        self.tries >= MIN_PAIRS && self.pairs.is_empty()
    }

    fn timing(&self) -> Option<Timing> {
        let Interval { low, speedup, high } = Interval::of(&self.pairs, self.look)?;
        let total = Pair::total(&self.pairs);
        let cost = |version: fn(Pair) -> Sample| VersionCost {
            seconds_a_case: version(total).seconds / total.cases as f64,
            start_up_seconds: self.start_up.map(|pair| version(pair).seconds),
            peak_bytes: version(total).peak_bytes,
        };
        Some(Timing {
            cases: self.source.name().to_owned(),
            speedup,
            low,
            high,
            change: Change::of_interval(low, high),
            pairs: self.pairs.len(),
            old: cost(|pair| pair.old),
            new: cost(|pair| pair.new),
            points: self.pairs.iter().map(|pair| [pair.old.seconds, pair.new.seconds]).collect(),
        })
    }
}

impl Benchmark {
    /// Puts the timings in the report, with what the gate makes of them. The `suspects` are single
    /// cases that get one pair each, as candidates for the worst case.
    pub fn run<V: Versions>(
        self,
        versions: &V,
        mut workloads: Vec<Workload<V>>,
        suspects: &[Input<V::Test>],
        report: &mut Report,
    ) -> Result<(), V::Error> {
        let mut stopwatch = Stopwatch {
            versions,
            coin: Rng::with_seed(0),
            pairs: 0,
            is_parallel: false,
            single_cases: BTreeMap::new(),
        };
        let mut unsettled: Vec<_> = workloads.iter_mut().collect();
        for (time, look) in self.rounds() {
            self.run_round(&mut unsettled, time, &mut stopwatch)?;
            unsettled.iter_mut().for_each(|workload| workload.look = look);
            let is_ripe =
                |it: &Workload<V>| look == Look::Full || it.has_seen_enough_to_stop_early();
            let mut timings =
                unsettled.iter().filter(|it| is_ripe(it)).filter_map(|it| it.timing());
            if timings.any(|timing| self.gate(&timing) == Gate::Tripped) {
                break;
            }
            unsettled.retain(|it| {
                !is_ripe(it) || it.timing().is_some_and(|timing| !self.is_settled(&timing))
            });
        }
        for suspect in suspects {
            stopwatch.pair(suspect)?;
        }
        report.timed.worst = stopwatch.worst_case();
        self.conclude(&workloads, report);
        Ok(())
    }

    /// The time before each look at the intervals.
    fn rounds(self) -> Vec<(Duration, Look)> {
        let mut rounds = vec![(self.time.unwrap_or(DEFAULT_TIME), Look::Full); MAX_ROUNDS];
        if self.time.is_none() {
            rounds[0].0 = DEFAULT_TIME.mul_f64(1.0 - EARLY_SHARES.iter().sum::<f64>());
            rounds
                .splice(..0, EARLY_SHARES.map(|share| (DEFAULT_TIME.mul_f64(share), Look::Early)));
        }
        rounds
    }

    /// Shares the time out evenly, and goes on past it for a workload that lacks pairs.
    fn run_round<V: Versions>(
        self,
        workloads: &mut [&mut Workload<V>],
        time: Duration,
        stopwatch: &mut Stopwatch<V>,
    ) -> Result<(), V::Error> {
        let deadline = stopwatch.versions.now() + time;
        loop {
            let has_time = stopwatch.versions.now() < deadline;
            let waiting = workloads.iter_mut().filter(|workload| {
                !workload.is_hopeless() && (has_time || workload.tries < self.min_tries(workload))
            });
            match waiting.min_by_key(|workload| workload.spent) {
                Some(workload) => workload.add_pair(stopwatch)?,
                None => return Ok(()),
            }
        }
    }

    /// A gate must not pass on cases that it has not seen.
    fn min_tries<V: Versions>(self, workload: &Workload<V>) -> usize {
        match workload.inputs {
            Inputs::Drawn { pairs_to_see_all, .. } if self.gate.is_some() => {
                pairs_to_see_all.max(MIN_PAIRS)
            }
            _ => MIN_PAIRS,
        }
    }

    fn conclude<V: Versions>(self, workloads: &[Workload<V>], report: &mut Report) {
        let timings: Vec<_> = workloads.iter().filter_map(Workload::timing).collect();
        for untimed in workloads.iter().filter(|workload| workload.timing().is_none()) {
            let name = untimed.source.name();
            let cause = format!("the old version finished too few runs ({name}) to be timed");
            if self.gate.is_some() || timings.is_empty() {
                report.add_gap(cause);
            } else {
                report.notes.push(cause);
            }
        }
        let percent = (self.gate.unwrap_or(0.0) * 1e4).round() / 100.0;
        let has_tripped = timings.iter().any(|timing| self.gate(timing) == Gate::Tripped);
        for timing in &timings {
            let slower =
                format!("the new version is more than {percent}% slower ({})", timing.cases);
            match self.gate(timing) {
                Gate::Tripped => {
                    let mut detail = Detail::default();
                    detail.field(Label::Timing, timing.to_string());
                    report.add_finding(FindingReport::new(Verdict::TLE, slower, detail));
                }
                Gate::Undecided if !has_tripped => report.add_gap(format!(
                    "cannot tell whether {slower}; a longer time for the run narrows the interval"
                )),
                _ => {}
            }
        }
        report.timed.timing = Some(timings);
    }

    fn is_settled(self, timing: &Timing) -> bool {
        let is_narrow = 1.0 / DEFAULT_RESOLUTION < timing.low && timing.high < DEFAULT_RESOLUTION;
        let is_enough = self.time.is_some() || is_narrow || timing.change != Change::Unclear;
        is_enough && self.gate(timing) == Gate::Passed
    }

    fn gate(self, timing: &Timing) -> Gate {
        let min_speedup = self.gate.map_or(0.0, |fraction| 1.0 / (1.0 + fraction));
        if timing.low >= min_speedup {
            Gate::Passed
        } else if timing.high < min_speedup {
            Gate::Tripped
        } else {
            Gate::Undecided
        }
    }
}
