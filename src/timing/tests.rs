//! The benchmark on made-up versions, whose runs move a made-up clock.

use std::cell::{Cell, RefCell};
use std::convert::Infallible;
use std::time::{Duration, Instant};

use super::benchmark::{Benchmark, Inputs, Workload};
use super::versions::{Input, Sample, Version, Versions};
use crate::model::{Source, Verdict};
use crate::report::{Change, Report};

/// A test is the new version's time, and the old one takes 1. It does not finish where that is NaN.
struct MadeUp(Cell<Instant>);

impl Versions for MadeUp {
    type Test = f64;
    type Error = Infallible;

    fn run(
        &self,
        version: Version,
        input: &Input<f64>,
        _: Option<usize>,
    ) -> Result<Option<Sample>, Infallible> {
        let seconds =
            if version == Version::New && !input.test.is_nan() { input.test } else { 1.0 };
        self.0.set(self.0.get() + Duration::from_secs_f64(seconds));
        Ok((!input.test.is_nan()).then_some(Sample { seconds, ..Sample::default() }))
    }

    fn now(&self) -> Instant {
        self.0.get()
    }
}

fn input(nth: u64, test: f64) -> Input<f64> {
    Input { name: format!("test {nth}"), cases: 1, test }
}

fn drawn(new: fn(u64) -> f64) -> Workload<'static, MadeUp> {
    let draw = Box::new(move |nth| Ok(input(nth, new(nth))));
    Workload::new(Source::Generated, Inputs::Drawn { draw, pairs_to_see_all: 0 })
}

fn run(seconds: u64, gate: Option<f64>, workloads: Vec<Workload<MadeUp>>) -> Report {
    let benchmark = Benchmark { time: Some(Duration::from_secs(seconds)), gate };
    let mut report = Report::default();
    let Ok(()) = benchmark.run(&MadeUp(Cell::new(Instant::now())), workloads, &[], &mut report);
    report
}

fn verdict(report: &Report) -> Verdict {
    match report.findings().first() {
        Some(finding) => finding.verdict,
        None if report.gaps().is_empty() => Verdict::AC,
        None => Verdict::NONE,
    }
}

#[test]
fn a_gate_needs_the_whole_interval_on_one_side_for_every_workload() {
    let [quick, slow, noisy, untimed]: [fn(u64) -> f64; 4] =
        [|_| 1.02, |_| 1.1, |nth| [0.72, 1.32][nth as usize % 2], |_| f64::NAN];
    for (gate, workloads, wanted) in [
        (Some(0.05), [quick, quick], Verdict::AC),
        (Some(0.05), [quick, slow], Verdict::TLE),
        (Some(0.05), [noisy, slow], Verdict::TLE),
        (Some(0.05), [quick, noisy], Verdict::NONE),
        (Some(0.05), [quick, untimed], Verdict::NONE),
        (None, [slow, untimed], Verdict::AC),
        (None, [untimed, untimed], Verdict::NONE),
    ] {
        assert_eq!(verdict(&run(20, gate, workloads.map(drawn).into())), wanted);
    }
}

#[test]
fn inputs_are_drawn_for_the_whole_time_so_a_rare_slow_one_counts() {
    let report = run(2000, Some(0.2), vec![drawn(|nth| if nth % 50 == 40 { 100.0 } else { 1.0 })]);
    assert_eq!(verdict(&report), Verdict::TLE);
    assert!((0.33..0.35).contains(&report.timing()[0].speedup), "{report}");
}

#[test]
fn every_given_test_is_timed_however_short_the_time() {
    let tests = |last| {
        let new = [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.19, 1.19, 1.19, 1.2, last];
        let inputs = (0..).zip(new).map(|(nth, new)| input(nth, new));
        vec![Workload::new(Source::Input, Inputs::Given(inputs.collect()))]
    };
    let report = run(0, Some(0.05), tests(f64::NAN));
    assert_eq!(verdict(&report), Verdict::TLE);
    assert!((report.timing()[0].speedup - 1.0 / 1.077).abs() < 1e-9, "{report}");
    assert_eq!(report.timed.worst.unwrap().case, "test 9");
    assert_eq!(verdict(&run(0, Some(0.05), tests(0.5))), Verdict::AC);
}

/// Runs of a few milliseconds, with noise, which tell the cores that they were given.
struct Noisy {
    clock: Cell<Instant>,
    new: Sample,
    noise: RefCell<fastrand::Rng>,
    pinned_runs: Cell<usize>,
}

impl Versions for Noisy {
    type Test = f64;
    type Error = Infallible;

    fn run(
        &self,
        version: Version,
        _: &Input<f64>,
        core: Option<usize>,
    ) -> Result<Option<Sample>, Infallible> {
        let mut sample = if version == Version::New {
            self.new
        } else {
            Sample { seconds: 0.003, ..Sample::default() }
        };
        sample.seconds *= 1.0 + 0.2 * self.noise.borrow_mut().f64();
        self.clock.set(self.clock.get() + Duration::from_secs_f64(sample.seconds));
        self.pinned_runs.set(self.pinned_runs.get() + usize::from(core.is_some()));
        Ok(Some(sample))
    }

    fn now(&self) -> Instant {
        self.clock.get()
    }
}

/// The word for the change, the seconds that it took, and whether any run was pinned.
fn by_default(new: Sample, seed: u64) -> (Change, f64, bool) {
    let (started, noise) = (Instant::now(), fastrand::Rng::with_seed(seed).into());
    let versions = Noisy { clock: Cell::new(started), new, noise, pinned_runs: Cell::new(0) };
    let inputs = Inputs::Drawn { draw: Box::new(|nth| Ok(input(nth, 0.0))), pairs_to_see_all: 0 };
    let (benchmark, mut report) = (Benchmark { time: None, gate: None }, Report::default());
    let Ok(()) =
        benchmark.run(&versions, vec![Workload::new(Source::Uniform, inputs)], &[], &mut report);
    (
        report.timing()[0].change,
        (versions.now() - started).as_secs_f64(),
        versions.pinned_runs.get() > 0,
    )
}

#[test]
fn the_timing_stops_as_soon_as_it_is_clear_and_raises_no_false_alarm() {
    let taking = |seconds| Sample { seconds, ..Sample::default() };
    let (change, seconds, _) = by_default(taking(0.0036), 0);
    assert!(change == Change::Slower && seconds < 1.3, "{change} after {seconds} s");
    for seed in 0..100 {
        assert_eq!(by_default(taking(0.003), seed).0, Change::Unclear);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn versions_share_one_core_unless_either_has_threads() {
    for is_parallel in [false, true] {
        assert_eq!(
            by_default(Sample { seconds: 0.002, peak_bytes: 0, is_parallel }, 0).2,
            !is_parallel
        );
    }
}
