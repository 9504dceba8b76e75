//! Feeds a program batches of cases on all cores until it fails or the budget is spent.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::explain::{Shuffles, explain};
use super::reduce::Reduction;
use super::trial::{Bench, Interrupted, Trial};
use crate::generate::climb::Probe;
use crate::generate::stream::{Block, RARE, Rules, UNIFORM};
use crate::isolate::guard::{self, lock};
use crate::judge::Judged;
use crate::model::{Case, Engine};
use crate::report::coverage::Coverage;
use crate::report::{Report, Reported, Verdict};
use crate::store::finding::Finding;
use crate::text::shell_word;

/// Measuring a game costs about as much as a quick program takes to play it, so only one fresh or
/// given deck in this many is measured, and any that looks rarer than those before it.
const MEASURED_ONE_IN: usize = 32;

pub(crate) const INPUT: &str = "input";

/// The cases of a run.
pub(crate) struct Plan<G> {
    /// Run first, each as one batch.
    pub whole: Vec<Block<G>>,
    pub blocks: Box<dyn Fn(u64) -> Option<Block<G>> + Sync>,
    /// The user's own cases: all are meant to run, and none is repeated to show leaked state.
    pub is_given: bool,
}

pub(crate) struct StressRun<'a> {
    pub bench: Bench<'a>,
    pub rules: Rules,
    pub batch: usize,
    pub jobs: usize,
    pub time: Option<Duration>,
    pub out: &'a Path,
    pub replay_command: &'a (dyn Fn(&Path) -> String + Sync),
    /// Hears the size of each batch that has run.
    pub progress: &'a (dyn Fn(u64) + Sync),
    /// Hears of a failure at once, since the report may be seconds away.
    pub notify: &'a (dyn Fn(&str) + Sync),
}

