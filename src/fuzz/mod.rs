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
//! The checks install the [panic hook](crate::Check#handlers). In a build by cargo-fuzz they also
//! print lines that start with `twindeck:` and say what has been checked; end the process with a
//! report if an engine hangs or overflows its stack; and save a shrunk finding beside the artifact.

mod choices;
mod crash;
mod hang;
mod input;
mod mutators;
mod own_engines;
mod parser;
mod position;
mod process;
#[cfg(feature = "proptest")]
pub mod strategies;
mod tally;
mod target;
mod users_engine;

pub use input::{AnyCase, Batch, Seeded, Standard};
pub use mutators::{mutate, mutate_any, mutate_with_seed, seeds};
pub use own_engines::check_fast_engines;
pub use parser::{check_parser, valid_input};
pub use position::check_position;
pub use users_engine::{check, compare};
#[cfg(feature = "cli")]
pub(crate) use {parser::replay_parser, position::position_finding};
