//! Screening: holds an engine's lanes to a quick second opinion, and troubles the baseline only with
//! a difference.

use super::isolate::{NoOutcome, Role, protect};
use super::referee::Lane;
use super::{Engines, Failure, batch};
use crate::model::{Case, Game};

/// A failure, and the games that were being played.
pub(crate) struct Caught<G> {
    pub failure: Box<Failure>,
    pub cases: Vec<Case<G>>,
}

/// Plays a batch in the lanes of the checked engine at `index`, and gives the games that they left
/// to the one-game path. Each of the others has been compared with its `second_opinion`.
pub(crate) fn screen_lanes<G: Game>(
    engines: &Engines<G>,
    index: usize,
    cases: &[Case<G>],
    mut second_opinion: impl FnMut(&Case<G>) -> Result<G::Outcome, NoOutcome>,
) -> Result<Vec<Case<G>>, Caught<G>> {
    let role = Role::Checked(index);
    let caught = |failure: Failure| Caught { failure: failure.into(), cases: cases.to_vec() };
    let in_lanes = protect(role, cases, || engines.checked[index].play_in_lanes(cases))
        .map_err(|cause| caught(engines.referee(role).no_outcomes(cause)))?;
    if in_lanes.len() != cases.len() {
        return Err(caught(engines.referee(role).wrong_count(in_lanes.len(), cases.len())));
    }
    let mut fell_back = Vec::new();
    for (at, (case, in_lane)) in cases.iter().zip(in_lanes).enumerate() {
        let Some(in_lane) = in_lane else {
            fell_back.push(*case);
            continue;
        };
        if !second_opinion(case).is_ok_and(|outcome| outcome == in_lane) {
            batch::check_all(engines, &[*case])
                .map_err(|failure| Caught { failure, cases: vec![*case] })?;
            batch::check_lane(engines, cases, at).map_err(|failure| caught(*failure))?;
            return Err(caught(engines.referee(role).unrepeated(Lane { at, of: cases.len() })));
        }
    }
    Ok(fell_back)
}
