//! How a run compares engines.

use std::path::Path;
use std::thread;
use std::time::Duration;

use crate::diff::Engines;
use crate::model::{Game, Rules};
use crate::report::Owner;
use crate::store::FindingStore;

/// A thousand times what the oracle needs for the longest standard game.
const DEFAULT_HANG_LIMIT: Duration = Duration::from_secs(5);

/// How engines are compared. A [`Plan`](super::Plan) says on what.
pub(crate) struct Campaign<G: Game> {
    pub engines: Engines<G>,
    pub owner: Owner,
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
            owner: Owner::User,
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
}
