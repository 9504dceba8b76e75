//! Plays engines against a baseline, one game at a time: state by state, and by outcome.

use rustc_hash::FxHashMap;

use super::isolate::{NoOutcome, Role, protect, record};
use super::lockstep::{Lockstep, StateCount};
use super::referee::{Referee, is_right};
use super::{Failure, Place, Symptom};
use crate::model::{Case, Engine, Game, State};

pub(crate) struct Engines<G> {
    /// The engine that is taken as right: the oracle, unless the user chose another.
    pub baseline: Box<dyn Engine<G>>,
    pub checked: Vec<Box<dyn Engine<G>>>,
    /// A program that gives only outcomes, and that may decline a case which the others play.
    pub reference: Option<Box<dyn Engine<G>>>,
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
        let outcome = match record(Role::Baseline, &*self.baseline, case, buffer) {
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

    /// Checks each engine on one case, both showing its states and not. Adds to `count`.
    pub fn check(
        &self,
        expected: &Expected<G>,
        count: &mut StateCount,
    ) -> Result<(), Box<Failure>> {
        self.check_watched(expected, count)?;
        let Expected { case, outcome, .. } = expected;
        for (role, engine) in self.each_checked() {
            self.judge_outcome(role, outcome, protect(role, &[*case], || engine.play(case)))?;
        }
        Ok(())
    }

    /// The first half of [`Engines::check`]: lockstep, and the reference's outcome.
    pub fn check_watched(
        &self,
        expected: &Expected<G>,
        count: &mut StateCount,
    ) -> Result<(), Box<Failure>> {
        let Expected { case, outcome, states } = expected;
        for (role, engine) in self.each_checked() {
            let mut lockstep = Lockstep::new(states);
            let actual = protect(role, &[*case], || {
                engine.play_showing(case, &mut |state| lockstep.see(state))
            });
            *count += lockstep.count();
            if !is_right::<G>(outcome, &lockstep, &actual) {
                return Err(self.referee(role).watched::<G>(outcome, &lockstep, actual).into());
            }
        }
        if let Some(reference) = self.reference.as_ref().filter(|reference| reference.plays(case)) {
            let actual = protect(Role::Reference, &[*case], || reference.play(case));
            self.judge_outcome(Role::Reference, outcome, actual)?;
        }
        Ok(())
    }

    /// Checks each engine's outcome against one that is `likely` right. Only a difference goes to
    /// the baseline, which has the last word.
    pub fn screen(&self, case: &Case<G>, likely: &G::Outcome) -> Result<(), Box<Failure>> {
        for (role, engine) in self.each_checked() {
            let actual = protect(role, &[*case], || engine.play(case));
            if actual.as_ref().is_ok_and(|actual| actual == likely) {
                continue;
            }
            if let Some(expected) = self.expect(case, &mut Vec::new())? {
                self.check(&expected, &mut StateCount::default())?;
                // An engine that is right the second time was still wrong the first.
                self.judge_outcome(role, &expected.outcome, actual)?;
            }
        }
        Ok(())
    }

    /// Checks each case alone, then all as a batch.
    pub fn check_all(&self, cases: &[Case<G>]) -> Result<(), Box<Failure>> {
        // A batch often repeats a few decks, and the baseline is slow.
        let mut known = FxHashMap::default();
        let mut buffer = Vec::new();
        let mut batch = Vec::new();
        let mut outcomes = Vec::new();
        for case in cases {
            if !known.contains_key(case) {
                let expected = self.expect(case, &mut buffer)?;
                if let Some(expected) = &expected {
                    self.check(expected, &mut StateCount::default())?;
                }
                known.insert(*case, expected.map(|expected| expected.outcome));
            }
            if let Some(outcome) = &known[case] {
                batch.push(*case);
                outcomes.push(outcome.clone());
            }
        }
        self.check_batch(&batch, &outcomes)
    }

    /// For two paths that differed on the game at index `at` of a batch, and agree when asked again.
    pub fn unrepeated_difference(&self, at: usize) -> Failure {
        let summary = format!("the lanes and the one-game path differed on case {}", at + 1);
        let last = Role::Checked(self.checked.len() - 1);
        Failure { place: Place::Lane(at), ..Failure::new(Symptom::WrongInBatch, last, summary) }
    }

    fn judge_outcome(
        &self,
        role: Role,
        expected: &G::Outcome,
        actual: Result<G::Outcome, NoOutcome>,
    ) -> Result<(), Box<Failure>> {
        if actual.as_ref().is_ok_and(|actual| actual == expected) {
            return Ok(());
        }
        Err(self.referee(role).wrong_outcome::<G>(expected, actual).into())
    }

    pub(super) fn referee(&self, role: Role) -> Referee {
        Referee { role, name: self.name(role), baseline: self.baseline.name() }
    }
}
