//! The engines of one comparison, and how the baseline plays a case.

use std::cell::Cell;

use super::Failure;
use super::isolate::{NoOutcome, Role, protect, record};
use super::referee::Referee;
use crate::model::{Case, Engine, Game, State};

pub(crate) struct Engines<G> {
    /// The engine that is taken as right: the oracle, unless the user chose another.
    pub baseline: Box<dyn Engine<G>>,
    pub checked: Vec<Box<dyn Engine<G>>>,
    /// A program that gives only outcomes, and that may decline a case which the others play.
    pub reference: Option<Box<dyn Engine<G>>>,
}

thread_local! {
    /// The moves that baselines have played on this thread, which is a clock that load cannot change.
    pub(super) static BASELINE_MOVES: Cell<u64> = const { Cell::new(0) };
}

/// How the baseline played one case.
pub(crate) struct Expected<'a, G: Game> {
    pub case: Case<G>,
    pub outcome: G::Outcome,
    /// In the order of their moments.
    pub states: &'a [G::State],
}

impl<G: Game> Engines<G> {
    /// With none to check yet.
    pub fn against(baseline: impl Engine<G>) -> Self {
        Self { baseline: Box::new(baseline), checked: Vec::new(), reference: None }
    }

    pub fn pair(baseline: impl Engine<G>, engine: impl Engine<G>) -> Self {
        Self { checked: vec![Box::new(engine)], ..Self::against(baseline) }
    }

    pub(super) fn get(&self, role: Role) -> Option<&dyn Engine<G>> {
        match role {
            Role::Baseline => Some(&*self.baseline),
            Role::Checked(index) => Some(&*self.checked[index]),
            Role::Reference => self.reference.as_deref(),
            Role::Helper => None,
        }
    }

    pub fn each_checked(&self) -> impl Iterator<Item = (Role, &dyn Engine<G>)> {
        self.checked.iter().enumerate().map(|(index, engine)| (Role::Checked(index), &**engine))
    }

    pub fn name(&self, role: Role) -> String {
        self.get(role).map_or("the search's engine".to_owned(), |engine| engine.name())
    }

    pub fn describe(&self) -> String {
        let checked: Vec<_> = self.checked.iter().map(|engine| engine.name()).collect();
        format!("{} against {}", checked.join(", "), self.baseline.name())
    }

    pub fn all_play(&self, case: &Case<G>) -> bool {
        self.baseline.plays(case) && self.checked.iter().all(|engine| engine.plays(case))
    }

    /// Plays the baseline, keeping its states in `buffer`. `None` when the case cannot be compared:
    /// an engine declines it, or it is too long for the baseline.
    pub fn expect<'a>(
        &self,
        case: &Case<G>,
        buffer: &'a mut Vec<G::State>,
    ) -> Result<Option<Expected<'a, G>>, Box<Failure>> {
        if !self.all_play(case) {
            return Ok(None);
        }
        let played = record(Role::Baseline, &*self.baseline, case, buffer);
        BASELINE_MOVES.set(BASELINE_MOVES.get() + buffer.len() as u64);
        let outcome = match played {
            Ok(outcome) => outcome,
            Err(NoOutcome::TooLong) => return Ok(None),
            Err(panic) => {
                return Err(
                    Failure::no_outcome(Role::Baseline, &self.baseline.name(), panic).into()
                );
            }
        };
        if !buffer.is_sorted_by_key(State::moment) {
            buffer.sort_by_key(State::moment);
        }
        Ok(Some(Expected { case: *case, outcome, states: buffer }))
    }

    /// An engine's outcomes for a batch, which are as many as the cases.
    pub(super) fn play_batch(
        &self,
        role: Role,
        engine: &dyn Engine<G>,
        cases: &[Case<G>],
    ) -> Result<Vec<G::Outcome>, Box<Failure>> {
        match protect(role, cases, || engine.play_batch(cases)) {
            Ok(outcomes) if outcomes.len() == cases.len() => Ok(outcomes),
            Ok(outcomes) => Err(self.referee(role).wrong_count(outcomes.len(), cases.len()).into()),
            Err(cause) => Err(self.referee(role).no_outcomes(cause).into()),
        }
    }

    pub(super) fn referee(&self, role: Role) -> Referee {
        Referee { role, name: self.name(role), baseline: self.baseline.name() }
    }
}
