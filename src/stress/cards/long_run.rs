//! One run of so many different decks that a 32-bit key of the deck collides.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::answers::Answers;
use super::batch::Batch;
use crate::model::random::shuffles_of;
use crate::model::{PlainCase, Rules, Verdict};
use crate::stress::runner::{Runner, Trial};

/// Seven pairs of these are expected to share a key, so all are apart once in 1,400 runs.
pub(super) const MAX_DECKS: usize = 250_000;
pub(super) const MAX_WORK: Duration = Duration::from_secs(3);
/// A program whose usual batch is smaller is too slow for a run that is long enough.
pub(super) const MIN_DEFAULT_BATCH: usize = 200;
/// The program's speed is taken on this many, since they are shorter games than the rare ones.
const DECKS_FOR_THE_PACE: usize = 2000;

/// As many shuffles as fit in `work`, up to `max_decks`.
pub(super) fn run(
    answers: &Arc<Answers>,
    runner: &Runner,
    seed: u64,
    rules: Rules,
    max_decks: usize,
    work: Duration,
) -> Result<Trial<Batch>> {
    let batch = |count| {
        let cases = shuffles_of(answers.game, seed).map(|case| rules.first(smallest(case)));
        Batch::of_cases(answers, &Vec::from_iter(cases.take(max_decks.min(count))))
    };
    let first = batch(DECKS_FOR_THE_PACE).settle(runner)?;
    let fitting =
        DECKS_FOR_THE_PACE as f64 * work.div_duration_f64(first.attempt.run.judged_time());
    if first.attempt.verdict > Verdict::PE || fitting as usize <= DECKS_FOR_THE_PACE {
        return Ok(first);
    }
    let whole = batch(fitting as usize);
    let time = runner.sizer().patience(whole.decks.len());
    // The usual batches look for one slow case, so only a hang has this one run again in pieces.
    let trial = whole.run(runner, time)?;
    if trial.attempt.verdict == Verdict::TLE { trial.test.settle(runner) } else { Ok(trial) }
}

/// The quickest standard game on the same deck.
fn smallest(mut case: PlainCase) -> PlainCase {
    for (index, setting) in case.game.settings.iter().enumerate() {
        case = case.with_setting(index, *setting.standard.start());
    }
    case
}