/// A case and where it came from.
type Sourced<G> = (Case<G>, &'static str);

/// What the threads have in common.
struct Shared<G: Judged> {
    plan: Plan<G>,
    deadline: Option<Instant>,
    next_block: AtomicU64,
    next_batch: AtomicU64,
    queue: Mutex<VecDeque<Sourced<G>>>,
    stop: AtomicBool,
    /// The first PE, and the first run that was worse.
    failures: Mutex<[Option<Trial<G>>; 2]>,
}

impl StressRun<'_> {
    pub fn run<G: Judged>(&self, plan: Plan<G>, report: &mut Report) -> Result<()> {
        let started = Instant::now();
        let (next_block, next_batch, queue, stop) = Default::default();
        let deadline = self.time.map(|time| started + time);
        let shared = Shared {
            plan,
            deadline,
            next_block,
            next_batch,
            queue,
            stop,
            failures: Mutex::new([None, None]),
        };

        let mut coverages = vec![Coverage::default()];
        let mut result = shared.plan.whole.iter().try_for_each(|block| {
            let cases: Vec<_> = block.cases.iter().map(|&case| (case, block.source)).collect();
            let mut batches = cases.chunks(self.batch).take_while(|_| !shared.stop.load(SeqCst));
            batches.try_for_each(|batch| self.run_batch(&shared, batch, None, &mut coverages[0]))
        });
        if result.is_ok() {
            coverages.resize_with(self.jobs, Coverage::default);
            result = thread::scope(|scope| {
                let workers: Vec<_> = coverages
                    .iter_mut()
                    .map(|coverage| scope.spawn(|| self.work(&shared, coverage)))
                    .collect();
                workers.into_iter().try_for_each(|worker| {
                    unless_interrupted(
                        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                    )
                })
            });
        }
        self.bench.cancelled.store(false, SeqCst);
        coverages.iter().for_each(|coverage| report.absorb(coverage.report::<G>()));
        let [misspaced, worse] = std::mem::take(&mut *lock(&shared.failures));
        report.complete = worse.is_none()
            && !guard::interrupted()
            && (!shared.plan.is_given || shared.take(1).is_empty());
        for trial in [worse, misspaced].into_iter().flatten() {
            report.add_finding(self.finding(trial)?);
        }
        report.seconds = started.elapsed().as_secs_f64();
        unless_interrupted(result)
    }

    fn work<G: Judged>(&self, shared: &Shared<G>, coverage: &mut Coverage) -> Result<()> {
        while !shared.stop.load(SeqCst)
            && !guard::interrupted()
            && shared.deadline.is_none_or(|deadline| Instant::now() < deadline)
        {
            let number = shared.next_batch.fetch_add(1, SeqCst) as usize;
            let size = self.size_of_batch(number).min(self.batch);
            let repeats = !shared.plan.is_given && size > 1;
            let batch = shared.take(size - usize::from(repeats));
            if batch.is_empty() {
                break;
            }
            let repeated = repeats.then(|| number * 31 % batch.len());
            self.run_batch(shared, &batch, repeated, coverage)
                .inspect_err(|_| shared.stop.store(true, SeqCst))?;
        }
        Ok(())
    }

    /// Mostly the usual size, but some faults need a case alone, and a leak needs a long run.
    fn size_of_batch(&self, number: usize) -> usize {
        match (number, number % 16) {
            (1, _) => 2,
            (_, 0 | 8) => 1 + number / 8 % 3,
            (_, 7) => self.bench.leaking_batch_size().unwrap_or(0).max(self.bench.batch_size()),
            (_, 15) => self.bench.long_batch_size(),
            _ => self.bench.batch_size(),
        }
    }

    fn run_batch<G: Judged>(
        &self,
        shared: &Shared<G>,
        batch: &[Sourced<G>],
        repeated: Option<usize>,
        coverage: &mut Coverage,
    ) -> Result<()> {
        let cases: Vec<_> = batch.iter().map(|&(case, _)| self.rules.first(case)).collect();
        let mut given = cases.clone();
        repeated.inspect(|&index| given.insert(index, cases[index]));
        let trial = self.bench.settle(&given)?;
        if trial.verdict != Verdict::AC {
            let is_worse = trial.verdict != Verdict::PE;
            shared.stop.fetch_or(is_worse, SeqCst);
            self.bench.cancelled.fetch_or(is_worse, SeqCst);
            lock(&shared.failures)[usize::from(is_worse)].get_or_insert_with(|| {
                let next = if is_worse {
                    "cutting the case down"
                } else {
                    "looking for worse until the budget ends, or Ctrl-C"
                };
                (self.notify)(&format!("found {:?}; {next}", trial.verdict));
                trial
            });
        }

        let (mut probe, mut best_promise) = (Probe::new(), None);
        for (index, (case, outcome)) in cases.iter().zip(G::scout().play_batch(&cases)).enumerate()
        {
            let (source, promise) = (batch[index].1, G::promise(&outcome));
            coverage.count::<G>(source, &outcome);
            if index % MEASURED_ONE_IN == 0
                || promise > best_promise
                || !matches!(source, UNIFORM | RARE | INPUT)
            {
                best_promise = best_promise.max(promise);
                probe.measure(case).inspect(|measures| coverage.add_measures(measures));
            }
        }
        (self.progress)(cases.len() as u64);
        Ok(())
    }

    fn finding<G: Judged>(&self, trial: Trial<G>) -> Result<Reported> {
        let (shuffles, mut reduction) =
            (Shuffles::new(self.rules), Reduction::new(&self.bench, trial));
        unless_interrupted(reduction.reduce(&shuffles))?;
        let (mut reported, trace_option) =
            explain(&reduction, &shuffles, self.bench.byte_for_byte)?;
        let finding = Finding::of(&reduction.trial.cases);
        finding.describe(&mut reported);
        finding.save(self.out, true, &mut reported);
        let input = reported.input.clone().unwrap_or_default();
        Ok(Reported {
            trace: Some(format!("twindeck trace {} {}{trace_option}", G::NAME, shell_word(&input))),
            replay: reported.input.is_some().then(|| (self.replay_command)(input.as_ref())),
            ..reported
        })
    }
}

impl<G: Judged> Shared<G> {
    /// The next `size` cases, or as many as are left.
    fn take(&self, size: usize) -> Vec<Sourced<G>> {
        while lock(&self.queue).len() < size {
            let Some(block) = (self.plan.blocks)(self.next_block.fetch_add(1, SeqCst)) else {
                break;
            };
            lock(&self.queue).extend(block.cases.into_iter().map(|case| (case, block.source)));
        }
        let mut queue = lock(&self.queue);
        let size = size.min(queue.len());
        queue.drain(..size).collect()
    }
}

/// Ctrl-C is no error: what has been found is still reported.
fn unless_interrupted(result: Result<()>) -> Result<()> {
    result.or_else(|error| error.downcast::<Interrupted>().map(drop))
}
