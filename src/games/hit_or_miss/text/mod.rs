//! The game as text: the judge's format, traces, and the lines of reports and snapshots.

pub(super) mod format;
mod rows;
pub(super) mod trace;
