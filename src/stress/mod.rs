//! Somebody else's program: building it, running it, judging its output and timing it.
//!
//! [`problem::Problem`] is the seam between all that and what the program is meant to solve.

mod any;
mod batch_size;
mod call;
mod cards;
mod excerpt;
mod exec;
mod finding;
mod output;
mod problem;
mod runner;
mod search;
mod shrinker;
mod test_text;
#[cfg(test)]
mod tests;
mod timed;

pub(crate) use any::{AnyProblem, AnySetUp, Conventions, GivenTests, HelperRole, Helpers};
pub(crate) use call::{Call, OldVersion, Sanitize};
pub(crate) use cards::{CardProblem, GivenDecks};
pub(crate) use exec::{Name, Subject, prepare};
pub(crate) use problem::{Context, Problem};
pub(crate) use runner::Judge;
