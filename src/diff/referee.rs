//! Says how one engine's play of one game differs from the baseline's.

use std::fmt::{self, Display};

use super::isolate::{NoOutcome, Role};
use super::lockstep::{Difference, Lockstep, StateCount};
use super::side_by_side::{Row, rows_alone, rows_paired};
use super::{Failure, Place, Symptom};
use crate::model::{Game, State};
use crate::text::grouped;

pub(super) struct Referee {
    pub role: Role,
    pub name: String,
    pub baseline: String,
}

/// The index of a game in a batch, and the batch's size.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub at: usize,
    pub of: usize,
}

impl Display for Lane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "case {} in a batch of {}", self.at + 1, self.of)
    }
}

/// Whether a watched play needs no referee.
pub(super) fn is_right<G: Game>(
    expected: &G::Outcome,
    lockstep: &Lockstep<G::State>,
    actual: &Result<G::Outcome, NoOutcome>,
) -> bool {
    actual.as_ref().is_ok_and(|actual| actual == expected)
        && lockstep.difference.is_none()
        && !lockstep.is_misnumbered()
}

impl Referee {
    /// The earliest thing that is wrong with a play that is not [right](is_right).
    pub fn watched<G: Game>(
        &self,
        expected: &G::Outcome,
        lockstep: &Lockstep<G::State>,
        actual: Result<G::Outcome, NoOutcome>,
    ) -> Failure {
        if let Some(difference) = &lockstep.difference {
            let mut failure = self.wrong_state(lockstep, difference);
            failure.detail.text(self.endings::<G>(expected, actual));
            return failure;
        }
        if actual.as_ref().is_ok_and(|actual| actual == expected) {
            return self.misnumbered(lockstep);
        }
        let mut detail = lockstep.last_agreed(lockstep.expected.len(), None);
        if actual.is_ok() && !detail.is_empty() {
            detail.text("every move that is shown agrees, and only the answer differs");
        }
        Failure {
            moment: lockstep.expected.last().map_or(0, State::moment),
            detail,
            ..self.wrong_outcome::<G>(expected, actual)
        }
    }

    /// The same for a play in a lane. `left_out` is the index of a state that it should have shown.
    pub fn watched_in_lane<G: Game>(
        &self,
        lane: Lane,
        expected: &G::Outcome,
        lockstep: &Lockstep<G::State>,
        actual: Result<G::Outcome, NoOutcome>,
        left_out: Option<usize>,
    ) -> Failure {
        let mut failure = self.watched::<G>(expected, lockstep, actual.clone());
        if let (Symptom::WrongOutcome { .. }, Ok(actual)) = (&failure.symptom, &actual) {
            failure.summary = self.in_lane(lane, expected, actual).summary;
        } else {
            failure.summary += &format!(", for {lane}");
        }
        if let Some(missing) = left_out {
            let state = &lockstep.expected[missing];
            failure.moment = state.moment();
            failure.detail = lockstep.last_agreed(missing, None);
            let heading = format!("the batch never shows {}", state.title());
            failure.detail.table(heading, rows_alone(lockstep.expected, missing));
        }
        if !matches!(failure.symptom, Symptom::Panic { .. } | Symptom::Endless) {
            failure.symptom = Symptom::WrongInBatch;
        }
        Failure { place: Place::Lane(lane.at), ..failure }
    }

    /// A wrong outcome in a lane.
    pub fn in_lane(&self, lane: Lane, expected: &dyn Display, actual: &dyn Display) -> Failure {
        let Self { role, name, baseline } = self;
        let summary =
            format!("{name} says \"{actual}\" for {lane}, where {baseline} says \"{expected}\"");
        Failure {
            place: Place::Lane(lane.at),
            ..Failure::new(Symptom::WrongInBatch, *role, summary)
        }
    }

    /// For a difference in a lane that does not show when the baseline is asked.
    pub fn unrepeated(&self, lane: Lane) -> Failure {
        let summary = format!("{} went wrong once on {lane}", self.name);
        let failure = Failure::new(Symptom::WrongInBatch, self.role, summary);
        Failure { place: Place::Lane(lane.at), ..failure }
    }

    pub fn wrong_count(&self, outcomes: usize, cases: usize) -> Failure {
        let summary = format!("{} gives {outcomes} outcomes for a batch of {cases}", self.name);
        Failure { place: Place::Batch, ..Failure::new(Symptom::WrongInBatch, self.role, summary) }
    }

    pub fn no_outcomes(&self, cause: NoOutcome) -> Failure {
        Failure { place: Place::Batch, ..Failure::no_outcome(self.role, &self.name, cause) }
    }

    pub fn wrong_outcome<G: Game>(
        &self,
        expected: &G::Outcome,
        actual: Result<G::Outcome, NoOutcome>,
    ) -> Failure {
        let Self { role, name, baseline } = self;
        let actual = match actual {
            Ok(actual) => actual,
            Err(cause) => return Failure::no_outcome(*role, name, cause),
        };
        let summary = format!("{name} says \"{actual}\" where {baseline} says \"{expected}\"");
        let symptom = Symptom::WrongOutcome {
            actual: G::outcome_kind(&actual),
            expected: G::outcome_kind(expected),
        };
        Failure::new(symptom, *role, summary)
    }

    pub fn wrong_state<S: State>(
        &self,
        lockstep: &Lockstep<S>,
        Difference { at, shown }: &Difference<S>,
    ) -> Failure {
        let Self { role, name, baseline } = self;
        let title = shown.title();
        let summary = format!("{name} first differs from {baseline} at {title}");
        let mut rows = rows_paired(lockstep.expected, *at, shown);
        let row = match rows.iter().find(|row| row.differs()) {
            Some(row) => row.label.replace(char::is_numeric, ""),
            None => String::new(),
        };
        rows.insert(0, Row { label: String::new(), cells: vec![baseline.clone(), name.clone()] });
        let mut detail = lockstep.last_agreed(*at, Some(shown.player()));
        detail.table(format!("after {title}"), rows);
        Failure {
            moment: shown.moment(),
            detail,
            ..Failure::new(Symptom::WrongState { row }, *role, summary)
        }
    }

    /// A line on how the two games ended, after they parted.
    fn endings<G: Game>(
        &self,
        expected: &G::Outcome,
        actual: Result<G::Outcome, NoOutcome>,
    ) -> String {
        let Self { role, name, baseline } = self;
        let right = format!("{baseline} ends with \"{expected}\"");
        match actual {
            Ok(actual) if actual == *expected => {
                format!("both end with \"{expected}\": the difference cancels out")
            }
            Ok(actual) => format!("{right}, {name} with \"{actual}\""),
            Err(cause) => format!("{right}; {}", Failure::no_outcome(*role, name, cause).summary),
        }
    }

    fn misnumbered<S: State>(&self, lockstep: &Lockstep<S>) -> Failure {
        let Self { role, name, baseline } = self;
        let StateCount { compared, unmatched } = lockstep.count();
        let summary = format!(
            "{name} numbers its moves differently: {} of its {} states have no match in {baseline}",
            grouped(unmatched),
            grouped(compared + unmatched)
        );
        let title = |state: Option<&S>| state.map(State::title).unwrap_or_default();
        let detail = format!(
            "the first with no match is at {}; {baseline} goes from {} to {}\n\
             states are compared only where `State::moment` is the same for both\n",
            title(lockstep.first_unmatched.as_ref()),
            title(lockstep.expected.first()),
            title(lockstep.expected.last())
        );
        Failure { detail: detail.into(), ..Failure::new(Symptom::UnmatchedStates, *role, summary) }
    }
}
