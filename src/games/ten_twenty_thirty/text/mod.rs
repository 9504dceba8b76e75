//! The game as text: the judge's format, traces, and the lines of reports and snapshots.

pub(super) mod format;
pub(super) mod moves;
mod rows;
mod trace;
