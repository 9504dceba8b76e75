//! Budgets, threads and shards: the runs that compare engines or time them, and the hunt.

mod budget;
mod campaign;
mod check;
mod comparison;
mod farewell;
mod hunt;
mod log;
mod plan;
mod race;
mod screen;
mod watchdog;
mod worker;

pub(crate) use budget::{Budget, Clock};
#[cfg(feature = "cli")]
pub(crate) use campaign::all_cores;
pub(crate) use campaign::{Campaign, Statistics};
pub use check::{Check, CheckError, check};
pub use comparison::Comparison;
#[cfg(feature = "cli")]
pub(crate) use hunt::Hunt;
pub use hunt::hunt;
pub(crate) use plan::{Plan, Progress, Screening};
#[cfg(all(feature = "cli", unix))]
pub(crate) use race::{Race, SHUFFLED_RUNS, Stopwatch, cases_in_a_run, costliest, dealt_out};
pub(crate) use screen::Screen;
