//! Somebody else's program: building it, running it, judging its output and timing it.
//!
//! [`problem::Problem`] is the seam between all that and what the program is meant to solve.

pub(crate) mod any;
pub(crate) mod build;
pub(crate) mod cards;
pub(crate) mod compiler;
mod excerpt;
mod family;
mod fork_server;
mod java;
pub(crate) mod name;
mod output;
mod pace;
mod pipe;
pub(crate) mod problem;
mod process;
mod revision;
pub(crate) mod runner;
mod sanitizer;
pub(crate) mod testing;
pub(crate) mod timing;
