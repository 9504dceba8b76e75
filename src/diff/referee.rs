//! Decides whether a play of one game differs from the baseline's, and says how.

use super::isolate::{NoOutcome, Role};
use super::side_by_side::{Row, rows_alone, rows_paired};
use super::{Detail, Failure, Lockstep, Place, StateCount, Symptom};
use crate::model::{Answer, InPlay};
use crate::text::grouped;

/// Who played what, for the words of a failure.
pub(super) struct Referee {
    pub role: Role,
    pub name: String,
    pub baseline: String,
    pub in_play: InPlay,
}

impl Lockstep<'_> {
    /// The states compared, or the earliest thing that is wrong with the play.
    pub(super) fn judge(
        &self,
        expected: &Answer,
        actual: Result<Answer, NoOutcome>,
        referee: &dyn Fn() -> Referee,
    ) -> Result<StateCount, Box<Failure>> {
        if let Some(difference) = self.difference() {
            let referee = referee();
            let mut failure = referee.wrong_state(self, difference);
            failure.answer = actual.as_ref().ok().map(Answer::to_string);
            failure.detail.text(referee.endings(expected, actual));
            return Err(failure.into());
        } else if actual.as_ref().is_ok_and(|actual| actual == expected) {
            if self.is_misnumbered() {
                return Err(referee().misnumbered(self).into());
            }
            return Ok(self.count());
        }
        let mut detail = self.last_agreed(self.expected.len(), None);
        if actual.is_ok() && !detail.is_empty() {
            detail.text("every move that is shown agrees, and only the answer differs");
        }
        let moment = self.expected.moments().last().copied().unwrap_or(0);
        Err(Failure { moment, detail, ..referee().wrong_outcome(expected, actual) }.into())
    }

    /// The last state before index `end` that both showed alike, laid out; or nothing.
    pub(super) fn last_agreed(&self, end: usize, player: Option<usize>) -> Detail {
        let is_of_the_player = |at| player.is_none_or(|player| self.expected.player(at) == player);
        let mut detail = Detail::default();
        if let Some(at) = self.agreed().filter(|&at| at < end && is_of_the_player(at)).max() {
            let heading = format!("last agreed, after {}", self.expected.title(at));
            detail.table(heading, rows_alone(self.expected, at));
        }
        detail
    }
}

impl Referee {
    pub fn failure(&self, symptom: Symptom, summary: String) -> Failure {
        Failure::new(symptom, self.role, self.in_play.clone(), summary)
    }

    pub fn no_outcome(&self, cause: NoOutcome) -> Failure {
        Failure::no_outcome(self.role, &self.name, self.in_play.clone(), cause)
    }

    pub fn wrong_outcome(&self, expected: &Answer, actual: Result<Answer, NoOutcome>) -> Failure {
        let Self { name, baseline, .. } = self;
        let actual = match actual {
            Ok(actual) => actual,
            Err(cause) => return self.no_outcome(cause),
        };
        let summary = format!("{name} says \"{actual}\" where {baseline} says \"{expected}\"");
        let symptom = Symptom::WrongOutcome { actual: actual.kind(), expected: expected.kind() };
        Failure { answer: Some(actual.to_string()), ..self.failure(symptom, summary) }
    }

    /// Makes a failure of one game into that of the game at index `at` of the batch.
    pub fn in_lane(&self, at: usize, expected: &Answer, mut failure: Failure) -> Failure {
        let Self { name, baseline, .. } = self;
        let lane = format!("case {} in a batch of {}", at + 1, self.in_play.cases().len());
        failure.summary = match (&failure.symptom, &failure.answer) {
            (Symptom::WrongOutcome { .. }, Some(actual)) => {
                format!("{name} says \"{actual}\" for {lane}, where {baseline} says \"{expected}\"")
            }
            _ => format!("{}, for {lane}", failure.summary),
        };
        if !matches!(failure.symptom, Symptom::Panic { .. } | Symptom::Endless) {
            failure.symptom = Symptom::WrongInBatch;
        }
        Failure { place: Place::Lane(at), ..failure }
    }

