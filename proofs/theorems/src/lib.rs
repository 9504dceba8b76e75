//! Proves that single steps of the kernels follow the rules. docs/proofs.md says for which states.
//!
//! The kernels are the product's own files, compiled against the stand-in for `fearless_simd`. Each
//! game has its `rules`, an `invariant` that says when a lane holds some cards, and `theorems`.
//! Read the rules and the theorems first. An invariant need not be trusted: a wrong one only makes a
//! proof fail.
// The kernels' own unit tests need real vectors.
#![cfg(not(test))]

extern crate fearless_simd as symbolic;

// These hide the standard macros from the kernels, so that the stand-in can tell an assertion about
// every lane from a branch on them.
macro_rules! debug_assert {
    ($condition:expr $(, $($message:tt)*)?) => {
        symbolic::across_lanes::assertion(|| $condition)
    };
}
macro_rules! debug_assert_eq {
    ($left:expr, $right:expr $(, $($message:tt)*)?) => {
        debug_assert!($left == $right)
    };
}

mod counterexample;
pub mod hit_or_miss;
pub mod ten_twenty_thirty;

pub use counterexample::spaced;

/// The most cards that a game has.
const MAX_CARDS: usize = 52;
