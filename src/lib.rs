//! Differential testing for card-game engines: is the fast version still right, and if not, where
//! exactly?
//!
//! Check an engine for one of the [`games`] in one call. It is played against the game's oracle on
//! a suite of rare games and on fresh ones, and a difference is shrunk to a small case.
//!
//! ```no_run
//! use twindeck::games::ten_twenty_thirty::{Case, Outcome};
//! # fn my_solution(_: &[u8], _: usize) -> Outcome { Outcome::Loss(52) }
//!
//! twindeck::check(|case: &Case| -> Outcome { my_solution(case.cards(), case.piles()) });
//! ```
//!
//! - [`Engine`] is what you implement to show states as well, which finds the first wrong move.
//! - [`Check`] compares any two engines, with your own seed and budget.
//! - [`Comparison`] also tells whether a new engine is really faster than an old one.
//! - [`bench`](fn@bench) does that for the working tree against its last commit.
//! - [`fuzz`] does the same from a cargo-fuzz target.
//! - [`Game`] is what you implement to add a game, and [`hunt`] finds its rare cases.
//! - [`ops`] checks any data structure against a plain one, by sequences of operations.
//! - [`snapshot`] gives text that shows a change made to every engine at once.
//! - [`shuffles`], [`hard_suite`] and [`judge`] give cases to a test of your own.

// docs/architecture.md gives the order in which these may use each other.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod diff;
pub mod fuzz;
pub mod games;
mod generate;
#[cfg(feature = "bench")]
mod git;
pub mod judge;
mod model;
pub mod ops;
mod report;
mod run;
mod simd;
pub mod snapshot;
mod store;
#[cfg(all(feature = "cli", unix))]
mod stress;
mod text;
mod timing;

pub use generate::suite::hard_suite;
pub use model::random::shuffles;
pub use model::{Case, Engine, Game, IllegalCase, Measures, Setting, State};
pub use report::{Change, Report, Timing};
pub use run::{Check, CheckError, check, hunt};
pub use simd::Simd;
pub use timing::Comparison;
#[cfg(feature = "bench")]
pub use timing::bench;
