//! Feeds a program batches of cases on all cores until it fails or the budget is spent.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::explain::{confirm, explain};
use super::layout::Layout;
use super::long_run::{self, LongResult, LongRun};
use super::queue::{Queue, Queued, batch_size};
use super::reduce::Reduction;
use super::slowest::{DeckTimer, costliest, longest_games};
use super::trial::{Interrupted, Runner, Trial};
use crate::generate::climb::Probe;
use crate::isolate::{interrupted, lock};
use crate::judge::{Judged, TestFiles};
use crate::model::{Case, Engine, Finding, Rules, Source, Verdict};
use crate::report::{Cost, Coverage, Report, Shuffles, TimedCase};
use crate::run::{Clock, Plan, Progress};
use crate::store::FindingStore;
use crate::text::shell_path;

/// Measuring a game costs about as much as a quick program takes to play it, so only one fresh or
/// given deck in this many is measured, and any that looks rarer than those before it.
const MEASURED_ONE_IN: usize = 32;
/// Batch `n` repeats its case number `n` times this. It is prime, so that the place varies.
const REPEAT_STRIDE: usize = 31;
/// The long run follows this batch, by when the program's pace is known and most of the time is left.
const LONG_RUN_AFTER: u64 = 12;
/// The slowest deck is looked for among the first so many, which takes in the hard suite.
const TIMED_CASES: usize = 2048;
const SLOWEST_SEARCH_TIME: Duration = Duration::from_millis(300);

#[derive(Clone)]
pub(crate) struct StressRun<'a> {
    pub runner: &'a Runner<'a>,
    /// The plain build, if the runner's is sanitized.
    pub plain: Option<&'a Runner<'a>>,
    pub rules: Rules,
    pub most_in_a_batch: usize,
    /// The most decks for the one run that may be longer than a batch.
    pub most_in_the_long_run: usize,
    /// The number of the user's own cases, if the plan is of those. All are meant to run, and none
    /// is repeated to show leaked state.
    pub given: Option<u64>,
    pub jobs: usize,
    pub store: FindingStore,
    pub replay_command: &'a (dyn Fn(&Path) -> String + Sync),
    pub progress: &'a (dyn Fn(Progress) + Sync),
    /// Hears of a failure at once, since the report may be seconds away.
    pub notify: &'a (dyn Fn(&str) + Sync),
}

/// What the threads have in common.
struct Shared<'a, G: Judged> {
    plan: &'a Plan<G>,
    queue: Queue<'a, G>,
    next_batch: AtomicU64,
    cases_played: AtomicU64,
    suite_played: AtomicU64,
    stop: AtomicBool,
    cost: Mutex<Cost>,
    long_run: AtomicU64,
    first_cases: Mutex<Vec<Case<G>>>,
    notes: Mutex<BTreeSet<String>>,
    failed: Mutex<Failed<G>>,
    /// The first thing that went wrong on our side, such as a full disk.
    error: Mutex<Option<anyhow::Error>>,
}

/// The first failing run of each kind.
struct Failed<G: Judged> {
    /// A PE, which does not end the search.
    misspaced: Option<Trial<G>>,
    worse: Option<Trial<G>>,
}

