//! What a run, or one finding, comes to.

use serde::{Deserialize, Serialize};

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
