//! Checks an engine's batch code: by the outcomes of all its games, and one game move by move.

use super::engines::Expected;
use super::isolate::{NoOutcome, Role, protect, record};
use super::lockstep::{Lockstep, find};
use super::referee::is_right;
use super::side_by_side::rows_alone;
use super::{Engines, Failure, Place, StateCount, Symptom};
use crate::generate::company::Company;
use crate::model::{Case, Engine, Game, State};

/// Enough to fill the byte lanes of the widest vector.
const MAX_COPIES: usize = 64;

impl<G: Game> Engines<G> {
    /// Checks the batch entry point on cases whose outcomes are known.
    pub fn check_batch(
        &self,
        cases: &[Case<G>],
        expected: &[G::Outcome],
    ) -> Result<(), Box<Failure>> {
        for (role, engine) in self.each_checked() {
            let actual = self.play_batch(role, engine, cases)?;
            if let Some(at) = (0..cases.len()).find(|&at| actual[at] != expected[at]) {
                self.check_lane_of(cases, at)?;
                return Err(self
                    .wrong_in_batch(role, cases, at, &expected[at], &actual[at])
                    .into());
            }
        }
        Ok(())
    }

    /// Checks one game among the others that a fuzzer's input stands for.
    pub fn check_in_company(
        &self,
        expected: &Expected<G>,
        company: &Company<G>,
        count: &mut StateCount,
    ) -> Result<(), Box<Failure>> {
        self.check_lane(expected, &company.cases, company.at, count)?;
        if company.is_large {
            self.check_unwatched(expected, &company.cases, company.at)?;
        }
        Ok(())
    }

    /// Checks the game at index `at` of a batch, both watched and not.
    pub fn check_lane_of(&self, cases: &[Case<G>], at: usize) -> Result<(), Box<Failure>> {
        let mut states = Vec::new();
        let Some(expected) = self.expect(&cases[at], &mut states)? else { return Ok(()) };
        self.check_lane(&expected, cases, at, &mut StateCount::default())?;
        self.check_unwatched(&expected, cases, at)
    }

    /// An engine's outcomes, which are as many as the cases.
    pub(super) fn play_batch(
        &self,
        role: Role,
        engine: &dyn Engine<G>,
        cases: &[Case<G>],
    ) -> Result<Vec<G::Outcome>, Box<Failure>> {
        let mut failure = match protect(role, cases, || engine.play_batch(cases)) {
            Ok(outcomes) if outcomes.len() == cases.len() => return Ok(outcomes),
            Ok(outcomes) => self.wrong_count(role, outcomes.len(), cases.len()),
            Err(cause) => Failure::no_outcome(role, &engine.name(), cause),
        };
        failure.place = Place::Batch;
        Err(failure.into())
    }

    fn check_unwatched(
        &self,
        Expected { outcome, .. }: &Expected<G>,
        cases: &[Case<G>],
        at: usize,
    ) -> Result<(), Box<Failure>> {
        for (role, engine) in self.each_checked() {
            let actual = &self.play_batch(role, engine, cases)?[at];
            if actual != outcome {
                return Err(self.wrong_in_batch(role, cases, at, outcome, actual).into());
            }
        }
        Ok(())
    }

    fn check_lane(
        &self,
        expected: &Expected<G>,
        cases: &[Case<G>],
        at: usize,
        count: &mut StateCount,
    ) -> Result<(), Box<Failure>> {
        for (role, engine) in self.each_checked() {
            let mut lockstep = Lockstep::new(expected.states);
            let outcomes = protect(role, cases, || {
                engine.play_batch_showing(cases, at, &mut |state| lockstep.see(state))
            });
            *count += lockstep.count();
            if let Ok(outcomes) = &outcomes
                && outcomes.len() != cases.len()
            {
                return Err(self.wrong_count(role, outcomes.len(), cases.len()).into());
            }
            let actual = outcomes.map(|mut outcomes| outcomes.swap_remove(at));
            if is_right::<G>(&expected.outcome, &lockstep, &actual) {
                continue;
            }
            // Any game can bring the whole batch down, and the watched one may be blameless.
            if matches!(actual, Err(NoOutcome::Panic { .. })) && lockstep.difference.is_none() {
                let panics = |&at: &usize| self.panics_among_copies(role, engine, cases, at);
                if !panics(&at)
                    && let Some(other) = (0..cases.len()).find(panics)
                {
                    self.check_lane_of(cases, other)?;
                }
            }
            return Err(self.wrong_lane(role, expected, cases, at, &lockstep, actual).into());
        }
        Ok(())
    }

    fn panics_among_copies(
        &self,
        role: Role,
        engine: &dyn Engine<G>,
        cases: &[Case<G>],
        at: usize,
    ) -> bool {
        let copies = vec![cases[at]; cases.len().min(MAX_COPIES)];
        self.play_batch(role, engine, &copies).is_err_and(|failure| failure.is_panic())
    }

    fn wrong_lane(
        &self,
        role: Role,
        expected: &Expected<G>,
        cases: &[Case<G>],
        at: usize,
        lockstep: &Lockstep<G::State>,
        actual: Result<G::Outcome, NoOutcome>,
    ) -> Failure {
        let mut failure =
            self.referee(role).watched::<G>(&expected.outcome, lockstep, actual.clone());
        if let (Symptom::WrongOutcome { .. }, Ok(actual)) = (&failure.symptom, &actual) {
            failure.summary =
                self.wrong_in_batch(role, cases, at, &expected.outcome, actual).summary;
        } else {
            failure.summary += &format!(", for case {} in a batch of {}", at + 1, cases.len());
        }
        if lockstep.difference.is_none()
            && let Some(missing) = self.first_move_left_out(role, expected, lockstep)
        {
            let state = &expected.states[missing];
            failure.moment = state.moment();
            failure.detail = lockstep.last_agreed(missing, None);
            let heading = format!("the batch never shows {}", state.title());
            failure.detail.table(heading, rows_alone(expected.states, missing));
        }
        if !matches!(failure.symptom, Symptom::Panic { .. } | Symptom::Endless) {
            failure.symptom = Symptom::WrongInBatch;
        }
        Failure { place: Place::Lane(at), ..failure }
    }

    /// The index of the first state that the engine shows of the game alone, and did not in a batch
    /// that shows any.
    fn first_move_left_out(
        &self,
        role: Role,
        expected: &Expected<G>,
        lockstep: &Lockstep<G::State>,
    ) -> Option<usize> {
        let mut alone = Vec::new();
        let _ = record(role, self.get(role)?, &expected.case, &mut alone);
        let places = alone.iter().filter_map(|state| find(expected.states, state.moment(), 0));
        places.filter(|&at| lockstep.count().compared > 0 && !lockstep.agreed[at]).min()
    }

    fn wrong_in_batch(
        &self,
        role: Role,
        cases: &[Case<G>],
        at: usize,
        expected: &G::Outcome,
        actual: &G::Outcome,
    ) -> Failure {
        let summary = format!(
            "{} says \"{actual}\" for case {} in a batch of {}, where {} says \"{expected}\"",
            self.name(role),
            at + 1,
            cases.len(),
            self.baseline.name()
        );
        Failure { place: Place::Lane(at), ..Failure::new(Symptom::WrongInBatch, role, summary) }
    }

    fn wrong_count(&self, role: Role, outcomes: usize, cases: usize) -> Failure {
        let summary =
            format!("{} gives {outcomes} outcomes for a batch of {cases}", self.name(role));
        Failure { place: Place::Batch, ..Failure::new(Symptom::WrongInBatch, role, summary) }
    }
}
