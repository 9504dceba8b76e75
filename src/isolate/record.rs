//! Plays one case and keeps the states shown, in bounded memory.

use super::guard::{self, HELPER, Mishap};
use crate::model::{Case, Engine, Game};
use crate::text::grouped;

/// An oracle keeps every state of a game, so a longer game is not given to it.
pub(crate) const MAX_STATES: usize = 250_000;

/// Replaces `states` with those that the engine shows.
pub(crate) fn record<G: Game>(
    role: usize,
    engine: &dyn Engine<G>,
    case: &Case<G>,
    states: &mut Vec<G::State>,
) -> Result<G::Outcome, Mishap> {
    states.clear();
    guard::protect(role, &[*case], || {
        engine.play_showing(case, &mut |state| {
            if states.len() == MAX_STATES {
                guard::cut_short();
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
    match record(HELPER, engine, case, &mut states) {
        Ok(outcome) => Ok((outcome, states)),
        Err(Mishap::Panic { location, message }) => {
            Err(format!("{} panicked at {location}: {message}", engine.name()))
        }
        Err(Mishap::TooLong) => Err(format!(
            "the game goes on for more than {} moves, which is the limit for the {} engine",
            grouped(MAX_STATES as u64),
            engine.name()
        )),
    }
}

pub(crate) fn outcome_of<G: Game>(
    engine: &dyn Engine<G>,
    case: &Case<G>,
) -> Result<G::Outcome, String> {
    play_out(engine, case).map(|(outcome, _)| outcome)
}
