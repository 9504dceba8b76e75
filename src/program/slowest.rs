//! Finds the deck that costs a program most, though only whole runs can be timed.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::layout::Layout;
use super::trial::{Runner, Trial};
use crate::generate::climb::Probe;
use crate::judge::Judged;
use crate::model::{Case, Verdict};

/// Each round times this many groups of decks, and keeps the costliest few.
const GROUPS: usize = 8;
const GROUPS_KEPT: usize = 2;
/// Decks are repeated until a run has this much work, which stands out from a start-up's noise.
const LEAST_WORK: Duration = Duration::from_millis(4);

/// One input among many, and its cost in seconds.
pub(super) struct Costliest<T> {
    pub item: T,
    pub seconds: f64,
}

/// `cost` gives a group's mean. The likeliest items should come first: neighbours share a group,
/// and at the deadline the first that is left is taken.
pub(super) fn costliest<T: Clone>(
    mut items: Vec<T>,
    deadline: Instant,
    mut cost: impl FnMut(&[T]) -> Result<f64>,
) -> Result<Option<Costliest<T>>> {
    while items.len() > 1 && Instant::now() < deadline {
        let mut timed = Vec::new();
        for group in items.chunks(items.len().div_ceil(GROUPS)) {
            timed.push((cost(group)?, group));
            if Instant::now() >= deadline {
                break;
            }
        }
        timed.sort_by(|one, other| other.0.total_cmp(&one.0));
        timed.truncate(GROUPS_KEPT.min(items.len() - 1));
        items = timed.into_iter().flat_map(|(_, group)| group.to_vec()).collect();
    }
    let Some(item) = items.first() else { return Ok(None) };
    Ok(Some(Costliest { seconds: cost(&items[..1])?, item: item.clone() }))
}

/// The longest games first, and only as many as take about `time` at the runner's pace.
pub(super) fn longest_games<G: Judged>(
    mut cases: Vec<Case<G>>,
    runner: &Runner,
    time: Duration,
) -> Vec<Case<G>> {
    let mut probe = Probe::new();
    cases.sort_by_cached_key(|case| Reverse(probe.measure(case).map(|measures| measures.length())));
    cases.truncate(runner.pace().size_for(time).max(GROUPS));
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

    /// The mean for a deck, less the start-up.
    pub fn seconds(&mut self, cases: &[Case<G>]) -> Result<f64> {
        let pace = self.runner.pace();
        let size = pace.size_for(LEAST_WORK.max(pace.start_up())).min(self.most_in_a_batch);
        let input = cases.repeat((size / cases.len()).max(1));
        let mut work = Duration::ZERO;
        for batch in input.chunks(self.most_in_a_batch) {
            let trial = self.runner.settle(batch, &Layout::CaseToALine)?;
            work += trial.run.time.saturating_sub(pace.least_time());
            if trial.verdict > Verdict::PE {
                self.failed.get_or_insert(trial);
            }
        }
        Ok(work.as_secs_f64() / input.len() as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_costly_item_is_found_wherever_it_lies() {
        let later = Instant::now() + Duration::from_secs(600);
        for costly in [0, 1, 777, 1999] {
            let cost = |&item: &usize| if item == costly { 900.0 } else { 2.0 - item as f64 / 1e3 };
            let mean =
                |group: &[usize]| Ok(group.iter().map(cost).sum::<f64>() / group.len() as f64);
            let found = costliest((0..2000).collect(), later, mean).unwrap().unwrap();
            assert_eq!((found.item, found.seconds), (costly, 900.0));
        }
    }
}
