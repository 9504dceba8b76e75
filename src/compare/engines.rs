//! Plays engines against a baseline: state by state, by outcome, and in batches.

use rustc_hash::FxHashMap;

use super::lockstep::{Difference, Lockstep, StateCount};
use super::side_by_side::{Row, rows_paired, table};
use super::{Failure, Symptom};
use crate::isolate::{NoOutcome, Role, protect, record};
use crate::model::{Case, Engine, Game, State};
use crate::text::grouped;

pub(crate) struct Engines<G> {
    /// The engine that is taken as right: the oracle, unless the user chose another.
    pub baseline: Box<dyn Engine<G>>,
    pub checked: Vec<Box<dyn Engine<G>>>,
}

/// How the baseline played one case.
pub(crate) struct Expected<'a, G: Game> {
    pub case: Case<G>,
    pub outcome: G::Outcome,
    /// In the order of their moments.
    pub states: &'a [G::State],
}

impl<G: Game> Engines<G> {
    pub fn pair(baseline: impl Engine<G>, engine: impl Engine<G>) -> Self {
        Self { baseline: Box::new(baseline), checked: vec![Box::new(engine)] }
    }

    pub(super) fn get(&self, role: Role) -> Option<&dyn Engine<G>> {
        match role {
            Role::Baseline => Some(&*self.baseline),
            Role::Checked(index) => Some(&*self.checked[index]),
            Role::Helper => None,
        }
    }

    fn each_checked(&self) -> impl Iterator<Item = (Role, &dyn Engine<G>)> {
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
            Err(panic) => return Err(self.no_outcome(Role::Baseline, panic)),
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
        let case = &expected.case;
        for (role, engine) in self.each_checked() {
            let mut lockstep = Lockstep::new(expected.states);
            let watched = protect(role, &[*case], || {
                engine.play_showing(case, &mut |state| lockstep.see(state))
            });
            *count += lockstep.count();
            self.judge_lockstep(role, expected, &lockstep, watched)?;

            let unwatched = protect(role, &[*case], || engine.play(case));
            self.judge_outcome(role, &expected.outcome, unwatched)?;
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

    /// Checks the batch entry point on cases whose outcomes are known.
    pub fn check_batch(
        &self,
        cases: &[Case<G>],
        expected: &[G::Outcome],
    ) -> Result<(), Box<Failure>> {
        for (role, engine) in self.each_checked() {
            let actual = protect(role, cases, || engine.play_batch(cases));
            let actual = actual.map_err(|cause| self.no_outcome(role, cause))?;
            let (name, size) = (engine.name(), cases.len());
            let summary = if actual.len() != size {
                format!("{name} gives {} outcomes for a batch of {size}", actual.len())
            } else if let Some(at) = (0..size).find(|&at| actual[at] != expected[at]) {
                format!(
                    "{name} says \"{}\" for case {} in a batch of {size}, where {} says \"{}\"",
                    actual[at],
                    at + 1,
                    self.baseline.name(),
                    expected[at]
                )
            } else {
                continue;
            };
            return Err(Failure::new(Symptom::WrongInBatch, role, summary).into());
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

    fn judge_lockstep(
        &self,
        role: Role,
        expected: &Expected<G>,
        lockstep: &Lockstep<G::State>,
        actual: Result<G::Outcome, NoOutcome>,
    ) -> Result<(), Box<Failure>> {
        if let Some(difference) = &lockstep.difference {
            let mut failure = self.wrong_state(role, expected, lockstep, difference);
            failure.detail += &self.endings(role, &expected.outcome, actual);
            return Err(failure.into());
        }
        if let Err(mut failure) = self.judge_outcome(role, &expected.outcome, actual) {
            failure.moment = expected.states.last().map_or(0, State::moment);
            failure.detail = lockstep.last_agreed(expected.states.len(), None);
            return Err(failure);
        }
        if lockstep.is_misnumbered() {
            return Err(self.misnumbered(role, expected, lockstep).into());
        }
        Ok(())
    }

    fn judge_outcome(
        &self,
        role: Role,
        expected: &G::Outcome,
        actual: Result<G::Outcome, NoOutcome>,
    ) -> Result<(), Box<Failure>> {
        let actual = actual.map_err(|cause| self.no_outcome(role, cause))?;
        if actual == *expected {
            return Ok(());
        }
        let (name, baseline) = (self.name(role), self.baseline.name());
        let summary = format!("{name} says \"{actual}\" where {baseline} says \"{expected}\"");
        let symptom = Symptom::WrongOutcome {
            actual: G::outcome_kind(&actual),
            expected: G::outcome_kind(expected),
        };
        Err(Failure::new(symptom, role, summary).into())
    }

    fn wrong_state(
        &self,
        role: Role,
        expected: &Expected<G>,
        lockstep: &Lockstep<G::State>,
        Difference { at, shown }: &Difference<G::State>,
    ) -> Failure {
        let (name, baseline, title) = (self.name(role), self.baseline.name(), shown.title());
        let summary = format!("{name} first differs from {baseline} at {title}");
        let mut rows = rows_paired(&expected.states[*at], shown);
        let row = match rows.iter().find(|row| row.differs()) {
            Some(row) => row.label.replace(char::is_numeric, ""),
            None => String::new(),
        };
        rows.insert(0, Row { label: String::new(), cells: vec![baseline, name] });
        let agreed = lockstep.last_agreed(*at, Some(shown.player()));
        Failure {
            moment: shown.moment(),
            detail: format!("{agreed}after {title}:\n{}", table(&rows)),
            ..Failure::new(Symptom::WrongState { row }, role, summary)
        }
    }

    /// A line on how the two games ended, after they parted.
    fn endings(
        &self,
        role: Role,
        expected: &G::Outcome,
        actual: Result<G::Outcome, NoOutcome>,
    ) -> String {
        let right = format!("{} ends with \"{expected}\"", self.baseline.name());
        match actual {
            Ok(actual) if actual == *expected => {
                format!("both end with \"{expected}\": the difference cancels out\n")
            }
            Ok(actual) => format!("{right}, {} with \"{actual}\"\n", self.name(role)),
            Err(cause) => format!("{right}; {}\n", self.no_outcome(role, cause).summary),
        }
    }

    fn misnumbered(
        &self,
        role: Role,
        expected: &Expected<G>,
        lockstep: &Lockstep<G::State>,
    ) -> Failure {
        let (name, baseline) = (self.name(role), self.baseline.name());
        let StateCount { compared, unmatched } = lockstep.count();
        let summary = format!(
            "{name} numbers its moves differently: {} of its {} states have no match in {baseline}",
            grouped(unmatched),
            grouped(compared + unmatched)
        );
        let title = |state: Option<&G::State>| state.map(State::title).unwrap_or_default();
        let detail = format!(
            "the first with no match is at {}; {baseline} goes from {} to {}\n\
             states are compared only where `State::moment` is the same for both\n",
            title(lockstep.first_unmatched.as_ref()),
            title(expected.states.first()),
            title(expected.states.last())
        );
        Failure { detail, ..Failure::new(Symptom::UnmatchedStates, role, summary) }
    }

    fn no_outcome(&self, role: Role, cause: NoOutcome) -> Box<Failure> {
        Failure::no_outcome(role, &self.name(role), cause).into()
    }
}
