//! Plays a plan on many threads, and outlives an engine that hangs or crashes on one of them.

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::ledger::Ledger;
use super::session::{Phase, Session};
use super::worker::work;
use super::{Budget, Campaign, Clock, Plan, Progress};
use crate::diff::Watchdog;
use crate::diff::isolate::{Watch, install_crash_handlers, install_panic_hook, is_dying, lock};
use crate::model::Game;
use crate::report::Report;

/// Each game of a batch adds this fraction of the limit for a single one.
const BATCH_ALLOWANCE: u32 = 256;
/// After a crash, other threads get time to end their shrinking, but a lock that the crashed engine
/// holds may block them for good.
const GRACE: Duration = Duration::from_secs(3);

/// Compares the campaign's engines on the plan's cases.
pub(crate) fn play<G: Game>(
    campaign: Campaign<G>,
    mut plan: Plan<G>,
    progress: &dyn Fn(Progress),
) -> Report {
    let started = Instant::now();
    if campaign.installs_handlers {
        install_panic_hook();
        install_crash_handlers();
    }
    plan.header.subject = campaign.engines.describe();
    plan.header.rules = campaign.rules.describe::<G>();
    let mut report = plan.open_report();
    let has_first = !plan.first.is_empty();
    let session = Arc::new(Session::new(campaign, plan));
    if has_first {
        play_phase(&session, Phase::First, Budget::UNLIMITED.start(), &mut report, progress);
    }
    play_phase(&session, Phase::Main, session.plan.budget.start(), &mut report, progress);

    for finding in session.findings.reports(&session.campaign) {
        report.add_finding(finding);
    }
    let states = report.counts.states;
    if report.findings().is_empty() && states.is_some_and(|count| count.is_all_unmatched()) {
        report.add_gap("no state that was shown has a match: are the moves numbered alike?");
    }
    report.complete = !session.is_stopped();
    report.seconds = started.elapsed().as_secs_f64();
    session.plan.close_report(&mut report);
    report
}

/// A thread that has not ended.
struct Running<G: Game> {
    ledger: Arc<Ledger<G>>,
    watch: &'static Watch,
    watchdog: Watchdog,
}

/// Returns when every thread has ended or is lost.
fn play_phase<G: Game>(
    session: &Arc<Session<G>>,
    phase: Phase,
    clock: Clock,
    report: &mut Report,
    progress: &dyn Fn(Progress),
) {
    let new_ledger = |_| Arc::new(Ledger::new(session.clone(), clock));
    let ledgers: Vec<_> = (0..session.campaign.jobs).map(new_ledger).collect();
    let (ended, endings) = mpsc::channel();
    let mut running: Vec<_> =
        ledgers.iter().map(|ledger| Running::start(ledger, phase, ended.clone())).collect();
    let mut since_crash = Duration::ZERO;
    while !running.is_empty() && since_crash < GRACE {
        match endings.recv_timeout(Watchdog::POLL_INTERVAL) {
            Ok(Ok(ledger)) => running.retain(|thread| !Arc::ptr_eq(&thread.ledger, &ledger)),
            // A panic outside an engine is a fault in the game's own code, and is the caller's.
            Ok(Err(panic)) => {
                session.stop();
                for finding in session.findings.reports(&session.campaign) {
                    let _ = write!(io::stderr(), "{finding}");
                }
                panic::resume_unwind(panic);
            }
            Err(_) => {
                running.retain_mut(Running::is_still_going);
                if is_dying() {
                    since_crash += Watchdog::POLL_INTERVAL;
                }
                progress(Progress {
                    cases: session.cases_played.load(SeqCst),
                    suite: session.plan.suite_count(session.suite_played.load(SeqCst)),
                    is_overtime: clock.is_overtime(),
                });
            }
        }
    }
    for ledger in ledgers {
        lock(&ledger.coverage).add_to::<G>(report);
    }
}

impl<G: Game> Running<G> {
    /// The thread is not scoped, because one that hangs has to be left behind.
    fn start(
        ledger: &Arc<Ledger<G>>,
        phase: Phase,
        ended: mpsc::Sender<thread::Result<Arc<Ledger<G>>>>,
    ) -> Self {
        let Campaign { hang_limit, installs_handlers, .. } = ledger.session.campaign;
        let watch = Watch::new(installs_handlers);
        let own = ledger.clone();
        thread::spawn(move || {
            watch.follow_this_thread();
            let result = panic::catch_unwind(AssertUnwindSafe(|| work(&own, phase)));
            let _ = ended.send(result.map(|()| own));
        });
        let watchdog = Watchdog::new(watch, hang_limit, hang_limit / BATCH_ALLOWANCE);
        Self { ledger: ledger.clone(), watch, watchdog }
    }

    /// If the engine has hung or crashed, this records the case in play and stops the run.
    fn is_still_going(&mut self) -> bool {
        let session = &self.ledger.session;
        let name_of = |role| session.campaign.engines.name(role);
        let Some(failure) = self.watchdog.poll(&name_of) else { return true };
        let (_, cases) = self.watch.latest_play();
        self.ledger.record(failure, &cases);
        session.stop();
        false
    }
}