impl StressRun<'_> {
    /// Whatever goes wrong becomes a gap in the report, beside what was found until then.
    pub fn run<G: Judged>(&self, plan: &Plan<G>) -> Report {
        let started = Instant::now();
        let mut report = plan.open_report();
        let shared = Shared::new(plan);
        self.play_first(&shared).add_to::<G>(&mut report);
        let clock = plan.budget.start();
        thread::scope(|scope| {
            let workers: Vec<_> =
                (0..self.jobs).map(|_| scope.spawn(|| self.work(&shared, clock))).collect();
            for worker in workers {
                match worker.join() {
                    Ok(coverage) => coverage.add_to::<G>(&mut report),
                    Err(_) => report.add_gap("one of twindeck's own threads panicked"),
                }
            }
        });
        if !shared.is_stopped() && self.plain.is_none() {
            shared.note(self.slowest_deck(&shared).map(|deck| report.slowest = deck));
        }
        let has_given_left = self.given.is_some_and(|given| report.cases < given);
        report.complete = !shared.is_stopped() && !has_given_left;

        self.runner.cancelled.store(false, SeqCst);
        let failed = &mut *lock(&shared.failed);
        for trial in [failed.worse.take(), failed.misspaced.take()].into_iter().flatten() {
            self.report_failure(&shared, trial, &mut report);
        }
        if let Some(error) = lock(&shared.error).take() {
            report.add_gap(format!("{error:#}"));
        }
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
            for batch in cases.chunks(self.most_in_a_batch).take_while(|_| !shared.is_stopped()) {
                shared.note(self.run_batch(shared, batch, &layout, None, &mut coverage));
            }
        }
        coverage
    }

    fn work<G: Judged>(&self, shared: &Shared<G>, clock: Clock) -> Coverage {
        let mut coverage = Coverage::default();
        while !shared.is_stopped() {
            let number = shared.next_batch.fetch_add(1, SeqCst);
            let size = batch_size(number, self.runner.pace()).min(self.most_in_a_batch);
            let repeats = self.given.is_none() && size > 1;
            let batch = shared.queue.take(size - usize::from(repeats), clock);
            if batch.is_empty() {
                break;
            }
            let repeated = repeats.then(|| number as usize * REPEAT_STRIDE % batch.len());
            let layout =
                if self.given.is_none() { Layout::of_batch(number) } else { Layout::CaseToALine };
            shared.note(self.run_batch(shared, &batch, &layout, repeated, &mut coverage));
            if number == LONG_RUN_AFTER && self.most_in_the_long_run > self.most_in_a_batch {
                shared.note(self.run_long(shared, clock));
            }
            (self.progress)(Progress {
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
        let cases: Vec<_> = batch.iter().map(|queued| self.rules.first(queued.case)).collect();
        let mut input = cases.clone();
        if let Some(index) = repeated {
            input.insert(index, cases[index]);
        }
        let trial = self.runner.settle(&input, layout)?;
        if self.runner.is_sanitized && trial.verdict == Verdict::TLE {
            bail!("the sanitized build {}", trial.cause);
        }
        lock(&shared.cost).add(input.len(), trial.run.cpu, trial.run.peak_bytes);
        if trial.verdict == Verdict::AC && !trial.run.stdout.ends_with(b"\n") {
            let note = "the output lacks its last newline, which UVa rejects";
            lock(&shared.notes).insert(note.to_owned());
        }
        if trial.verdict != Verdict::AC {
            self.keep_failure(shared, trial);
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
            runner: self.runner,
            rules: self.rules,
            // Other shuffles than the plan's, and than another shard's.
            seed: !header.seed.unwrap_or(0) ^ header.shard.map_or(0, |shard| shard.index << 32),
            most_decks: self.most_in_the_long_run,
            work: long_run::MOST_WORK.min(clock.time_left() / 2),
            usual_batch: self.most_in_a_batch,
        };
        match long_run.run()? {
            LongResult::Passed(decks) => shared.long_run.store(decks as u64, SeqCst),
            LongResult::Failed(trial) => self.keep_failure(shared, *trial),
            LongResult::Overflowed(note) => _ = lock(&shared.notes).insert(note),
        }
        Ok(())
    }

    fn slowest_deck<G: Judged>(&self, shared: &Shared<G>) -> Result<Option<TimedCase>> {
        let cases = lock(&shared.first_cases).clone();
        let cases = longest_games(cases, self.runner, SLOWEST_SEARCH_TIME / 4);
        let mut timer = DeckTimer::new(self.runner, self.most_in_a_batch);
        let deadline = Instant::now() + SLOWEST_SEARCH_TIME;
        let slowest = costliest(cases, deadline, |cases| timer.seconds(cases))?;
        let Some(failed) = timer.failed else {
            return Ok(slowest.map(|slowest| TimedCase::new(slowest.item, slowest.seconds)));
        };
        if self.given.is_none() {
            self.keep_failure(shared, failed);
        } else {
            let note = format!("given a deck many times over, the program {}", failed.cause);
            lock(&shared.notes).insert(note);
        }
        Ok(None)
    }

    fn keep_failure<G: Judged>(&self, shared: &Shared<G>, trial: Trial<G>) {
        let failed = &mut *lock(&shared.failed);
        let (first, next) = if trial.verdict == Verdict::PE {
            (&mut failed.misspaced, "looking for worse until the budget ends, or Ctrl-C")
        } else {
            shared.stop.store(true, SeqCst);
            self.runner.cancelled.store(true, SeqCst);
            (&mut failed.worse, "cutting the case down")
        };
        if first.is_none() {
            (self.notify)(&format!("found {:?}; {next}", trial.verdict));
            *first = Some(trial);
        }
    }

    /// Cuts the failing run down as far as it can, then saves and reports it.
    fn report_failure<G: Judged>(&self, shared: &Shared<G>, trial: Trial<G>, report: &mut Report) {
        let shuffles = Shuffles::new(self.rules);
        let mut reduction = Reduction::new(self.runner, trial);
        shared.note(reduction.reduce(&shuffles));
        let trial = &reduction.trial;
        let (mut entry, trace_options) = explain(&reduction, &shuffles, self.runner);
        if let Some(plain) = self.plain {
            entry.detail += &plain_build_note(plain, trial);
        }
        match confirm(trial) {
            Ok(None) => {}
            Ok(Some(note)) => entry.detail += &format!("note:     {note}\n"),
            Err(disagreement) => return report.add_gap(disagreement),
        }
        let finding = Finding::of(&trial.cases);
        let test =
            TestFiles { input: trial.layout.input(&trial.cases), answer: trial.expected.clone() };
        let files = self.store.save(&finding, &entry.summary, || Some(test));
        entry.set_cases(&finding);
        entry.set_files(&files);
        if let Some(path) = files.input.or(files.finding) {
            let file = shell_path(&path);
            entry.trace = Some(format!("twindeck trace {} {file}{trace_options}", G::NAME));
            entry.replay = Some((self.replay_command)(&path));
        }
        report.add_finding(entry);
    }
}

impl<'a, G: Judged> Shared<'a, G> {
    fn new(plan: &'a Plan<G>) -> Self {
        Self {
            plan,
            queue: Queue::new(plan),
            next_batch: AtomicU64::new(0),
            cases_played: AtomicU64::new(0),
            suite_played: AtomicU64::new(0),
            stop: AtomicBool::new(false),
            cost: Mutex::default(),
            long_run: AtomicU64::new(0),
            first_cases: Mutex::default(),
            notes: Mutex::default(),
            failed: Mutex::new(Failed { misspaced: None, worse: None }),
            error: Mutex::new(None),
        }
    }

    fn is_stopped(&self) -> bool {
        self.stop.load(SeqCst) || interrupted()
    }

    /// Keeps an error for the report, and stops the run. Being interrupted is no error.
    fn note(&self, result: Result<()>) {
        if let Err(error) = result
            && !error.is::<Interrupted>()
        {
            self.stop.store(true, SeqCst);
            lock(&self.error).get_or_insert(error);
        }
    }
}

/// What the plain build makes of the cases on which the sanitized one failed.
fn plain_build_note<G: Judged>(plain: &Runner, sanitized: &Trial<G>) -> String {
    let is_right = |trial: Trial<G>| trial.verdict <= Verdict::PE;
    if !plain.settle(&sanitized.cases, &sanitized.layout).is_ok_and(is_right) {
        return "note:     the plain build fails on this input too\n".to_owned();
    }
    let cause = match sanitized.verdict {
        Verdict::WA => "the sanitized one fills uninitialized variables with a pattern",
        _ => "only by luck",
    };
    format!(
        "note:     the plain build answers this rightly, but {cause}; --sanitize off skips this check\n"
    )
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
