//! Runs a program on given and generated inputs, on all cores, and reports the one it fails on.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::thread;
use std::time::Instant;

use anyhow::Result;

use super::explain::explain;
use super::shrink::{Counterexample, Shrinker};
use super::{AnyProblem, Role};
use crate::isolate::lock;
use crate::judge::TestFiles;
use crate::model::{Shard, Source, Verdict};
use crate::program::problem::{Failures, Problem, Test, Turn};
use crate::report::{Report, TimedCase};
use crate::run::{Clock, Progress};

/// If this many seeds give one input, it is not by chance.
const SEEDS_COMPARED: u64 = 6;

pub(super) struct Search<'a> {
    problem: &'a AnyProblem<'a>,
    turn: Turn<'a>,
    generates: bool,
    failures: Failures<'a, Counterexample>,
    report: Mutex<Report>,
    /// Of this shard's inputs.
    next: AtomicU64,
    has_seen_an_answer: AtomicBool,
}

impl Search<'_> {
    pub fn run(
        problem: &AnyProblem,
        turn: Turn,
        first: &[(Source, Test)],
        generates: bool,
    ) -> Report {
        let started = Instant::now();
        let search = Search {
            problem,
            turn,
            generates,
            failures: Failures::new(turn.runner, &problem.setting),
            report: Mutex::new(problem.open_report()),
            next: AtomicU64::new(0),
            has_seen_an_answer: AtomicBool::new(false),
        };
        let failures = &search.failures;
        for (source, test) in first.iter().take_while(|_| !failures.is_stopped()) {
            failures.note(search.try_test(*source, test.clone()));
        }
        if generates && !failures.is_stopped() && turn.plain.is_none() {
            failures.note(search.stop_forks_that_never_vary());
        }
        let clock = problem.budget.with_time_times(turn.share).start();
        thread::scope(|scope| {
            for _ in 0..problem.setting.jobs {
                scope.spawn(|| failures.note(search.work(clock)));
            }
        });
        if generates && !failures.is_stopped() && turn.plain.is_none() {
            failures.note(search.doubt_the_generator());
        }
        let mut report = std::mem::take(&mut *lock(&search.report));
        report.complete = !failures.is_stopped();
        failures.close(&mut report, |found, report| search.report_failure(found, report));
        if report.findings().is_empty() && report.gaps().is_empty() {
            search.refuse_an_empty_pass(&mut report);
        }
        report.seconds = started.elapsed().as_secs_f64();
        report
    }

    fn refuse_an_empty_pass(&self, report: &mut Report) {
        let AnyProblem { header, budget, helpers, .. } = self.problem;
        if !report.has_checked() {
            let is_shard = header.shard.is_some_and(|shard| shard.count > 1);
            report.idle = is_shard && report.complete && (!self.generates || budget.time.is_none());
            if !report.idle {
                report.add_gap("no case was compared: the run ended before its first input");
            }
        } else if !self.has_seen_an_answer.load(SeqCst) && !helpers.has(Role::Checker) {
            report.add_gap("every right answer was empty: does the reference write to a file?");
        }
    }

    fn work(&self, clock: Clock) -> Result<()> {
        let mut limit = self.problem.budget.cases.unwrap_or(u64::MAX);
        if self.turn.plain.is_some() {
            limit = (limit as f64 * self.turn.share).ceil() as u64;
        }
        let shard = self.problem.header.shard.unwrap_or(Shard::WHOLE);
        while self.generates && !self.failures.is_stopped() && !clock.is_spent() {
            let number = shard.pick(self.next.fetch_add(1, SeqCst));
            if number >= limit {
                break;
            }
            self.try_test(Source::Generated, self.problem.generated_test(number)?)?;
        }
        Ok(())
    }

    fn try_test(&self, source: Source, test: Test) -> Result<()> {
        let runner = self.turn.runner;
        let attempt = self.problem.attempt(runner, &test, runner.timeout)?;
        self.has_seen_an_answer.fetch_or(!test.answer.trim_ascii().is_empty(), SeqCst);
        let report = &mut *lock(&self.report);
        report.count_input(source);
        report.cost.get_or_insert_default().add(1, attempt.run.cpu, attempt.run.peak_bytes);
        report.keep_slowest(TimedCase::new(&test.origin, attempt.run.cpu.as_secs_f64()));
        let progress = Progress { cases: report.cases, suite: None, is_overtime: false };
        (self.problem.setting.progress)(progress);
        if attempt.verdict != Verdict::AC {
            self.failures.keep(attempt.verdict, Counterexample { test, attempt });
        }
        Ok(())
    }

    fn generate(&self, number: u64) -> Result<Vec<u8>> {
        self.problem.helpers.generate(self.problem.seed(number))
    }

    fn varies_from(&self, first: &[u8]) -> Result<bool> {
        for number in 1..SEEDS_COMPARED {
            if self.generate(number)? != first {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A generator may take its seed from an address, and forks share theirs.
    fn stop_forks_that_never_vary(&self) -> Result<()> {
        let forks = self.problem.helpers.generator_forks()?;
        if forks.load(SeqCst) && !self.varies_from(&self.generate(0)?)? {
            forks.store(false, SeqCst);
        }
        Ok(())
    }

    fn doubt_the_generator(&self) -> Result<()> {
        let first = self.generate(0)?;
        let doubt = if !self.varies_from(&first)? {
            "it gives the same input for different seeds, so little was tested"
        } else if self.generate(0)? != first {
            "it gives different inputs for the same seed, so a run cannot be repeated"
        } else {
            return Ok(());
        };
        let note = format!("the generator ignores the seed in its argument: {doubt}");
        lock(&self.report).notes.push(note);
        Ok(())
    }

    /// Shrinks the input, then saves and reports it.
    fn report_failure(&self, found: Counterexample, report: &mut Report) {
        let AnyProblem { setting, key, .. } = self.problem;
        let mut shrinker = Shrinker::new(self.problem, self.turn.runner, found);
        self.failures.note(shrinker.shrink(self.generates.then(|| self.next.load(SeqCst))));
        let mut entry = explain(self.problem, self.turn, &shrinker, self.generates);
        let Test { input, answer, .. } = shrinker.best.test;
        let files = setting.store.save_test(key, &TestFiles { input, answer });
        entry.set_files(&files);
        entry.replay = files.input.map(|path| (setting.replay_command)(&path));
        report.add_finding(entry);
    }
}
