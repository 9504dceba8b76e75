//! What one thread has covered and found. It outlives a thread whose engine hangs.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::session::Session;
use super::{Clock, Statistics};
use crate::diff::isolate::lock;
use crate::diff::{Expected, Failure, StateCount};
use crate::model::{Case, Game, Measures, Source, take_measures};
use crate::report::Coverage;

pub(super) struct Ledger<G: Game> {
    pub session: Arc<Session<G>>,
    pub clock: Clock,
    pub coverage: Mutex<Coverage>,
    /// The file that the block in play came from.
    pub replaying: Mutex<Option<PathBuf>>,
}

impl<G: Game> Ledger<G> {
    pub fn new(session: Arc<Session<G>>, clock: Clock) -> Self {
        let mut coverage = Coverage::default();
        coverage.states = Some(StateCount::default());
        Self { session, clock, coverage: Mutex::new(coverage), replaying: Mutex::default() }
    }

    pub fn may_start(&self, source: Source) -> bool {
        !self.session.is_stopped() && self.clock.allows(source)
    }

    pub fn record(&self, failure: Failure, cases: &[Case<G>]) {
        let Session { campaign, findings, .. } = &*self.session;
        if campaign.fail_fast {
            self.session.stop();
        }
        let file = lock(&self.replaying).clone();
        findings.record(campaign, failure, cases, file.as_deref());
    }

    /// Counts a game that the baseline has played.
    pub fn count(&self, source: Source, Expected { case, outcome, states }: &Expected<G>) {
        let mut coverage = lock(&self.coverage);
        coverage.count::<G>(source, outcome);
        match self.session.campaign.statistics {
            // Measuring a game costs as much as checking it, and thousands fall back from the lanes.
            _ if matches!(source, Source::Saved | Source::FellBack) => {}
            Statistics::Measures => {
                let mut measures = Measures::default();
                take_measures(case, outcome, states, &mut measures);
                coverage.add_measures(&measures);
            }
            Statistics::Events(event_in) => {
                if let Some(event) = event_in(states) {
                    coverage.count_event(event);
                }
            }
        }
    }
}
