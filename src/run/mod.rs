//! Budgets, threads and shards: the runs that compare engines, and the hunt.

mod blocks;
mod budget;
mod campaign;
mod check;
mod exit_handler;
mod hunt;
mod ledger;
mod log;
#[cfg(feature = "cli")]
mod parser;
mod plan;
mod screen_by_scout;
mod screen_lanes;
mod session;
mod threads;
mod worker;

pub(crate) use budget::{Budget, Clock};
#[cfg(feature = "cli")]
pub(crate) use campaign::all_cores;
pub(crate) use campaign::{Campaign, Statistics};
pub use check::{Check, CheckError, check};
#[cfg(feature = "cli")]
pub(crate) use hunt::Hunt;
pub use hunt::hunt;
#[cfg(feature = "cli")]
pub(crate) use parser::check_parser;
pub(crate) use plan::{Plan, Progress, Screen, Screening};
pub(crate) use threads::play;
