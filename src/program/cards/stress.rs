//! Feeds a program batches of cases on all cores until it fails or the budget is spent.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::Batches;
use super::explain::{confirm, explain};
use super::layout::Layout;
use super::long_run::{self, LongResult, LongRun};
use super::queue::{Queue, Queued, batch_size};
use super::reduce::Reduction;
use super::slowest::{DeckTimer, longest_games};
use super::trial::Trial;
use crate::generate::climb::Probe;
use crate::isolate::lock;
use crate::judge::{Judged, TestFiles};
use crate::model::{Case, Engine, Finding, Source, Verdict};
use crate::program::excerpt::plain_build_note;
use crate::program::problem::{Failures, Setting, Turn};
use crate::report::{Cost, Coverage, Report, Shuffles, TimedCase};
use crate::run::{Clock, Plan, Progress, costliest};
use crate::text::shell_path;

/// Measuring a game costs about as much as a quick program takes to play it, so only one fresh or
/// given deck in this many is measured, and any that looks rarer than those before it.
const MEASURED_ONE_IN: usize = 32;
/// Batch `n` repeats its case number `n` times this. It is prime, so that the place varies.
const REPEAT_STRIDE: usize = 31;
/// The long run follows this batch, by when the program's pace is known and most of the time is left.
const LONG_RUN_AFTER: u64 = 12;
/// The slowest deck is looked for among the first so many, which takes in the hard suite.
pub(super) const TIMED_CASES: usize = 2048;
const SLOWEST_SEARCH_TIME: Duration = Duration::from_millis(300);

pub(super) struct StressRun<'a> {
    pub turn: Turn<'a>,
    pub setting: &'a Setting<'a>,
    pub batches: Batches,
}

/// What the threads have in common.
struct Shared<'a, G: Judged> {
    plan: &'a Plan<G>,
    queue: Queue<'a, G>,
    next_batch: AtomicU64,
    cases_played: AtomicU64,
    suite_played: AtomicU64,
    cost: Mutex<Cost>,
    long_run: AtomicU64,
    first_cases: Mutex<Vec<Case<G>>>,
    notes: Mutex<BTreeSet<String>>,
    failures: Failures<'a, Trial<G>>,
}

