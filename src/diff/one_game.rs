//! Checks engines against the baseline on one game: state by state, and by outcome.

use super::isolate::{NoOutcome, Role, protect};
use super::lockstep::{Lockstep, StateCount};
use super::referee::is_right;
use super::{Engines, Expected, Failure};
use crate::model::{Case, Game};

/// Plays each engine in lockstep, adding to `count`, and then unwatched, which may be other code.
pub(crate) fn check<G: Game>(
    engines: &Engines<G>,
    Expected { case, outcome, states }: &Expected<G>,
    count: &mut StateCount,
) -> Result<(), Box<Failure>> {
    for (role, engine) in engines.each_checked() {
        let mut lockstep = Lockstep::new(states);
        let actual =
            protect(role, &[*case], || engine.play_showing(case, &mut |state| lockstep.see(state)));
        *count += lockstep.count();
        if !is_right::<G>(outcome, &lockstep, &actual) {
            return Err(engines.referee(role).watched::<G>(outcome, &lockstep, actual).into());
        }
    }
    let reference = engines.reference.as_deref().filter(|reference| reference.plays(case));
    for (role, engine) in engines.each_checked().chain(reference.map(|it| (Role::Reference, it))) {
        judge_outcome(engines, role, outcome, protect(role, &[*case], || engine.play(case)))?;
    }
    Ok(())
}

/// Holds each engine's outcome to one that is `likely` right. Only a difference goes to the
/// baseline, which has the last word.
pub(crate) fn screen<G: Game>(
    engines: &Engines<G>,
    case: &Case<G>,
    likely: &G::Outcome,
) -> Result<(), Box<Failure>> {
    for (role, engine) in engines.each_checked() {
        let actual = protect(role, &[*case], || engine.play(case));
        if actual.as_ref().is_ok_and(|actual| actual == likely) {
            continue;
        }
        if let Some(expected) = engines.expect(case, &mut Vec::new())? {
            check(engines, &expected, &mut StateCount::default())?;
            // An engine that is right the second time was still wrong the first.
            judge_outcome(engines, role, &expected.outcome, actual)?;
        }
    }
    Ok(())
}

fn judge_outcome<G: Game>(
    engines: &Engines<G>,
    role: Role,
    expected: &G::Outcome,
    actual: Result<G::Outcome, NoOutcome>,
) -> Result<(), Box<Failure>> {
    if actual.as_ref().is_ok_and(|actual| actual == expected) {
        return Ok(());
    }
    Err(engines.referee(role).wrong_outcome::<G>(expected, actual).into())
}
