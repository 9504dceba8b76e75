//! A finding's game, move by move, for a reader to step through.

use super::isolate::{Role, record};
use super::side_by_side::{Row, rows_alone, rows_paired};
use super::{Detail, Engines, Lockstep, Place};
use crate::model::{InPlay, Moves, PlainCase, WatchedGame};

/// Keeps a page under a megabyte or so.
const MAX_STEPS: usize = 1000;
/// Enough to see what the first wrong move leads to.
const STEPS_PAST_THE_DIFFERENCE: usize = 10;

#[derive(Clone, Debug, Default)]
pub(crate) struct Stepper {
    /// The names of the engines whose states are shown.
    pub columns: Vec<String>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub title: String,
    pub rows: Vec<Row>,
}

impl Stepper {
    /// A table for each move, under the engines' names.
    pub fn to_detail(&self) -> Detail {
        let names = Row { label: String::new(), cells: self.columns.clone() };
        let mut detail = Detail::default();
        for Step { title, rows } in &self.steps {
            detail.table(format!("after {title}"), [std::slice::from_ref(&names), rows].concat());
        }
        detail
    }

    /// The end of one engine's game.
    pub fn alone(name: String, moves: &Moves) -> Self {
        let last = moves.len().saturating_sub(MAX_STEPS)..moves.len();
        let steps = last.map(|at| Step { title: moves.title(at), rows: rows_alone(moves, at) });
        Self { columns: vec![name], steps: steps.collect() }
    }

    /// The baseline's game beside another engine's, up to a little past their first difference.
    pub fn beside(engines: &Engines, role: Role, cases: &[PlainCase], place: Place) -> Self {
        let case = match (cases, place) {
            (_, Place::Lane(at)) => &cases[at..=at],
            ([_], _) => cases,
            _ => return Self::default(),
        };
        let expected = engines.moves_shown(Role::Baseline, case, Place::Alone);
        let shown = engines.moves_shown(role, cases, place);
        let Lockstep { mut pairs, agrees, .. } = Lockstep::new(&expected, &shown);
        if pairs.is_empty() {
            return Self::alone(engines.baseline.name(), &expected);
        }
        if let Some(nth) = agrees.iter().position(|agrees| !agrees) {
            pairs.truncate(nth + STEPS_PAST_THE_DIFFERENCE);
        }
        let mut steps = Vec::new();
        for &(at, own) in &pairs[pairs.len().saturating_sub(MAX_STEPS)..] {
            steps.push(Step {
                title: shown.title(own),
                rows: rows_paired(&expected, at, &shown, own),
            });
        }
        Self { columns: vec![engines.baseline.name(), engines.get(role).name()], steps }
    }
}

impl Engines<'_> {
    /// As many states of one game as the engine shows before it ends or fails, by moment.
    pub fn moves_shown(&self, role: Role, cases: &[PlainCase], place: Place) -> Moves {
        let (engine, mut moves) = (self.get(role), Moves::default());
        let _ = record(role, InPlay::games(cases), &mut moves, |moves| match place {
            Place::Lane(at) => drop(engine.play_batch(cases, Some(WatchedGame { at, moves }))),
            _ => drop(engine.play_showing(&cases[0], moves)),
        });
        moves.sort();
        moves
    }
}
