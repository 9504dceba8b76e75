//! The harness around the check: budgets, threads, and what becomes of a failure.

mod budget;
mod cargo_build;
mod check;
mod from_a_test;
mod harness;
mod hunt;
mod last_words;
mod plan;
mod rerun;
mod settle;
#[cfg(test)]
mod tests;
mod threads;
mod worker;

pub(crate) use budget::{Budget, Clock};
pub(crate) use cargo_build::CargoBuild;
pub(crate) use check::PlainCheck;
pub use check::{Check, check};
pub use from_a_test::CheckError;
pub(crate) use from_a_test::{Replay, assert_passed, run_in_turn};
pub(crate) use harness::{Harness, OwnCode, Statistics, all_cores};
#[cfg(feature = "cli")]
pub(crate) use hunt::Hunt;
pub use hunt::hunt;
pub(crate) use last_words::{OpenCheck, end_the_process};
pub(crate) use plan::{Plan, Progress};
pub(crate) use rerun::Rerun;
pub(crate) use threads::play;
