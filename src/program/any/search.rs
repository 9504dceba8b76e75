//! Runs a program on given and generated inputs, on all cores, and reports the one it fails on.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::thread;
use std::time::Instant;

use anyhow::Result;

use super::AnyProblem;
use super::shrink::{Counterexample, Shrinker};
use crate::isolate::lock;
use crate::judge::TestFiles;
use crate::model::{Shard, Source, Verdict};
use crate::program::excerpt;
use crate::program::problem::{Failures, Test, Turn};
use crate::report::{FindingReport, Report, TimedCase};
use crate::run::{Clock, Progress};
use crate::text::counted;

/// A small input is shown whole.
const LINES_SHOWN: usize = 20;
/// If this many seeds give one input, it is not by chance.
const SEEDS_COMPARED: u64 = 6;

pub(super) struct Search<'a> {
    problem: &'a AnyProblem<'a>,
    turn: Turn<'a>,
    failures: Failures<'a, Counterexample>,
    report: Mutex<Report>,
    /// Of this shard's inputs.
    next: AtomicU64,
    has_seen_an_answer: AtomicBool,
}

impl<'a> Search<'a> {
    pub fn new(problem: &'a AnyProblem<'a>, turn: Turn<'a>) -> Self {
        Self {
            problem,
            turn,
            failures: Failures::new(turn.runner, &problem.setting),
            report: Mutex::new(Report::of_any_problem(problem.header.clone())),
            next: AtomicU64::new(0),
            has_seen_an_answer: AtomicBool::new(false),
        }
    }

    pub fn run(self, first: &[(Source, Test)], generates: bool) -> Report {
        let started = Instant::now();
        for (source, test) in first.iter().take_while(|_| !self.failures.is_stopped()) {
            self.failures.note(self.try_test(*source, test.clone()));
        }
        if generates && !self.failures.is_stopped() {
            let clock = self.problem.budget.with_time_times(self.turn.share).start();
            thread::scope(|scope| {
                for _ in 0..self.problem.setting.jobs {
                    scope.spawn(|| self.failures.note(self.work(clock)));
                }
            });
        }
        if generates && !self.failures.is_stopped() && self.turn.plain.is_none() {
            self.failures.note(self.doubt_the_generator());
        }
        let mut report = std::mem::take(&mut *lock(&self.report));
        report.complete = !self.failures.is_stopped();
        self.failures
            .close(&mut report, |found, report| self.report_failure(found, generates, report));
        if report.findings().is_empty() && report.gaps().is_empty() {
            self.refuse_an_empty_pass(generates, &mut report);
        }
        report.seconds = started.elapsed().as_secs_f64();
        report
    }

    fn refuse_an_empty_pass(&self, generates: bool, report: &mut Report) {
        let AnyProblem { header, budget, helpers, .. } = self.problem;
        if !report.has_checked() {
            let is_shard = header.shard.is_some_and(|shard| shard.count > 1);
            report.idle = is_shard && report.complete && (!generates || budget.time.is_none());
            if !report.idle {
                report.add_gap("no case was compared: the run ended before its first input");
            }
        } else if !self.has_seen_an_answer.load(SeqCst) && helpers.checker.is_none() {
            report.add_gap("every right answer was empty: does the reference write to a file?");
        }
    }

    fn work(&self, clock: Clock) -> Result<()> {
        let mut limit = self.problem.budget.cases.unwrap_or(u64::MAX);
        if self.turn.plain.is_some() {
            limit = (limit as f64 * self.turn.share).ceil() as u64;
        }
        let shard = self.problem.header.shard.unwrap_or(Shard::WHOLE);
        while !self.failures.is_stopped() && !clock.is_spent() {
            let number = shard.pick(self.next.fetch_add(1, SeqCst));
            if number >= limit {
                break;
            }
            let test = self.problem.helpers.generated_test(self.problem.seed(number))?;
            self.try_test(Source::Generated, test)?;
        }
        Ok(())
    }

