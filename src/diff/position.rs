//! Compares a game's engines from the middle of a game.

use super::isolate::{NoOutcome, Role, protect, record_with};
use super::lockstep::Lockstep;
use super::referee::{Referee, is_right};
use super::{Failure, StateCount};
use crate::model::{Engine, Game, Position, State};

/// Plays each fast path in lockstep with the naive engine. `None` if the game is too long for that.
pub(crate) fn check_position<G: Game>(
    position: &impl Position<G>,
) -> Result<Option<StateCount>, Box<Failure>> {
    let baseline = G::oracle().name();
    let mut count = StateCount::default();
    let mut states = Vec::new();
    let play = |show: &mut dyn FnMut(&G::State)| position.play_naively(show);
    let expected = match record_with::<G>(Role::Baseline, &[], &mut states, play) {
        Ok(outcome) => outcome,
        Err(NoOutcome::TooLong) => return Ok(None),
        Err(panic) => return Err(Failure::no_outcome(Role::Baseline, &baseline, panic).into()),
    };
    let last_moment = states.last().map(State::moment);
    for (index, path) in position.fast_paths().into_iter().enumerate() {
        let role = Role::Checked(index);
        let mut lockstep = Lockstep::new(&states);
        // A rule may give up before the first move that a path shows, and the path plays on.
        let mut see = |state: &G::State| {
            if Some(state.moment()) <= last_moment {
                lockstep.see(state);
            }
        };
        let actual = protect::<G, _>(role, &[], || (path.play)(&mut see));
        count += lockstep.count();
        // A path that hands the game on answers only for the moves that it made.
        let actual = actual.map(|outcome| outcome.unwrap_or_else(|| expected.clone()));
        if !is_right::<G>(&expected, &lockstep, &actual) {
            let referee = Referee { role, name: path.name, baseline };
            return Err(referee.watched::<G>(&expected, &lockstep, actual).into());
        }
    }
    Ok(Some(count))
}
