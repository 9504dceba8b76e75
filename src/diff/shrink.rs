//! Makes a failing case smaller while it keeps failing in the same way.

use super::batch;
use super::shrink_batch::shrink_batch;
use super::shrink_game::{Shrinker, cards_in};
use super::{Engines, Failure, Place, Tries, delta_debug};
use crate::model::{Case, Finding, Game};

/// A try counts for the cards and the moves of its games, so this is some 3,000 tries of a shuffle.
const TRIES: u64 = 300_000;

/// The smallest finding that fails as `cases` did, and its failure. `None` if `cases` pass when
/// they are played again.
pub(crate) fn shrink<G: Game>(
    engines: &Engines<G>,
    failure: &Failure,
    cases: &[Case<G>],
) -> Option<(Failure, Finding<G>)> {
    let mut failure = match failure.place {
        Place::Lane(at) => *batch::check_lane(engines, cases, at).err()?,
        Place::Batch => {
            *engines.play_batch(failure.engine, engines.get(failure.engine)?, cases).err()?
        }
        Place::Alone => *batch::check_all(engines, cases).err()?,
    };
    let tries = &Tries::new(TRIES);
    let mut cases = cases.to_vec();
    if failure.place != Place::Alone && cases.len() > 1 {
        let finding;
        (failure, finding) = shrink_batch(engines, &cases, failure, tries);
        if finding.cases.len() > 1 {
            return Some((failure, finding));
        }
        // The batch was needed only to bring the game along.
        cases = if finding.original.is_empty() { finding.cases } else { finding.original };
        failure = batch::check_all(engines, &cases).err().map_or(failure, |alone| *alone);
    }
    let symptom = failure.symptom.clone();
    let fails = |cases: &[Case<G>]| {
        tries.spend(cards_in(cases));
        let failure = *tries.spend_on(|| batch::check_all(engines, cases)).err()?;
        (failure.symptom == symptom).then_some(failure)
    };
    let cases = delta_debug(cases, tries, |fewer| {
        let Some(same) = fails(fewer) else { return false };
        failure = same;
        true
    });
    let [original] = cases[..] else { return Some((failure, Finding::of(&cases))) };
    let (failure, case) = Shrinker::new(&|case| fails(&[*case]), original, failure, tries).shrink();
    let original = if case == original { Vec::new() } else { cases };
    Some((failure, Finding { cases: vec![case], original }))
}
