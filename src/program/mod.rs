//! Somebody else's program: building it, running it, and judging its output.

pub(crate) mod build;
mod explain;
mod family;
mod output;
mod pace;
mod process;
mod queue;
mod reduce;
pub(crate) mod stress;
pub(crate) mod trial;
