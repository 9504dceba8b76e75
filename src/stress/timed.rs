//! Two versions of a program as the timer sees them. Every timed run's answers are checked too.

use std::cell::{Cell, RefCell};

use anyhow::{Result, bail};

use super::finding::{Found, add_error};
use super::problem::{Context, Problem};
use super::runner::{Runner, Trial};
use crate::diff::isolate::{interrupted, lock};
use crate::model::Verdict;
use crate::report::Report;
use crate::timing::{Benchmark, Input, Sample, Version, Versions};

pub(super) struct TimedPrograms<'a, P: Problem> {
    problem: &'a P,
    old: Runner,
    new: Runner,
    /// The old version's worst verdict, and a note on the first run that got it.
    old_failure: RefCell<Option<(Verdict, String)>>,
    new_failure: RefCell<Option<Trial<P::Test>>>,
    /// Whether each version has had its first run, which is not timed.
    is_warm: [Cell<bool>; 2],
}

impl<'a, P: Problem> TimedPrograms<'a, P> {
    pub fn new(problem: &'a P, old: Runner, new: Runner) -> Self {
        let (old_failure, new_failure, is_warm) = Default::default();
        Self { problem, old, new, old_failure, new_failure, is_warm }
    }

    /// Adds the timing to the report of a new version that has passed its test.
    pub fn time(
        self,
        benchmark: Benchmark,
        given: Vec<P::Test>,
        context: &Context,
        report: &mut Report,
    ) {
        let timed = self.problem.time(benchmark, &self, given, report);
        report.notes.extend(self.old_failure.take().map(|(_, note)| note));
        if let Some(trial) = self.new_failure.take() {
            let found = Found::save(trial, self.problem, context);
            found.report(self.problem, context, (&self.new, None), report);
        } else if interrupted() {
            report.complete = false;
            report.add_gap("the timing was interrupted");
        } else if let Err(error) = timed {
            add_error(error, &context.store, report);
        }
    }
}

impl<P: Problem> Versions for TimedPrograms<'_, P> {
    type Test = P::Test;
    type Error = anyhow::Error;

    fn run(
        &self,
        version: Version,
        input: &Input<P::Test>,
        core: Option<usize>,
    ) -> Result<Option<Sample>> {
        let runner = if version == Version::Old { &self.old } else { &self.new };
        if !self.is_warm[version as usize].replace(true) {
            runner.warm_up(&input.test.as_ref().input)?;
        }
        *lock(&runner.core) = core;
        let trial = self.problem.trial(runner, input.test.clone())?;
        let (verdict, run) = (trial.attempt.verdict, &trial.attempt.run);
        // Threads that work at once are not added up, so a version that uses several can be faster.
        let seconds = (run.cpu + run.asleep).min(run.elapsed).as_secs_f64();
        let sample = Sample { seconds, peak_bytes: run.peak_bytes, is_parallel: run.is_parallel };
        if version == Version::Old && trial.test.as_ref().answer != input.test.as_ref().answer {
            // The old version has shown that the answers were wrong, so the new one may be too.
            self.run(
                Version::New,
                &Input { test: trial.test.clone(), name: input.name.clone(), ..*input },
                core,
            )?;
        }
        let has_finished = verdict <= Verdict::WA;
        if verdict != Verdict::AC && version == Version::New {
            self.new_failure.replace(Some(trial));
            bail!("the new version fails");
        }
        let mut old_failure = self.old_failure.borrow_mut();
        if verdict > old_failure.as_ref().map_or(Verdict::AC, |(worst, _)| *worst) {
            let (cause, name) = (&trial.attempt.cause, &input.name);
            let left_out = if has_finished { "" } else { "; such inputs were not timed" };
            let note = format!("the old version is {verdict:?}: it {cause} on {name}{left_out}");
            *old_failure = Some((verdict, note));
        }
        Ok(has_finished.then_some(sample))
    }
}
