//! Tells, from another thread, when an engine has hung or has tried to kill the process.

use std::time::Duration;

use super::isolate::{Crash, Role, Watch};
use super::{Failure, Symptom};
use crate::text::signal_name;

pub(crate) struct Watchdog {
    watch: &'static Watch,
    limit: Duration,
    /// What each game of a batch adds to the limit.
    per_game: Duration,
    play: Option<u64>,
    /// How long that play has gone on. It is counted in polls, so that a process which was
    /// suspended does not look hung.
    waited: Duration,
}

impl Watchdog {
    pub const POLL_INTERVAL: Duration = Duration::from_millis(50);

    pub fn new(watch: &'static Watch, limit: Duration, per_game: Duration) -> Self {
        Self { watch, limit, per_game, play: None, waited: Duration::ZERO }
    }

    /// The failure, once the engine is lost. Call it every [`Self::POLL_INTERVAL`].
    pub fn poll(&mut self, name_of: &dyn Fn(Role) -> String) -> Option<Failure> {
        let play = self.watch.play_in_progress();
        let is_same_play = play.is_some() && play == self.play;
        self.waited = if is_same_play { self.waited + Self::POLL_INTERVAL } else { Duration::ZERO };
        self.play = play;

        let crash = self.watch.crash();
        let (role, cases) = self.watch.latest_play::<()>();
        let allowed = self.limit.saturating_add(self.per_game.saturating_mul(cases.len() as u32));
        let (symptom, deed) = match crash {
            None if !is_same_play || self.waited < allowed => return None,
            None => (Symptom::Hang, format!("hangs: no outcome after {:?}", self.limit)),
            Some(Crash::Exit) => (Symptom::Crash, "ends the process by calling exit".to_owned()),
            Some(Crash::Signal(signal)) => {
                (Symptom::Crash, format!("kills the process with {}", signal_name(signal)))
            }
        };
        Some(Failure::new(symptom, role, format!("{} {deed}", name_of(role))))
    }
}