    fn try_test(&self, source: Source, test: Test) -> Result<()> {
        let runner = self.turn.runner;
        let (attempt, checker_words) = self.problem.judge(runner, &test, runner.timeout)?;
        self.has_seen_an_answer.fetch_or(!test.answer.trim_ascii().is_empty(), SeqCst);
        let report = &mut *lock(&self.report);
        report.count_input(source);
        report.cost.get_or_insert_default().add(1, attempt.run.cpu, attempt.run.peak_bytes);
        report.keep_slowest(TimedCase::new(&test.origin, attempt.run.cpu.as_secs_f64()));
        let progress = Progress { cases: report.cases, suite: None, is_overtime: false };
        (self.problem.setting.progress)(progress);
        if attempt.verdict != Verdict::AC {
            self.failures.keep(attempt.verdict, Counterexample { test, attempt, checker_words });
        }
        Ok(())
    }

    fn doubt_the_generator(&self) -> Result<()> {
        let generate = |number| self.problem.helpers.generate(self.problem.seed(number));
        let first = generate(0)?;
        let mut is_varied = false;
        for number in 1..SEEDS_COMPARED {
            is_varied = is_varied || generate(number)? != first;
        }
        let doubt = if !is_varied {
            "it gives the same input for different seeds, so little was tested"
        } else if generate(0)? != first {
            "it gives different inputs for the same seed, so a run cannot be repeated"
        } else {
            return Ok(());
        };
        let note = format!("the generator ignores the seed in its argument: {doubt}");
        lock(&self.report).notes.push(note);
        Ok(())
    }

    /// Shrinks the input, then saves and reports it.
    fn report_failure(&self, found: Counterexample, generates: bool, report: &mut Report) {
        let Self { problem, turn, .. } = *self;
        let first_words = word_count(&found.test.input);
        let mut shrinker = Shrinker::new(problem, turn.runner, found);
        self.failures.note(shrinker.shrink(generates.then(|| self.next.load(SeqCst))));
        let Counterexample { test, attempt, checker_words } = &shrinker.best;

        let mut detail = excerpt::block("input:", &test.input, LINES_SHOWN);
        let mut difference = attempt.difference(&test.answer, turn.runner.byte_for_byte);
        if attempt.verdict == Verdict::WA
            && (problem.helpers.checker.is_some() || problem.tolerance.is_some())
        {
            // Lines may differ and still be right.
            difference = None;
            detail += &excerpt::block("answer:", &test.answer, LINES_SHOWN);
            detail += &excerpt::block("output:", &attempt.run.stdout, LINES_SHOWN);
        }
        detail += &excerpt::describe(attempt, difference, turn.runner);
        if !checker_words.is_empty() {
            detail += &excerpt::block("checker:", checker_words, LINES_SHOWN);
        }
        detail += &format!("from:     {}\n", test.origin);
        let words = word_count(&test.input);
        if words < first_words {
            detail += &format!("shrunk:   from {}\n", counted(first_words, "token"));
        }
        if let Some(cause) = excerpt::silence(attempt).filter(|_| attempt.verdict == Verdict::WA) {
            detail += &format!("note:     {cause}\n");
        }
        if problem.helpers.validator.is_none() && generates {
            detail += "note:     with a --validator, the input's text is shrunk too\n";
        }
        if let Some(plain) = turn.plain {
            let again = problem.judge(plain, test, plain.timeout);
            let is_right = again.is_ok_and(|(again, _)| again.verdict <= Verdict::PE);
            detail += &excerpt::plain_build_note(is_right, attempt.verdict);
        }

        let summary =
            format!("the program {} on an input of {}", attempt.cause, counted(words, "token"));
        let mut entry = FindingReport::new(attempt.verdict, summary, detail);
        entry.flaky = shrinker.is_flaky;
        let test = TestFiles { input: test.input.clone(), answer: test.answer.clone() };
        let files = problem.setting.store.save_test(&problem.key, &test);
        entry.set_files(&files);
        entry.replay = files.input.map(|path| (problem.setting.replay_command)(&path));
        report.add_finding(entry);
    }
}

pub(super) fn word_count(text: &[u8]) -> u64 {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).count() as u64
}
