//! Checks an optimized data structure against a plain one, by sequences of operations.
//!
//! Put the two in a [`Pair`], and call [`check`] from a test. A difference is shrunk to a short
//! sequence, which is saved and shown with its first wrong operation.
//!
//! ```no_run
//! use std::collections::BTreeMap;
//! use twindeck::ops::{self, Pair};
//! # type MyMap = BTreeMap<u16, u8>;
//!
//! #[derive(Debug, arbitrary::Arbitrary)]
//! enum Op {
//!     Insert(u16, u8),
//!     Remove(u16),
//! }
//!
//! #[derive(Default)]
//! struct Maps {
//!     mine: MyMap,
//!     plain: BTreeMap<u16, u8>,
//! }
//!
//! impl Pair for Maps {
//!     type Op = Op;
//!
//!     fn step(&mut self, op: &Op) {
//!         let Self { mine, plain } = self;
//!         match *op {
//!             Op::Insert(key, value) => assert_eq!(mine.insert(key, value), plain.insert(key, value)),
//!             Op::Remove(key) => assert_eq!(mine.remove(&key), plain.remove(&key)),
//!         }
//!     }
//!
//!     fn compare(&self) {
//!         assert!(self.mine.iter().eq(&self.plain));
//!     }
//! }
//!
//! ops::check::<Maps>();
//! ```
//!
//! The same pair serves a cargo-fuzz target, through [`fuzz`] and [`mutate`].

mod arguments;
mod draw;
mod edit;
mod finding_text;
mod fuzz_input;
mod fuzzing;
mod kinds;
mod listing;
mod pair;
mod play;
mod search;
mod settle;
mod shrink;
mod trial;

pub use fuzzing::{fuzz, mutate};
pub use pair::Pair;
pub use search::{Search, check};
