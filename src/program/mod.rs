//! Somebody else's program: building it, running it, and judging its output.

pub(crate) mod build;
pub(crate) mod compiler;
mod explain;
mod family;
mod java;
mod layout;
pub(crate) mod long_run;
mod moves;
mod output;
mod pace;
mod process;
mod queue;
mod reduce;
pub(crate) mod sanitizer;
mod slowest;
pub(crate) mod stress;
pub(crate) mod trial;
