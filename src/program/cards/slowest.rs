//! Times single decks, though only whole runs can be timed.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::Result;

use super::layout::Layout;
use super::trial::Trial;
use crate::generate::climb::Probe;
use crate::judge::Judged;
use crate::model::{Case, Verdict};
use crate::program::runner::Runner;

/// However slow the program, this many decks are timed.
const LEAST_DECKS: usize = 8;
/// Decks are repeated until a run has this much work, which stands out from a start-up's noise.
const LEAST_WORK: Duration = Duration::from_millis(4);

/// The longest games first.
pub(super) fn longest_games<G: Judged>(mut cases: Vec<Case<G>>) -> Vec<Case<G>> {
    let mut probe = Probe::new();
    cases.sort_by_cached_key(|case| Reverse(probe.measure(case).map(|measures| measures.length())));
    cases
}

/// Times a program on a few decks, by giving it them many times over.
pub(super) struct DeckTimer<'a, G: Judged> {
    runner: &'a Runner<'a>,
    most_in_a_batch: usize,
    /// A run that went wrong, whose time means nothing.
    pub failed: Option<Trial<G>>,
}

impl<'a, G: Judged> DeckTimer<'a, G> {
    pub fn new(runner: &'a Runner<'a>, most_in_a_batch: usize) -> Self {
        Self { runner, most_in_a_batch, failed: None }
    }

    /// How many different decks there is time for.
    pub fn decks_in(&self, time: Duration) -> usize {
        self.runner.pace().size_for(time).max(LEAST_DECKS)
    }

    /// The mean for a deck, less the start-up.
    pub fn seconds(&mut self, cases: &[Case<G>]) -> Result<f64> {
        let pace = self.runner.pace();
        let size = pace.size_for(LEAST_WORK.max(pace.start_up())).min(self.most_in_a_batch);
        let input = cases.repeat((size / cases.len()).max(1));
        let mut work = Duration::ZERO;
        for batch in input.chunks(self.most_in_a_batch) {
            let trial = self.runner.settle(batch, &Layout::CaseToALine)?;
            work += trial.attempt.run.time.saturating_sub(pace.least_time());
            if trial.attempt.verdict > Verdict::PE {
                self.failed.get_or_insert(trial);
            }
        }
        Ok(work.as_secs_f64() / input.len() as f64)
    }
}
