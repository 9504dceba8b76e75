//! Compares engines on a plan's cases, on many threads.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::log::FindingLog;
use super::worker::Worker;
use super::{Budget, Clock, Plan, Progress, watchdog};
use crate::diff::Engines;
use crate::diff::isolate::{
    install_death_handlers, install_panic_hook, interrupted, is_dying, lock,
};
use crate::model::{Block, Game, Rules};
use crate::report::Report;
use crate::store::FindingStore;

/// A thousand times what the oracle needs for the longest standard game.
const DEFAULT_HANG_LIMIT: Duration = Duration::from_secs(5);

/// How engines are compared. A [`Plan`] says on what.
pub(crate) struct Campaign<G: Game> {
    pub engines: Engines<G>,
    pub rules: Rules,
    pub jobs: usize,
    pub hang_limit: Duration,
    pub fail_fast: bool,
    /// Whether the process may be given a panic hook, and handlers for signals and `exit`.
    pub installs_handlers: bool,
    /// Where new findings are saved.
    pub store: Option<FindingStore>,
    /// Whether a replayed case that fails is shrunk and saved as a new one would be.
    pub shrinks_replays: bool,
    pub statistics: Statistics<G>,
    pub replay_command: Box<dyn Fn(&Path) -> String + Send + Sync>,
}

/// What a report tells of the baseline's games, besides their outcomes.
pub(crate) enum Statistics<G: Game> {
    Measures,
    /// Games in which something happened, named by this. Measures cost more than a small game does.
    Events(fn(&[G::State]) -> Option<&'static str>),
}

/// What a campaign's threads have in common.
pub(super) struct Shared<G: Game> {
    pub campaign: Campaign<G>,
    pub plan: Plan<G>,
    pub findings: FindingLog<G>,
    pub cases_played: AtomicU64,
    pub suite_played: AtomicU64,
    pub next_screened: AtomicU64,
    stop: AtomicBool,
    next_block: AtomicU64,
    unplayed_first: Mutex<std::vec::IntoIter<Block<G>>>,
}

/// Saved findings go first and alone, so that a fault which they show is not saved again.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    First,
    Main,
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
            hang_limit: DEFAULT_HANG_LIMIT,
            fail_fast: false,
            installs_handlers: true,
            store: None,
            shrinks_replays: false,
            statistics: Statistics::Measures,
            replay_command: Box::new(replay_command),
        }
    }

    pub fn run(self, mut plan: Plan<G>, progress: &dyn Fn(Progress)) -> Report {
        let started = Instant::now();
        if self.installs_handlers {
            install_panic_hook();
            install_death_handlers();
        }
        plan.header.subject = self.engines.describe();
        plan.header.rules = self.rules.describe::<G>();
        let mut report = plan.open_report();
        let has_first = !plan.first.is_empty();
        let shared = Arc::new(Shared::new(self, plan));
        if has_first {
            run_phase(&shared, Phase::First, Budget::UNLIMITED.start(), &mut report, progress);
        }
        run_phase(&shared, Phase::Main, shared.plan.budget.start(), &mut report, progress);

        for finding in shared.findings.reports(&shared.campaign) {
            report.add_finding(finding);
        }
        if report.findings().is_empty() && report.states.is_some_and(|s| s.is_all_unmatched()) {
            report.add_gap("no state that was shown has a match: are the moves numbered alike?");
        }
        report.complete = !shared.is_stopped();
        report.seconds = started.elapsed().as_secs_f64();
        shared.plan.close_report(&mut report);
        report
    }
}

fn run_phase<G: Game>(
    shared: &Arc<Shared<G>>,
    phase: Phase,
    clock: Clock,
    report: &mut Report,
    progress: &dyn Fn(Progress),
) {
    let new_worker = |_| Arc::new(Worker::new(shared.clone(), phase, clock));
    let workers: Vec<_> = (0..shared.campaign.jobs).map(new_worker).collect();
    watchdog::run(shared, &workers, &|| {
        progress(Progress {
            cases: shared.cases_played.load(SeqCst),
            suite: shared.plan.suite_count(shared.suite_played.load(SeqCst)),
            is_overtime: clock.is_overtime(),
        });
    });
    for worker in workers {
        lock(&worker.coverage).add_to::<G>(report);
    }
}

impl<G: Game> Shared<G> {
    fn new(campaign: Campaign<G>, mut plan: Plan<G>) -> Self {
        Self {
            unplayed_first: Mutex::new(std::mem::take(&mut plan.first).into_iter()),
            campaign,
            plan,
            findings: FindingLog::new(),
            cases_played: AtomicU64::new(0),
            suite_played: AtomicU64::new(0),
            next_screened: AtomicU64::new(0),
            stop: AtomicBool::new(false),
            next_block: AtomicU64::new(0),
        }
    }

    /// A block that no thread has taken, and its number.
    pub fn take_block(&self, phase: Phase) -> Option<(Block<G>, u64)> {
        match phase {
            Phase::First => Some((lock(&self.unplayed_first).next()?, 0)),
            Phase::Main => {
                let number = self.next_block.fetch_add(1, SeqCst);
                Some(((self.plan.blocks)(number)?, number))
            }
        }
    }

    pub fn stop(&self) {
        self.stop.store(true, SeqCst);
    }

    /// An engine that kills the process stops every run in it, and not only its own.
    pub fn is_stopped(&self) -> bool {
        self.stop.load(SeqCst) || interrupted() || is_dying()
    }
}
