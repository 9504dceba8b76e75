//! Inputs, mutators and checks for cargo-fuzz targets.
//!
//! ```no_run
//! # use twindeck::games::{HitOrMiss, hit_or_miss::Fast};
//! # macro_rules! fuzz_target { ($target:expr) => { let _ = $target; } }
//! # macro_rules! fuzz_mutator { ($mutator:expr) => { let _ = $mutator; } }
//! use twindeck::fuzz::{Standard, check, mutate};
//!
//! fuzz_target!(|input: Standard<HitOrMiss>| check(&input, Fast::default()));
//! fuzz_mutator!(|data: &mut [u8], size: usize, max: usize, seed: u32| {
//!     mutate::<HitOrMiss>(data, size, max, seed)
//! });
//! ```
//!
//! Every input reads one byte for each setting and then one for each card, so a small mutation is
//! a small change of deck. Any bytes decode, and always to the same case in every release.
//!
//! The checks install the [handlers](crate::Check#handlers), and end the process with a report if an
//! engine hangs or crashes. In a build by cargo-fuzz they also print lines that start with
//! `twindeck:` and say what has been checked, and save a shrunk finding beside the artifact.

pub(crate) mod crash;
mod games;
mod input;
pub(crate) mod ledger;
mod mutators;
mod own_code;
mod process;
#[cfg(feature = "proptest")]
pub mod strategies;
pub(crate) mod tally;
pub(crate) mod target;
mod users_engine;
#[cfg(unix)]
mod workers;

pub use input::{AnyCase, Batch, Seeded, Standard};
pub use mutators::{mutate, mutate_any, mutate_with_seed, seeds};
pub use own_code::{check_fast_engines, check_parser, check_position, valid_input};
pub use users_engine::{check, compare};
