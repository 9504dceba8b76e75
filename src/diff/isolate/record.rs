//! Plays one case and keeps the states shown, in bounded memory.

use super::{NoOutcome, Role, cut_short, protect};
use crate::model::{Case, Engine, Game};
use crate::text::grouped;

/// An oracle keeps every state of a game, so a longer game is not given to it.
const MAX_STATES: usize = 250_000;

/// Replaces `states` with those that the engine shows.
pub(crate) fn record<G: Game>(
    role: Role,
    engine: &dyn Engine<G>,
    case: &Case<G>,
    states: &mut Vec<G::State>,
) -> Result<G::Outcome, NoOutcome> {
    record_with(role, &[*case], states, |show| engine.play_showing(case, show))
}

/// The same for any way to `play` one game, which is among `cases` if it is a case at all.
pub(crate) fn record_with<G: Game>(
    role: Role,
    cases: &[Case<G>],
    states: &mut Vec<G::State>,
    play: impl FnOnce(&mut dyn FnMut(&G::State)) -> G::Outcome,
) -> Result<G::Outcome, NoOutcome> {
    states.clear();
    protect(role, cases, || {
        play(&mut |state| {
            if states.len() == MAX_STATES {
                cut_short();
            }
            states.push(state.clone());
        })
    })
}

/// The outcome and the states, or in words why there are none.
pub(crate) fn play_out<G: Game>(
    engine: &dyn Engine<G>,
    case: &Case<G>,
) -> Result<(G::Outcome, Vec<G::State>), String> {
    let mut states = Vec::new();
    match record(Role::Helper, engine, case, &mut states) {
        Ok(outcome) => Ok((outcome, states)),
        Err(NoOutcome::Panic { location, message }) => {
            Err(format!("{} panicked at {location}: {message}", engine.name()))
        }
        Err(NoOutcome::TooLong) => Err(format!(
            "the game goes on for more than {} moves, which is the limit for the {} engine",
            grouped(MAX_STATES as u64),
            engine.name()
        )),
    }
}
