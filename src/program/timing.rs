//! Times two versions of a program against each other, and checks every answer as it does.

use std::collections::BTreeMap;

use anyhow::Result;

use super::problem::{Problem, Test, Versions, Workload};
use super::runner::{Interrupted, Runner};
use crate::isolate::interrupted;
use crate::model::Verdict;
use crate::report::{Pair, Report, Sample, WorstCase};
use crate::run::{Race, Stopwatch};

/// The new version went wrong on the test with this number.
#[derive(Debug, thiserror::Error)]
#[error("the new version {cause} when it is timed, but not when it is run again")]
struct NewFailed {
    test: TestNumber,
    cause: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct TestNumber {
    workload: usize,
    /// `None` is the start-up's.
    test: Option<usize>,
}

struct Timer<'a> {
    problem: &'a dyn Problem,
    versions: Versions<'a>,
    workloads: &'a [Workload],
    /// The tests on which the old version went wrong, and how.
    old_failures: BTreeMap<TestNumber, (Verdict, String)>,
    /// The pairs of each test.
    pairs: BTreeMap<TestNumber, Vec<Pair>>,
}

/// Adds the timing to the report of a new version that has passed its test.
pub(crate) fn time(problem: &dyn Problem, versions: Versions, race: Race, report: &mut Report) {
    match try_to_time(problem, versions, race, report) {
        Ok(()) => {}
        Err(error) if error.is::<Interrupted>() || interrupted() => {
            report.complete = false;
            report.add_gap("the timing was interrupted");
        }
        Err(error) => report.add_gap(format!("{error:#}")),
    }
}

fn try_to_time(
    problem: &dyn Problem,
    versions: Versions,
    race: Race,
    report: &mut Report,
) -> Result<()> {
    let workloads = &problem.workloads(versions)?;
    let mut timer = Timer {
        problem,
        versions,
        workloads,
        old_failures: BTreeMap::new(),
        pairs: BTreeMap::new(),
    };
    let names: Vec<_> = workloads.iter().map(|workload| workload.name).collect();
    let timings = race.run(&names, &mut timer);
    if let Some((number, (verdict, cause))) = timer.old_failures.first_key_value() {
        let origin = &timer.test(*number).origin;
        let left_out = if *verdict > Verdict::WA { "; such inputs were not timed" } else { "" };
        report
            .notes
            .push(format!("the old version is {verdict:?}: it {cause} on {origin}{left_out}"));
    }
    let timings = match timings {
        Ok(timings) => timings,
        Err(error) => {
            let failed = error.downcast::<NewFailed>()?;
            let again = problem.search_one(versions.new, timer.test(failed.test))?;
            for finding in again.findings() {
                report.add_finding(finding.clone());
            }
            return if again.findings().is_empty() { Err(failed.into()) } else { Ok(()) };
        }
    };
    race.conclude(&names, timings, report);
    if let Some((test, whole)) = timer.worst_test() {
        let worst = problem.worst_case(versions, test)?.unwrap_or(whole);
        report.worst = Some(worst).filter(WorstCase::is_a_loss);
    }
    Ok(())
}

impl<'a> Timer<'a> {
    fn test(&self, number: TestNumber) -> &'a Test {
        let workload = &self.workloads[number.workload];
        match (number.test, &workload.start_up) {
            (None, Some(start_up)) => start_up,
            (index, _) => &workload.tests[index.unwrap_or(0)],
        }
    }

    /// `None` if the old version does not get to the end, so that its time means nothing.
    fn run(&mut self, is_old: bool, number: TestNumber) -> Result<Option<Sample>> {
        let runner: &Runner = if is_old { self.versions.old } else { self.versions.new };
        let test = self.test(number);
        let time = runner.timeout * if test.cases > 1 { 2 } else { 1 };
        let attempt = self.problem.attempt(runner, test, time)?;
        if attempt.verdict != Verdict::AC && !is_old {
            return Err(NewFailed { test: number, cause: attempt.cause }.into());
        } else if attempt.verdict != Verdict::AC {
            self.old_failures.insert(number, (attempt.verdict, attempt.cause));
        }
        let (seconds, peak_bytes) = (attempt.run.cpu.as_secs_f64(), attempt.run.peak_bytes);
        let sample = Sample { seconds, start_up_seconds: None, peak_bytes };
        Ok((attempt.verdict <= Verdict::WA).then_some(sample))
    }

    /// The test on which the new version loses most, and its mean times.
    fn worst_test(&self) -> Option<(&'a Test, WorstCase)> {
        let mut means = Vec::new();
        for (&number, pairs) in &self.pairs {
            let test = self.test(number);
            let total = |seconds: fn(&Pair) -> f64| pairs.iter().map(seconds).sum::<f64>();
            let old_seconds = total(|pair| pair.old.seconds) / pairs.len() as f64;
            let new_seconds = total(|pair| pair.new.seconds) / pairs.len() as f64;
            means.push((test, WorstCase { case: test.origin.clone(), old_seconds, new_seconds }));
        }
        means.into_iter().max_by(|one, other| one.1.loss().total_cmp(&other.1.loss()))
    }
}

impl Stopwatch for Timer<'_> {
    type Error = anyhow::Error;

    fn runs_in_a_pass(&self, workload: usize) -> usize {
        self.workloads[workload].tests.len()
    }

    fn are_runs_alike(&self, workload: usize) -> bool {
        self.workloads[workload].are_tests_alike
    }

    fn pair(&mut self, workload: usize, nth: usize, is_old_first: bool) -> Result<Option<Pair>> {
        let Workload { tests, start_up, .. } = &self.workloads[workload];
        let number = TestNumber { workload, test: Some(nth % tests.len()) };
        if self.old_failures.get(&number).is_some_and(|&(verdict, _)| verdict > Verdict::WA) {
            return Ok(None);
        }
        let (cases, pass) = (self.test(number).cases, nth / tests.len());
        let mut pair = Pair { cases, pass, ..Pair::default() };
        for is_old in [is_old_first, !is_old_first] {
            let mut start_up_seconds = None;
            if start_up.is_some() {
                let start_up = self.run(is_old, TestNumber { workload, test: None })?;
                start_up_seconds = start_up.map(|sample| sample.seconds);
            }
            let Some(whole) = self.run(is_old, number)? else { return Ok(None) };
            let seconds = whole.seconds - start_up_seconds.unwrap_or(0.0);
            let side = if is_old { &mut pair.old } else { &mut pair.new };
            *side = Sample { seconds, start_up_seconds, ..whole };
        }
        self.pairs.entry(number).or_default().push(pair);
        Ok(Some(pair))
    }
}
