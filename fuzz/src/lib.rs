//! What the targets share.

pub mod mutators;
mod reference;

pub use reference::Reference;
use twindeck::fuzz::check_fast_engines_and;
use twindeck::games::{hit_or_miss, ten_twenty_thirty};

// These are not generic, so the harness is compiled once for each game and not for each target.

/// Every path of the fast engine, and the C++ reference, against the naive engine.
pub fn check_ten_twenty_thirty(cases: &[ten_twenty_thirty::Case]) {
    check_fast_engines_and(&cases, Reference);
}

/// The same, under both give-up rules.
pub fn check_hit_or_miss(cases: &[hit_or_miss::Case]) {
    check_fast_engines_and(&cases, Reference);
}
