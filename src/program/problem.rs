//! The seam: where inputs come from, what the right answer is, and how an input shrinks.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use anyhow::Result;

use super::runner::{Attempt, Interrupted, Runner};
use crate::isolate::{interrupted, lock};
use crate::model::Verdict;
use crate::report::{Report, WorstCase};
use crate::run::Progress;
use crate::store::FindingStore;

/// What a program is meant to solve.
pub(crate) trait Problem {
    /// A report of nothing run yet.
    fn open_report(&self) -> Report;

    /// Gives one build inputs until it fails or its turn is over, then shrinks and saves what it
    /// failed on. Whatever else goes wrong is a gap in the report.
    fn search(&mut self, turn: Turn) -> Report;

    /// The inputs on which two versions are timed.
    fn workloads(&self, versions: Versions) -> Result<Vec<Workload>>;

    /// One run, judged.
    fn attempt(&self, runner: &Runner, test: &Test, time: Duration) -> Result<Attempt> {
        runner.attempt(&test.input, &test.answer, time)
    }

    /// A search of this one input.
    fn search_one(&self, runner: &Runner, test: &Test) -> Result<Report>;

    /// The case of this test on which the new version loses most, if a test holds many cases.
    fn worst_case(&self, _versions: Versions, _test: &Test) -> Result<Option<WorstCase>> {
        Ok(None)
    }
}

/// One build's part in a search.
#[derive(Clone, Copy)]
pub(crate) struct Turn<'a> {
    pub runner: &'a Runner<'a>,
    /// The plain build, if the runner's is sanitized.
    pub plain: Option<&'a Runner<'a>>,
    /// Its fraction of the time. A sanitized build also gets only this much of the fresh cases.
    pub share: f64,
}

impl<'a> Turn<'a> {
    pub fn whole(runner: &'a Runner<'a>) -> Self {
        Self { runner, plain: None, share: 1.0 }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Versions<'a> {
    pub old: &'a Runner<'a>,
    pub new: &'a Runner<'a>,
}

/// An input and its answer.
#[derive(Clone)]
pub(crate) struct Test {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub cases: usize,
    /// Where it comes from, such as `seed 7`.
    pub origin: String,
}

/// Tests of one kind, which are timed in turn.
pub(crate) struct Workload {
    pub name: &'static str,
    pub tests: Vec<Test>,
    /// Whether any few of them are a fair sample. A judge's own tests are not: the largest come last.
    pub are_tests_alike: bool,
    /// A test with next to no work, whose time is the start-up.
    pub start_up: Option<Test>,
}

/// What a search of any problem needs from its caller.
#[derive(Clone)]
pub(crate) struct Setting<'a> {
    pub jobs: usize,
    pub store: FindingStore,
    pub replay_command: &'a (dyn Fn(&Path) -> String + Sync),
    pub progress: &'a (dyn Fn(Progress) + Sync),
    /// Hears of a failure at once, since the report may be seconds away.
    pub notify: &'a (dyn Fn(&str) + Sync),
}

/// What the threads of a search have found: the first failing run `T` of each kind.
pub(super) struct Failures<'a, T> {
    runner: &'a Runner<'a>,
    notify: &'a (dyn Fn(&str) + Sync),
    stop: AtomicBool,
    /// A PE, which does not end the search.
    misspaced: Mutex<Option<T>>,
    worse: Mutex<Option<T>>,
    /// The first thing that went wrong on our side, such as a full disk.
    error: Mutex<Option<anyhow::Error>>,
}

impl<'a, T> Failures<'a, T> {
    pub fn new(runner: &'a Runner<'a>, setting: &Setting<'a>) -> Self {
        Self {
            runner,
            notify: setting.notify,
            stop: AtomicBool::new(false),
            misspaced: Mutex::new(None),
            worse: Mutex::new(None),
            error: Mutex::new(None),
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(SeqCst) || interrupted()
    }

    pub fn keep(&self, verdict: Verdict, run: T) {
        let (first, next) = if verdict == Verdict::PE {
            (&self.misspaced, "looking for worse until the budget ends, or Ctrl-C")
        } else {
            self.stop.store(true, SeqCst);
            self.runner.cancelled.store(true, SeqCst);
            (&self.worse, "cutting the case down")
        };
        let first = &mut *lock(first);
        if first.is_none() {
            (self.notify)(&format!("found {verdict:?}; {next}"));
            *first = Some(run);
        }
    }

    /// Keeps an error for the report, and stops the search. Being interrupted is no error.
    pub fn note(&self, result: Result<()>) {
        if let Err(error) = result
            && !error.is::<Interrupted>()
        {
            self.stop.store(true, SeqCst);
            lock(&self.error).get_or_insert(error);
        }
    }

    /// Once the threads have ended, has each failure reported, worst first, and adds any error.
    pub fn close(&self, report: &mut Report, mut report_failure: impl FnMut(T, &mut Report)) {
        self.runner.cancelled.store(false, SeqCst);
        for kind in [&self.worse, &self.misspaced] {
            if let Some(run) = lock(kind).take() {
                report_failure(run, report);
            }
        }
        if let Some(error) = lock(&self.error).take() {
            report.add_gap(format!("{error:#}"));
        }
    }
}