    pub fn wrong_count(&self, outcomes: usize) -> Failure {
        let cases = self.in_play.cases().len();
        let summary = format!("{} gives {outcomes} outcomes for a batch of {cases}", self.name);
        Failure { place: Place::Batch, ..self.failure(Symptom::WrongInBatch, summary) }
    }

    fn wrong_state(&self, lockstep: &Lockstep, (at, own): (usize, usize)) -> Failure {
        let Self { name, baseline, .. } = self;
        let Lockstep { expected, shown, .. } = lockstep;
        let title = shown.title(own);
        let mut rows = rows_paired(expected, at, shown, own);
        let wrong_row = rows.iter().find(|row| row.differs()).map(|row| row.label.clone());
        rows.insert(0, Row { label: String::new(), cells: vec![baseline.clone(), name.clone()] });
        let mut detail = lockstep.last_agreed(at, Some(shown.player(own)));
        detail.table(format!("after {title}"), rows);
        if wrong_row.is_none() {
            detail.text(
                "the rows are alike, so the states differ in a field that `State::rows` leaves out",
            );
        }
        let row = wrong_row.unwrap_or_default().replace(char::is_numeric, "");
        let summary = format!("{name} first differs from {baseline} at {title}");
        let failure = self.failure(Symptom::WrongState { row }, summary);
        Failure { moment: shown.moments()[own], detail, ..failure }
    }

    /// A line on how the two games ended, after they parted.
    fn endings(&self, expected: &Answer, actual: Result<Answer, NoOutcome>) -> String {
        let Self { name, baseline, .. } = self;
        let right = format!("{baseline} ends with \"{expected}\"");
        match actual {
            Ok(actual) if actual == *expected => {
                format!("both end with \"{expected}\": the difference cancels out")
            }
            Ok(actual) => format!("{right}, {name} with \"{actual}\""),
            Err(cause) => format!("{right}; {name} {cause}"),
        }
    }

    fn misnumbered(&self, lockstep: &Lockstep) -> Failure {
        let Self { name, baseline, .. } = self;
        let Lockstep { expected, shown, first_unmatched, .. } = lockstep;
        let StateCount { compared, unmatched } = lockstep.count();
        let summary = format!(
            "{name} numbers its moves differently: {} of its {} states have no match in {baseline}",
            grouped(unmatched),
            grouped(compared + unmatched)
        );
        let detail = format!(
            "the first with no match is at {}; {baseline} goes from {} to {}\n\
             states are compared only where `State::moment` is the same for both\n",
            shown.title(first_unmatched.unwrap_or(0)),
            expected.title(0),
            expected.title(expected.len() - 1)
        );
        Failure { detail: detail.into(), ..self.failure(Symptom::UnmatchedStates, summary) }
    }
}

/// For the states that a program wrote down: the last agreed move and the first that differs, laid
/// out. `None` if no state can be compared.
#[cfg(all(feature = "cli", unix))]
pub(crate) fn first_wrong_move(lockstep: &Lockstep, name: &str) -> Option<Detail> {
    let (summary, moves) = match lockstep.difference() {
        Some(difference) => {
            let (name, baseline) = (name.to_owned(), "naive".to_owned());
            let referee =
                Referee { role: Role::Checked(0), name, baseline, in_play: InPlay::games(&[]) };
            let Failure { summary, detail, .. } = referee.wrong_state(lockstep, difference);
            (summary, detail)
        }
        None if lockstep.pairs.is_empty() => return None,
        None => {
            let last = lockstep.last_agreed(lockstep.expected.len(), None);
            (format!("every move that {name} wrote is right"), last)
        }
    };
    let mut detail = Detail::default();
    detail.field(super::Label::Moves, summary);
    detail.append(moves);
    Some(detail)
}