impl StressRun<'_> {
    /// Whatever goes wrong becomes a gap in the report, beside what was found until then.
    pub fn run<G: Judged>(&self, plan: &Plan<G>) -> Report {
        let started = Instant::now();
        let mut report = plan.open_report();
        let shared = Shared::new(plan, Failures::new(self.turn.runner, self.setting));
        self.play_first(&shared).add_to::<G>(&mut report);
        let clock = plan.budget.with_time_times(self.turn.share).start();
        thread::scope(|scope| {
            let workers: Vec<_> =
                (0..self.setting.jobs).map(|_| scope.spawn(|| self.work(&shared, clock))).collect();
            for worker in workers {
                match worker.join() {
                    Ok(coverage) => coverage.add_to::<G>(&mut report),
                    Err(_) => report.add_gap("one of twindeck's own threads panicked"),
                }
            }
        });
        if !shared.failures.is_stopped() && self.turn.plain.is_none() {
            shared.failures.note(self.slowest_deck(&shared).map(|deck| report.slowest = deck));
        }
        let has_given_left = self.batches.given.is_some_and(|given| report.cases < given);
        report.complete = !shared.failures.is_stopped() && !has_given_left;

        shared
            .failures
            .close(&mut report, |trial, report| self.report_failure(&shared, trial, report));
        report.cost = Some(*lock(&shared.cost));
        report.long_run = shared.long_run.load(SeqCst);
        report.notes.extend(lock(&shared.notes).iter().cloned());
        report.seconds = started.elapsed().as_secs_f64();
        plan.close_report(&mut report);
        report
    }

    /// Runs each of the plan's first blocks as one batch, if a batch may be that long.
    fn play_first<G: Judged>(&self, shared: &Shared<G>) -> Coverage {
        let mut coverage = Coverage::default();
        for block in &shared.plan.first {
            let source = block.source;
            let cases: Vec<_> = block.cases.iter().map(|&case| Queued { case, source }).collect();
            let layout = match &block.file {
                _ if source == Source::Sample => Layout::of_sample(),
                // A finding's layout is in the judge's file beside it.
                Some(file) if source == Source::Saved => {
                    Layout::of_file(&file.with_extension("in"), &block.cases)
                }
                Some(file) => Layout::of_file(file, &block.cases),
                None => Layout::CaseToALine,
            };
            for batch in
                cases.chunks(self.batches.most_cases).take_while(|_| !shared.failures.is_stopped())
            {
                shared.failures.note(self.run_batch(shared, batch, &layout, None, &mut coverage));
            }
        }
        coverage
    }

    fn work<G: Judged>(&self, shared: &Shared<G>, clock: Clock) -> Coverage {
        let mut coverage = Coverage::default();
        while !shared.failures.is_stopped() {
            let number = shared.next_batch.fetch_add(1, SeqCst);
            let size = batch_size(number, self.turn.runner.pace()).min(self.batches.most_cases);
            let repeats = self.batches.given.is_none() && size > 1;
            let batch = shared.queue.take(size - usize::from(repeats), clock);
            if batch.is_empty() {
                break;
            }
            let repeated = repeats.then(|| number as usize * REPEAT_STRIDE % batch.len());
            let layout = if self.batches.given.is_none() {
                Layout::of_batch(number)
            } else {
                Layout::CaseToALine
            };
            shared.failures.note(self.run_batch(shared, &batch, &layout, repeated, &mut coverage));
            if number == LONG_RUN_AFTER
                && self.batches.most_in_the_long_run > self.batches.most_cases
            {
                shared.failures.note(self.run_long(shared, clock));
            }
            (self.setting.progress)(Progress {
                cases: shared.cases_played.load(SeqCst),
                suite: shared.plan.suite_count(shared.suite_played.load(SeqCst)),
                is_overtime: clock.is_overtime(),
            });
        }
        coverage
    }

    /// The case at index `repeated` is given twice in a row.
    fn run_batch<G: Judged>(
        &self,
        shared: &Shared<G>,
        batch: &[Queued<G>],
        layout: &Layout<G>,
        repeated: Option<usize>,
        coverage: &mut Coverage,
    ) -> Result<()> {
        let cases: Vec<_> =
            batch.iter().map(|queued| self.batches.rules.first(queued.case)).collect();
        let mut input = cases.clone();
        if let Some(index) = repeated {
            input.insert(index, cases[index]);
        }
        let trial = self.turn.runner.settle(&input, layout)?;
        if self.turn.runner.is_sanitized && trial.attempt.verdict == Verdict::TLE {
            bail!("the sanitized build {}", trial.attempt.cause);
        }
        lock(&shared.cost).add(input.len(), trial.attempt.run.cpu, trial.attempt.run.peak_bytes);
        if trial.attempt.verdict == Verdict::AC && !trial.attempt.run.stdout.ends_with(b"\n") {
            let note = "the output lacks its last newline, which UVa rejects";
            lock(&shared.notes).insert(note.to_owned());
        }
        if trial.attempt.verdict != Verdict::AC {
            shared.failures.keep(trial.attempt.verdict, trial);
        }
        count(batch, &cases, coverage);
        let first_cases = &mut *lock(&shared.first_cases);
        first_cases.extend(cases.iter().take(TIMED_CASES - first_cases.len()));
        let from_suite = batch.iter().filter(|queued| queued.source == Source::HardSuite).count();
        shared.suite_played.fetch_add(from_suite as u64, SeqCst);
        shared.cases_played.fetch_add(cases.len() as u64, SeqCst);
        Ok(())
    }

    fn run_long<G: Judged>(&self, shared: &Shared<G>, clock: Clock) -> Result<()> {
        let header = &shared.plan.header;
        let long_run = LongRun {
            runner: self.turn.runner,
            rules: self.batches.rules,
            // Other shuffles than the plan's, and than another shard's.
            seed: !header.seed.unwrap_or(0) ^ header.shard.map_or(0, |shard| shard.index << 32),
            most_decks: self.batches.most_in_the_long_run,
            work: long_run::MOST_WORK.min(clock.time_left() / 2),
            usual_batch: self.batches.most_cases,
        };
        match long_run.run()? {
            LongResult::Passed(decks) => shared.long_run.store(decks as u64, SeqCst),
            LongResult::Failed(trial) => shared.failures.keep(trial.attempt.verdict, *trial),
            LongResult::Overflowed(note) => _ = lock(&shared.notes).insert(note),
        }
        Ok(())
    }

    fn slowest_deck<G: Judged>(&self, shared: &Shared<G>) -> Result<Option<TimedCase>> {
        let mut cases = longest_games(lock(&shared.first_cases).clone());
        let mut timer = DeckTimer::new(self.turn.runner, self.batches.most_cases);
        cases.truncate(timer.decks_in(SLOWEST_SEARCH_TIME / 4));
        let deadline = Instant::now() + SLOWEST_SEARCH_TIME;
        let Some(case) = costliest(cases, deadline, |cases| timer.seconds(cases))? else {
            return Ok(None);
        };
        let seconds = timer.seconds(&[case])?;
        let Some(failed) = timer.failed else { return Ok(Some(TimedCase::new(case, seconds))) };
        if self.batches.given.is_none() {
            shared.failures.keep(failed.attempt.verdict, failed);
        } else {
            let note =
                format!("given a deck many times over, the program {}", failed.attempt.cause);
            lock(&shared.notes).insert(note);
        }
        Ok(None)
    }

    /// Cuts the failing run down as far as it can, then saves and reports it.
    fn report_failure<G: Judged>(&self, shared: &Shared<G>, trial: Trial<G>, report: &mut Report) {
        let shuffles = Shuffles::new(self.batches.rules);
        let mut reduction = Reduction::new(self.turn.runner, trial);
        shared.failures.note(reduction.reduce(&shuffles));
        let trial = &reduction.trial;
        let (mut entry, trace_options) = explain(&reduction, &shuffles, self.turn.runner);
        if let Some(plain) = self.turn.plain {
            let again = plain.settle(&trial.cases, &trial.layout);
            let is_right = again.is_ok_and(|again| again.attempt.verdict <= Verdict::PE);
            entry.detail += &plain_build_note(is_right, trial.attempt.verdict);
        }
        match confirm(trial) {
            Ok(None) => {}
            Ok(Some(note)) => entry.detail += &format!("note:     {note}\n"),
            Err(disagreement) => return report.add_gap(disagreement),
        }
        let finding = Finding::of(&trial.cases);
        let test =
            TestFiles { input: trial.layout.input(&trial.cases), answer: trial.expected.clone() };
        let files = self.setting.store.save(&finding, &entry.summary, || Some(test));
        entry.set_cases(&finding);
        entry.set_files(&files);
        if let Some(path) = files.input.or(files.finding) {
            let file = shell_path(&path);
            entry.trace = Some(format!("twindeck trace {} {file}{trace_options}", G::NAME));
            entry.replay = Some((self.setting.replay_command)(&path));
        }
        report.add_finding(entry);
    }
}

