//! What shows a fault, and what a fault comes to.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::PlainCase;

/// What an engine is given at one time. A check, the watchdog and a finding's file all take this.
#[derive(Clone, PartialEq)]
pub(crate) enum InPlay {
    /// One game, or a batch.
    Games(Vec<PlainCase>),
    /// A fuzzer's bytes for the middle of a built-in game.
    Position(Vec<u8>),
    /// A text for the judge's parser, which also seeds some valid inputs for it.
    Text(Vec<u8>),
    /// Operations for a data structure, and how far it has come with them.
    Operations(Arc<[Operation]>, Call),
}

/// The bytes from which `Arbitrary` makes one operation on a data structure.
pub(crate) type Operation = Arc<[u8]>;

/// A call of a data structure's code. Operations are counted from 1.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Call {
    Default,
    Step(usize),
    /// A comparison of the contents, after this many operations.
    Compare(usize),
    Drop,
}

impl InPlay {
    pub fn games(cases: &[PlainCase]) -> Self {
        Self::Games(cases.to_vec())
    }

    /// None, unless it is games.
    pub fn cases(&self) -> &[PlainCase] {
        if let Self::Games(cases) = self { cases } else { &[] }
    }
}

/// The games that a finding's file holds.
#[derive(Clone, Default)]
pub(crate) struct Finding {
    /// Games that the engine must have played first, for a fault that comes from what they leave.
    pub earlier: Vec<PlainCase>,
    /// The smallest failing case; or several, in order, if they fail only together.
    pub cases: Vec<PlainCase>,
    /// What failed before shrinking, if that differs.
    pub original: Vec<PlainCase>,
}

impl Finding {
    /// Cases that have not been shrunk.
    pub fn of(cases: &[PlainCase]) -> Self {
        Self { cases: cases.to_vec(), ..Self::default() }
    }
}

/// A judge's verdicts, least serious first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(clippy::upper_case_acronyms, reason = "these are the judges' own names")]
pub(crate) enum Verdict {
    #[default]
    AC,
    /// Nothing was found, but the run has a gap, so it is no pass either.
    NONE,
    PE,
    WA,
    OLE,
    MLE,
    TLE,
    RE,
    CE,
}
