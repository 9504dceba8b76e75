//! Compares the states that a program wrote down with the oracle's.

use super::detail::{Detail, Label};
use super::isolate::Role;
use super::lockstep::Lockstep;
use super::referee::Referee;
use crate::model::State;

/// The last agreed move and the first that differs, laid out. `None` if no state can be compared.
/// There must be no more `written` states than `expected` ones.
pub(crate) fn first_wrong_move<S: State>(
    expected: &[S],
    written: &[S],
    name: &str,
) -> Option<Detail> {
    let mut detail = Detail::default();
    let mut lockstep = Lockstep::new(expected);
    written.iter().for_each(|state| lockstep.see(state));
    if let Some(difference) = &lockstep.difference {
        let referee =
            Referee { role: Role::Checked(0), name: name.to_owned(), baseline: "naive".to_owned() };
        let failure = referee.wrong_state(&lockstep, difference);
        detail.field(Label::Moves, failure.summary);
        detail.append(failure.detail);
        return Some(detail);
    }
    let last = lockstep.last_agreed(expected.len(), None);
    if last.is_empty() {
        return None;
    }
    detail.field(Label::Moves, format!("every move that {name} wrote is right"));
    detail.append(last);
    Some(detail)
}