impl<'a, G: Judged> Shared<'a, G> {
    fn new(plan: &'a Plan<G>, failures: Failures<'a, Trial<G>>) -> Self {
        Self {
            plan,
            queue: Queue::new(plan),
            next_batch: AtomicU64::new(0),
            cases_played: AtomicU64::new(0),
            suite_played: AtomicU64::new(0),
            cost: Mutex::default(),
            long_run: AtomicU64::new(0),
            first_cases: Mutex::default(),
            notes: Mutex::default(),
            failures,
        }
    }
}

/// `cases` are those of the `batch`, under the run's rule.
fn count<G: Judged>(batch: &[Queued<G>], cases: &[Case<G>], coverage: &mut Coverage) {
    let mut probe = Probe::new();
    let mut best_promise = None;
    for (index, outcome) in G::scout().play_batch(cases).iter().enumerate() {
        let source = batch[index].source;
        coverage.count::<G>(source, outcome);
        let is_one_of_many = !matches!(source, Source::Saved | Source::Sample | Source::HardSuite);
        if !is_one_of_many || index % MEASURED_ONE_IN == 0 || G::promise(outcome) > best_promise {
            best_promise = best_promise.max(G::promise(outcome));
            if let Some(measures) = probe.measure(&cases[index]) {
                coverage.add_measures(measures);
            }
        }
    }
}
