//! One way in which an engine went wrong.

use std::mem::discriminant;

use super::detail::Detail;
use super::isolate::{NoOutcome, Role};
use crate::model::Verdict;

#[derive(Clone)]
pub(crate) struct Failure {
    pub symptom: Symptom,
    /// The engine at fault.
    pub engine: Role,
    pub place: Place,
    /// How late in the game it shows, as a [`State::moment`](crate::State::moment).
    pub moment: u64,
    pub summary: String,
    pub detail: Detail,
}

/// Where the engine goes wrong.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Place {
    /// In a game played by itself.
    Alone,
    /// In the game at this index of a batch.
    Lane(usize),
    /// Somewhere in a batch.
    Batch,
}

impl Place {
    pub fn lane(self) -> Option<usize> {
        if let Self::Lane(at) = self { Some(at) } else { None }
    }
}

/// What is seen of a fault. Shrinking keeps it exactly.
#[derive(Clone, PartialEq)]
pub(crate) enum Symptom {
    /// A state differs, first in this row. The label has no number, so any pile will do.
    WrongState {
        row: String,
    },
    /// The states are shown at moments that the baseline does not have.
    UnmatchedStates,
    /// The outcome differs; these are the two kinds.
    WrongOutcome {
        actual: &'static str,
        expected: &'static str,
    },
    /// The engine is right on each case alone, and wrong in a batch.
    WrongInBatch,
    Panic {
        location: String,
    },
    /// It shows states without end.
    Endless,
    Hang,
    /// It tries to end the process.
    Crash,
}

impl Failure {
    pub fn new(symptom: Symptom, engine: Role, summary: String) -> Self {
        Self { symptom, engine, place: Place::Alone, moment: 0, summary, detail: Detail::default() }
    }

    pub fn no_outcome(engine: Role, name: &str, cause: NoOutcome) -> Self {
        match cause {
            NoOutcome::Panic { location, message } => {
                let summary = format!("{name} panics at {location}: {message}");
                Self::new(Symptom::Panic { location }, engine, summary)
            }
            NoOutcome::TooLong => {
                Self::new(Symptom::Endless, engine, format!("{name} plays on without end"))
            }
        }
    }

    pub fn verdict(&self) -> Verdict {
        match self.symptom {
            Symptom::Panic { .. } | Symptom::Crash => Verdict::RE,
            Symptom::Endless | Symptom::Hang => Verdict::TLE,
            _ => Verdict::WA,
        }
    }

    pub(super) fn is_panic(&self) -> bool {
        matches!(self.symptom, Symptom::Panic { .. })
    }

    /// Whether the two are taken for one fault, and reported once.
    pub fn is_like(&self, other: &Self) -> bool {
        match self.symptom {
            Symptom::Panic { .. } => self.symptom == other.symptom,
            _ => discriminant(&self.symptom) == discriminant(&other.symptom),
        }
    }
}
