//! Budgets, threads and shards: the runs that compare engines, and the hunt.

mod budget;
mod campaign;
mod check;
mod exit_handler;
mod hunt;
mod log;
mod plan;
mod screen;
mod watchdog;
mod worker;

pub(crate) use budget::{Budget, Clock};
#[cfg(feature = "cli")]
pub(crate) use campaign::all_cores;
pub(crate) use campaign::{Campaign, Statistics};
pub use check::{Check, CheckError, check};
#[cfg(feature = "cli")]
pub(crate) use hunt::Hunt;
pub use hunt::hunt;
pub(crate) use plan::{Plan, Progress, Screening};
pub(crate) use screen::Screen;
