//! A finding's game, move by move, for a reader to step through.

use super::isolate::{Role, record, record_with};
use super::moments::matched;
use super::side_by_side::{Row, rows_alone, rows_paired};
use super::{Engines, Failure};
use crate::model::{Case, Game, State};

/// Keeps a page under a megabyte or so.
const MAX_STEPS: usize = 1000;
/// Enough to see what the first wrong move leads to.
const STEPS_PAST_THE_DIFFERENCE: usize = 10;

#[derive(Clone, Debug, Default)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only commands show it"))]
pub(crate) struct Stepper {
    /// The names of the engines whose states are shown.
    pub columns: Vec<String>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only commands show it"))]
pub(crate) struct Step {
    pub title: String,
    pub rows: Vec<Row>,
}

impl Stepper {
    /// A table for each move, under the engines' names.
    #[cfg(feature = "cli")]
    pub fn to_detail(&self) -> super::Detail {
        let names = Row { label: String::new(), cells: self.columns.clone() };
        let mut detail = super::Detail::default();
        for Step { title, rows } in &self.steps {
            detail.table(format!("after {title}"), [std::slice::from_ref(&names), rows].concat());
        }
        detail
    }

    /// The end of one engine's game.
    pub fn alone(name: String, states: &[impl State]) -> Self {
        let last = states.len().saturating_sub(MAX_STEPS)..states.len();
        let steps = last.map(|at| Step { title: states[at].title(), rows: rows_alone(states, at) });
        Self { columns: vec![name], steps: steps.collect() }
    }

    /// The baseline's game beside that of the engine at fault, up to the failure.
    pub fn of_failure<G: Game>(engines: &Engines<G>, failure: &Failure, cases: &[Case<G>]) -> Self {
        match (cases, failure.place.lane()) {
            (_, Some(at)) => Self::beside(engines, failure.engine, &cases[at], Some((cases, at))),
            ([case], None) => Self::beside(engines, failure.engine, case, None),
            _ => Self::default(),
        }
    }

    /// The same for any engine. `lane` is a batch to play the case in, and its index there.
    pub fn beside<G: Game>(
        engines: &Engines<G>,
        role: Role,
        case: &Case<G>,
        lane: Option<(&[Case<G>], usize)>,
    ) -> Self {
        let expected = states_shown(engines, Role::Baseline, case, None);
        let shown = states_shown(engines, role, case, lane);
        let mut pairs: Vec<_> = matched(&expected, &shown).collect();
        if pairs.is_empty() {
            return Self::alone(engines.name(Role::Baseline), &expected);
        }
        if let Some(at) = pairs.iter().position(|&(at, shown)| expected[at] != *shown) {
            pairs.truncate(at + STEPS_PAST_THE_DIFFERENCE);
        }
        let mut steps = Vec::new();
        for &(at, shown) in &pairs[pairs.len().saturating_sub(MAX_STEPS)..] {
            steps.push(Step { title: shown.title(), rows: rows_paired(&expected, at, shown) });
        }
        Self { columns: vec![engines.name(Role::Baseline), engines.name(role)], steps }
    }
}

/// As many as the engine shows before it ends or fails, by moment.
fn states_shown<G: Game>(
    engines: &Engines<G>,
    role: Role,
    case: &Case<G>,
    lane: Option<(&[Case<G>], usize)>,
) -> Vec<G::State> {
    let mut states = Vec::new();
    let Some(engine) = engines.get(role) else { return states };
    let _ = match lane {
        None => record(role, engine, case, &mut states),
        Some((cases, at)) => record_with(role, cases, &mut states, |show| {
            engine.play_batch_showing(cases, at, show).swap_remove(at)
        }),
    };
    states.sort_by_key(State::moment);
    states
}
