//! Matches the states that an engine shows with the baseline's, by their moments.

use crate::model::State;

/// The index of the state at `moment`, which is most often `guess`. `states` are in order.
pub(super) fn index_at(states: &[impl State], moment: u64, guess: usize) -> Option<usize> {
    match states.get(guess) {
        Some(state) if state.moment() == moment => Some(guess),
        _ => states.binary_search_by_key(&moment, State::moment).ok(),
    }
}

/// Each `shown` state that has a match, after the index of that `expected` one.
pub(crate) fn matched<'a, S: State>(
    expected: &'a [S],
    shown: &'a [S],
) -> impl Iterator<Item = (usize, &'a S)> {
    let mut next = 0;
    shown.iter().filter_map(move |state| {
        let at = index_at(expected, state.moment(), next)?;
        next = at + 1;
        Some((at, state))
    })
}
