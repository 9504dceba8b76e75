//! Proves that the kernels' steps follow the rules, for every state of up to 52 cards.
//!
//! The kernels are the product's own files, compiled against the stand-in for `fearless_simd`. Each
//! game has its `rules`, an `invariant` that says when a lane holds some cards, and `theorems`.
//! Read the rules and the theorems first. An invariant need not be trusted: a wrong one only makes a
//! proof fail.
// The kernels' own unit tests need real vectors.
#![cfg(not(test))]

extern crate fearless_simd as symbolic;

mod counterexample;
pub mod hit_or_miss;
pub mod ten_twenty_thirty;

pub use counterexample::spaced;

/// The most cards that a game has.
const MAX_CARDS: usize = 52;
