//! One game as lines that say what happened.

use super::play::Play;
use crate::diff::isolate::install_panic_hook;
use crate::model::{Case, Engine, Game, State};
use crate::text::within_width;

/// A line of moves fits a diff on one screen.
const LINE_WIDTH: usize = 100;

/// One game as lines of at most 100 characters that say what happened, and then its answer. The
/// first line that differs from the oracle's is the engine's first wrong move.
pub fn moves<G: Game>(engine: &impl Engine<G>, case: &Case<G>) -> String {
    install_panic_hook();
    let own = Play::of(engine, case);
    let mut lines = move_lines(case, &Play::of_oracle(case), &own);
    lines.push(within_width(own.answer, LINE_WIDTH));
    lines.join("\n") + "\n"
}

/// The oracle's moves, up to the first that the engine shows otherwise, and then the engine's.
pub(super) fn move_lines<G: Game>(case: &Case<G>, oracle: &Play<G>, own: &Play<G>) -> Vec<String> {
    let expected = &oracle.states;
    let mut by_move = G::describe_moves(case, expected);
    if let Some(at) = own.first_difference(oracle) {
        let later = own.states.iter().filter(|state| state.moment() >= expected[at].moment());
        let states: Vec<_> = expected[..at].iter().chain(later).cloned().collect();
        let right_move = by_move.swap_remove(at);
        by_move = G::describe_moves(case, &states);
        if by_move[at] == right_move {
            by_move[at].push(wrong_row(&expected[at], &states[at]));
        }
    }
    by_move.into_iter().flatten().map(|line| within_width(line, LINE_WIDTH)).collect()
}

/// For a state that is wrong in a way that its move's lines do not tell.
fn wrong_row<S: State>(expected: &S, shown: &S) -> String {
    let right = expected.rows();
    let (label, cards) =
        shown.rows().into_iter().find(|row| !right.contains(row)).unwrap_or_default();
    format!("{}: {label} is wrongly {cards}", shown.title())
}

/// The first line in which two lists differ, from each.
pub(super) fn first_differing_lines(one: &[String], other: &[String]) -> Option<[String; 2]> {
    let line =
        |lines: &[String], at: usize| lines.get(at).cloned().unwrap_or("(nothing more)".to_owned());
    let at = (0..one.len().max(other.len())).find(|&at| one.get(at) != other.get(at))?;
    Some([line(one, at), line(other, at)])
}
