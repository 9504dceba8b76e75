//! Runs a comparison on many threads, and watches them for an engine that hangs or dies.

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::worker::{Shared, Worker};
use crate::compare::engines::{Engines, Failure};
use crate::generate::stream::{Block, Rules};
use crate::isolate::guard::{self, EXITED, lock};
use crate::model::Game;
use crate::report::{Report, Verdict};
use crate::text::signal_name;

const POLL: Duration = Duration::from_millis(50);
/// Each case of a batch adds this fraction of the limit for a single one.
const BATCH_ALLOWANCE: u32 = 256;

/// Names something besides the outcome that happened in a game.
pub(crate) type Census<G> = fn(&[<G as Game>::State]) -> Option<&'static str>;

pub(crate) struct Campaign<G: Game> {
    pub engines: Engines<G>,
    pub rules: Rules,
    pub jobs: usize,
    pub time: Option<Duration>,
    pub hang_limit: Duration,
    pub fail_fast: bool,
    /// Where findings are saved.
    pub out: Option<PathBuf>,
    /// Off when the baseline is not the oracle, whose states the measures are made for.
    pub measure: bool,
    /// Counted in place of the measures, which cost more than a small game does.
    pub census: Option<Census<G>>,
    pub replay_command: Box<dyn Fn(&Path) -> String + Send + Sync>,
}

/// The number of threads that this machine runs at once.
pub(crate) fn all_cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

impl<G: Game> Campaign<G> {
    pub fn new(
        engines: Engines<G>,
        replay_command: impl Fn(&Path) -> String + Send + Sync + 'static,
    ) -> Self {
        Self {
            engines,
            rules: Rules::AsGiven,
            jobs: all_cores(),
            time: None,
            hang_limit: Duration::from_secs(5),
            fail_fast: false,
            out: None,
            measure: true,
            census: None,
            replay_command: Box::new(replay_command),
        }
    }

    /// Replays `saved`, then checks blocks 0, 1, 2... of `fresh` until they or the time run out.
    /// `progress` hears the number of cases so far.
    pub fn run(
        self,
        saved: Vec<Block<G>>,
        fresh: impl Fn(u64) -> Option<Block<G>> + Send + Sync + 'static,
        progress: &dyn Fn(u64),
    ) -> Report {
        let started = Instant::now();
        let mut report = Report {
            subject: self.engines.describe(),
            rules: self.rules.describe::<G>(),
            ..Report::new::<G>()
        };
        let shared = Arc::new(Shared::new(self));
        // Saved findings go first and alone, so that a fault they show is not saved again.
        if !saved.is_empty() {
            let saved = std::sync::Mutex::new(saved.into_iter());
            phase(&shared, None, move |_| lock(&saved).next(), &mut report, progress);
        }
        let deadline = shared.campaign.time.and_then(|time| Instant::now().checked_add(time));
        phase(&shared, deadline, fresh, &mut report, progress);
        shared.take_findings().into_iter().for_each(|finding| report.add_finding(finding));
        report.complete = !shared.stop.load(SeqCst) && !guard::interrupted();
        report.seconds = started.elapsed().as_secs_f64();
        report
    }
}

fn phase<G: Game>(
    shared: &Arc<Shared<G>>,
    deadline: Option<Instant>,
    blocks: impl Fn(u64) -> Option<Block<G>> + Send + Sync + 'static,
    report: &mut Report,
    progress: &dyn Fn(u64),
) {
    shared.next_block.store(0, SeqCst);
    let blocks = Arc::new(blocks);
    let (finished, finishes) = mpsc::channel();
    let workers: Vec<_> = (0..shared.campaign.jobs)
        .map(|_| Arc::new(Worker::new(shared.clone(), deadline)))
        .collect();
    // Threads are not scoped, because one that hangs has to be left behind.
    for worker in workers.iter().cloned() {
        let (blocks, finished) = (blocks.clone(), finished.clone());
        thread::spawn(move || {
            let result = panic::catch_unwind(AssertUnwindSafe(|| worker.run(&*blocks)));
            let _ = finished.send((worker, result));
        });
    }

    let mut running: Vec<_> = workers.iter().map(|worker| (worker, 0, Duration::ZERO)).collect();
    // Once a death is on record there is no waiting for the other threads, which it may block.
    let mut has_died = false;
    while !running.is_empty() && !has_died {
        if let Ok((done, result)) = finishes.recv_timeout(POLL) {
            running.retain(|(worker, ..)| !Arc::ptr_eq(worker, &done));
            // A panic outside an engine is a fault in the game's own code, and is the caller's.
            result.unwrap_or_else(|panic| {
                shared.stop.store(true, SeqCst);
                panic::resume_unwind(panic)
            });
            continue;
        }
        // Waiting is counted in polls, so that a suspended process does not look hung.
        running.retain_mut(|(worker, last_ticks, waited)| {
            let ticks = worker.slot.ticks.load(SeqCst);
            *waited = if ticks == *last_ticks && ticks % 2 == 1 {
                *waited + POLL
            } else {
                Duration::ZERO
            };
            *last_ticks = ticks;
            let lost = is_lost(shared, worker, *waited);
            has_died |= lost && guard::is_dying();
            !lost
        });
        progress(shared.cases.load(SeqCst));
    }
    workers.iter().for_each(|worker| report.absorb(lock(&worker.coverage).report::<G>()));
}

/// Records the case in play and stops the run, if the worker's engine has hung or died.
fn is_lost<G: Game>(shared: &Shared<G>, worker: &Worker<G>, waited: Duration) -> bool {
    let (limit, death) = (shared.campaign.hang_limit, worker.slot.death.load(SeqCst));
    let (engine, cases) = lock(&worker.slot.playing).clone();
    let name = shared.campaign.engines.name(engine);
    let (verdict, summary) = match death {
        0 if waited < limit.saturating_add(limit / BATCH_ALLOWANCE * cases.len() as u32) => {
            return false;
        }
        0 => (Verdict::TLE, format!("{name} hangs: no outcome after {limit:?}")),
        EXITED => (Verdict::RE, format!("{name} ends the process by calling exit")),
        signal => (Verdict::RE, format!("{name} kills the process with {}", signal_name(signal))),
    };
    let cases: Vec<_> = cases.into_iter().map(|case| case.cast()).collect();
    worker.report(Failure::new(verdict, engine, "lost", summary), &cases, false);
    shared.stop.store(true, SeqCst);
    true
}
