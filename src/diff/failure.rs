//! One way in which an engine went wrong.

use std::backtrace::Backtrace;
use std::mem::discriminant;
use std::sync::Arc;

use super::detail::Detail;
use super::isolate::{NoOutcome, Role};
use crate::model::{InPlay, Verdict};

#[derive(Clone)]
pub(crate) struct Failure {
    pub symptom: Symptom,
    /// The engine at fault.
    pub engine: Role,
    pub in_play: InPlay,
    pub place: Place,
    /// How late in the game it shows, as a [`State::moment`](crate::State::moment).
    pub moment: u64,
    /// The outcome that the engine gave, if it gave one.
    pub answer: Option<String>,
    pub summary: String,
    pub detail: Detail,
    pub backtrace: Option<Arc<Backtrace>>,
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
    /// The parser reads a text wrongly.
    Misread,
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
    pub fn new(symptom: Symptom, engine: Role, in_play: InPlay, summary: String) -> Self {
        let place = if in_play.cases().len() > 1 { Place::Batch } else { Place::Alone };
        let (moment, answer, detail, backtrace) = Default::default();
        Self { symptom, engine, in_play, place, moment, answer, summary, detail, backtrace }
    }

    pub fn no_outcome(engine: Role, name: &str, in_play: InPlay, cause: NoOutcome) -> Self {
        let summary = format!("{name} {cause}");
        let (symptom, panic) = match cause {
            NoOutcome::Panic(panic) => {
                (Symptom::Panic { location: panic.location.clone() }, Some(panic))
            }
            NoOutcome::TooLong => (Symptom::Endless, None),
            NoOutcome::Hang(_) | NoOutcome::Blocked => (Symptom::Hang, None),
            NoOutcome::Crash(_, panic) => (Symptom::Crash, panic),
        };
        let backtrace = panic.map(|panic| panic.backtrace);
        Self { backtrace, ..Self::new(symptom, engine, in_play, summary) }
    }

    /// Whether it takes its thread with it, and so cannot be tried again and again.
    pub fn is_fatal(&self) -> bool {
        matches!(self.symptom, Symptom::Hang | Symptom::Crash)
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
