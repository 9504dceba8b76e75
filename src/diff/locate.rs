//! Narrows down where a batch that has failed goes wrong.

use super::isolate::{Role, record};
use super::lockstep::Lockstep;
use super::moments::matched;
use super::{Engines, Expected};
use crate::model::{Case, Game};

/// Enough to fill the byte lanes of the widest vector.
const MAX_COPIES: usize = 64;

/// The index of a game that panics among copies of itself, if the one at `watched` does not.
pub(super) fn other_panicking_game<G: Game>(
    engines: &Engines<G>,
    role: Role,
    cases: &[Case<G>],
    watched: usize,
) -> Option<usize> {
    let engine = engines.get(role)?;
    let panics = |&case: &Case<G>| {
        let copies = vec![case; cases.len().min(MAX_COPIES)];
        engines.play_batch(role, engine, &copies).is_err_and(|failure| failure.is_panic())
    };
    if panics(&cases[watched]) { None } else { cases.iter().position(panics) }
}

/// The index of the first state that the engine shows of the game alone, and did not in a lane
/// whose other states were right.
pub(super) fn first_move_left_out<G: Game>(
    engines: &Engines<G>,
    role: Role,
    expected: &Expected<G>,
    lockstep: &Lockstep<G::State>,
) -> Option<usize> {
    if lockstep.count().compared == 0 || lockstep.difference.is_some() {
        return None;
    }
    let mut alone = Vec::new();
    let _ = record(role, engines.get(role)?, &expected.case, &mut alone);
    matched(expected.states, &alone).map(|(at, _)| at).filter(|&at| !lockstep.agreed[at]).min()
}
