//! Starts a campaign's threads, and watches them for an engine that hangs or dies.

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use super::campaign::Shared;
use super::worker::Worker;
use crate::diff::isolate::{Death, is_dying};
use crate::diff::{Failure, Symptom};
use crate::model::Game;
use crate::text::signal_name;

const POLL: Duration = Duration::from_millis(50);
/// Each case of a batch adds this fraction of the limit for a single one.
const BATCH_ALLOWANCE: u32 = 256;
/// After a death, other threads get time to end their shrinking, but a lock that the dead engine
/// holds may block them for good.
const GRACE: Duration = Duration::from_secs(3);

/// A thread that has not ended.
struct Watched<'a, G: Game> {
    worker: &'a Arc<Worker<G>>,
    play: Option<u64>,
    /// How long that play has gone on. It is counted in polls, so that a process which was
    /// suspended does not look hung.
    waited: Duration,
}

/// Returns when every worker has ended or is lost. `on_poll` is called meanwhile.
pub(super) fn run<G: Game>(shared: &Shared<G>, workers: &[Arc<Worker<G>>], on_poll: &dyn Fn()) {
    let (ended, endings) = mpsc::channel();
    // Threads are not scoped, because one that hangs has to be left behind.
    for worker in workers.iter().cloned() {
        let ended = ended.clone();
        thread::spawn(move || {
            let result = panic::catch_unwind(AssertUnwindSafe(|| worker.run()));
            let _ = ended.send((worker, result));
        });
    }

    let watch = |worker| Watched { worker, play: None, waited: Duration::ZERO };
    let mut running: Vec<_> = workers.iter().map(watch).collect();
    let mut since_death = Duration::ZERO;
    while !running.is_empty() && since_death < GRACE {
        if let Ok((worker, result)) = endings.recv_timeout(POLL) {
            running.retain(|watched| !Arc::ptr_eq(watched.worker, &worker));
            // A panic outside an engine is a fault in the game's own code, and is the caller's.
            if let Err(panic) = result {
                shared.stop();
                for finding in shared.findings.reports(&shared.campaign) {
                    let _ = write!(io::stderr(), "{finding}");
                }
                panic::resume_unwind(panic);
            }
            continue;
        }
        running.retain_mut(|watched| watched.is_still_going(shared));
        if is_dying() {
            since_death += POLL;
        }
        on_poll();
    }
}

impl<G: Game> Watched<'_, G> {
    /// If the engine has hung or died, this records the case in play and stops the run.
    fn is_still_going(&mut self, shared: &Shared<G>) -> bool {
        let watch = self.worker.watch;
        let play = watch.play_in_progress();
        let is_same_play = play.is_some() && play == self.play;
        self.waited = if is_same_play { self.waited + POLL } else { Duration::ZERO };
        self.play = play;

        let death = watch.death();
        let (role, cases) = watch.latest_play::<G>();
        let limit = shared.campaign.hang_limit;
        let allowed = limit.saturating_add(limit / BATCH_ALLOWANCE * cases.len() as u32);
        let (symptom, deed) = match death {
            None if !is_same_play || self.waited < allowed => return true,
            None => (Symptom::Hang, format!("hangs: no outcome after {limit:?}")),
            Some(Death::Exit) => (Symptom::Death, "ends the process by calling exit".to_owned()),
            Some(Death::Signal(signal)) => {
                (Symptom::Death, format!("kills the process with {}", signal_name(signal)))
            }
        };
        let summary = format!("{} {deed}", shared.campaign.engines.name(role));
        self.worker.record(Failure::new(symptom, role, summary), &cases);
        shared.stop();
        false
    }
}
