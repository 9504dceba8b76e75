//! Gives one build of a program a problem's tests, on all cores, until it fails or they run out.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;

use anyhow::{Error, Result};

use super::finding::{Found, Unjudged, add_error};
use super::problem::{Context, Problem};
use super::runner::{Interrupted, Purpose, Runner, Trial};
use crate::diff::isolate::{interrupted, lock};
use crate::model::Verdict;
use crate::report::Report;
use crate::run::{Clock, Progress};

pub(super) struct Search<'a, P: Problem> {
    problem: &'a P,
    context: &'a Context<'a>,
    runner: &'a Runner,
    supply: P::Supply,
    report: Mutex<Report>,
    stop: AtomicBool,
    /// The first PE, which does not end the search.
    misspaced: Mutex<Option<Found<P::Test>>>,
    /// The first failure of any other kind.
    worse: Mutex<Option<Found<P::Test>>>,
    /// The first thing that went wrong besides the program, such as a helper or a full disk.
    error: Mutex<Option<Error>>,
}

impl<'a, P: Problem> Search<'a, P> {
    pub fn new(problem: &'a P, context: &'a Context<'a>, runner: &'a Runner) -> Self {
        Self {
            problem,
            context,
            runner,
            supply: P::Supply::default(),
            report: Mutex::new(problem.open_report()),
            stop: AtomicBool::new(false),
            misspaced: Mutex::default(),
            worse: Mutex::default(),
            error: Mutex::default(),
        }
    }

    /// The build gets every `given` test, and then drawn ones for its `share` of the budget's time.
    /// `plain` is the plain build, if this one is sanitized.
    pub fn run(self, given: &[P::Test], share: f64, plain: Option<&Runner>) -> Report {
        self.stop_on_error(self.run_given(given));
        let clock = self.problem.budget().with_time_times(share).start();
        thread::scope(|scope| {
            for _ in 0..self.context.jobs {
                scope.spawn(|| self.stop_on_error(self.run_drawn(clock)));
            }
        });
        self.runner.cancelled.store(false, SeqCst);

        let mut report = std::mem::take(&mut *lock(&self.report));
        report.complete = !self.is_stopped();
        for found in [&self.worse, &self.misspaced] {
            if let Some(found) = lock(found).take() {
                found.report(self.problem, self.context, (self.runner, plain), &mut report);
            }
        }
        let mut error = lock(&self.error).take();
        if error.is_none() && plain.is_none() {
            error = self.problem.close_report(&self.supply, &mut report).err();
        }
        if let Some(error) = error {
            add_error(error, &self.context.store, &mut report);
        }
        report
    }

    /// In order and on one core, so that the first that fails is the one reported.
    fn run_given(&self, given: &[P::Test]) -> Result<()> {
        for test in given.iter().take_while(|_| !self.is_stopped()) {
            self.record(self.problem.trial(self.runner, test.clone())?)?;
        }
        Ok(())
    }

    fn run_drawn(&self, clock: Clock) -> Result<()> {
        while !self.is_stopped()
            && let Some(trial) = self.problem.next_trial(self.runner, &self.supply, clock)?
        {
            self.record(trial)?;
            let report = lock(&self.report);
            let (cases, suite) = (report.counts.cases, report.counts.suite);
            (self.context.progress)(Progress { cases, suite, is_overtime: clock.is_overtime() });
        }
        Ok(())
    }

    fn record(&self, trial: Trial<P::Test>) -> Result<()> {
        let attempt = &trial.attempt;
        // Sanitizers cost time, memory and stack of their own, so only their report is a verdict.
        if self.runner.purpose == Purpose::Sanitized
            && attempt.verdict > Verdict::WA
            && attempt.diagnosis.is_none()
        {
            let cause = format!(
                "the sanitized build {}, so undefined behaviour may be hidden; --sanitize off skips this check",
                attempt.cause
            );
            return Err(Unjudged { cause, input: trial.test.as_ref().input.clone() }.into());
        }
        let tally = self.problem.tally(&trial, &self.supply);
        lock(&self.report).absorb(tally);
        let first = match attempt.verdict {
            Verdict::AC => return Ok(()),
            Verdict::PE => &self.misspaced,
            _ => {
                self.stop.store(true, SeqCst);
                self.runner.cancelled.store(true, SeqCst);
                &self.worse
            }
        };
        lock(first).get_or_insert_with(|| Found::save(trial, self.problem, self.context));
        Ok(())
    }

    fn is_stopped(&self) -> bool {
        self.stop.load(SeqCst) || interrupted()
    }

    fn stop_on_error(&self, result: Result<()>) {
        if let Err(error) = result
            && !error.is::<Interrupted>()
        {
            self.stop.store(true, SeqCst);
            lock(&self.error).get_or_insert(error);
        }
    }
}
