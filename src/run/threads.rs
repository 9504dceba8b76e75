//! Plays a plan on many threads, and outlives an engine that hangs or crashes on one of them.

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use super::worker::{Phase, Run, Worker};
use super::{Budget, Clock, Harness, Plan, Progress};
use crate::diff::StateCount;
use crate::diff::isolate::{EngineThread, NoOutcome, Watchdog, lock};
use crate::report::{FindingReport, Report};

/// Has the harness check its engines on the plan's cases.
pub(crate) fn play(harness: Harness, mut plan: Plan, progress: &dyn Fn(Progress)) -> Report {
    let started = Instant::now();
    plan.header.subject = harness.describe(&plan.saved);
    plan.header.rules = harness.rules.describe(plan.game);
    let mut report = plan.open_report();
    report.counts.states = Some(StateCount::default());
    let (faults, watches, has_stopped) = Default::default();
    let [next_piece, next_round, cases_played, suite_played] = Default::default();
    let harness = Arc::new(harness);
    let run = Arc::new(Run {
        harness,
        plan,
        faults,
        watches,
        next_piece,
        next_round,
        cases_played,
        suite_played,
        has_stopped,
    });

    if !run.plan.saved.is_empty() {
        play_phase(&run, Phase::Saved, Budget::UNLIMITED.start(), &mut report, progress);
    }
    play_phase(&run, Phase::Blocks, run.plan.budget.start(), &mut report, progress);
    if run.plan.parser_texts > 0 && report.has_checked() {
        play_phase(&run, Phase::Parser, Budget::UNLIMITED.start(), &mut report, progress);
    }

    findings(&run).into_iter().for_each(|finding| report.add_finding(finding));
    let states = report.counts.states;
    if report.findings().is_empty() && states.is_some_and(StateCount::is_all_unmatched) {
        report.add_gap(StateCount::NONE_MATCHED);
    }
    report.complete = !run.is_stopped();
    report.seconds = started.elapsed().as_secs_f64();
    run.plan.close_report(&mut report);
    report
}

fn findings(run: &Run) -> Vec<FindingReport> {
    let faults = lock(&run.faults);
    faults
        .iter()
        .map(|fault| FindingReport { count: fault.count, ..fault.report.clone() })
        .collect()
}

/// Returns when every engine's thread has ended or is lost. Each has a thread here as its watchdog.
fn play_phase(
    run: &Arc<Run>,
    phase: Phase,
    clock: Clock,
    report: &mut Report,
    progress: &dyn Fn(Progress),
) {
    run.next_piece.store(0, SeqCst);
    let (ended, endings) = mpsc::channel();
    thread::scope(|scope| {
        for ended in vec![ended; run.harness.jobs] {
            scope.spawn(move || {
                ended.send(panic::catch_unwind(AssertUnwindSafe(|| {
                    watch_a_worker(run, phase, clock)
                })))
            });
        }
        loop {
            match endings.recv_timeout(Watchdog::POLL_INTERVAL) {
                Ok(Ok(worker)) => lock(&worker.coverage).add_to(run.plan.game, report),
                // A panic outside an engine is a fault in the game's own code, and is the caller's.
                Ok(Err(panic)) => {
                    run.has_stopped.store(true, SeqCst);
                    findings(run).iter().for_each(|finding| _ = write!(io::stderr(), "{finding}"));
                    panic::resume_unwind(panic);
                }
                Err(RecvTimeoutError::Timeout) => progress(Progress {
                    cases: run.cases_played.load(SeqCst),
                    suite: run.plan.suite_count(run.suite_played.load(SeqCst)),
                    is_overtime: clock.is_overtime(),
                }),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    });
}

fn watch_a_worker(run: &Arc<Run>, phase: Phase, clock: Clock) -> Arc<Worker> {
    let mut thread = EngineThread::new(run.harness.guards);
    let watch = thread.watch().clone();
    lock(&run.watches).push(watch.clone());
    let (coverage, replaying) = (Mutex::default(), Mutex::default());
    let worker = Arc::new(Worker { run: run.clone(), clock, watch, coverage, replaying });
    let own = worker.clone();
    if let Err(loss) = thread.run(move || own.work(phase))
        && !matches!(loss.cause, NoOutcome::Blocked)
    {
        worker.record(run.harness.engines.lost(loss));
    }
    worker
}
