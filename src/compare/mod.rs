//! Compares engines with a baseline, and shrinks a case on which they differ. It starts no thread
//! and touches no file.

mod engines;
mod failure;
mod lockstep;
mod shrink;
mod side_by_side;
mod steps;

pub(crate) use engines::{Engines, Expected};
pub(crate) use failure::{Failure, Symptom};
pub(crate) use lockstep::StateCount;
#[cfg(all(feature = "cli", unix))]
pub(crate) use shrink::fewest;
pub(crate) use shrink::shrink;
pub(crate) use steps::Stepper;
