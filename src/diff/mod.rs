//! Differential testing: compares engines with a baseline, and shrinks a case on which they differ.
//! It touches no file.

pub(crate) mod batch;
mod detail;
mod engines;
mod failure;
pub(crate) mod isolate;
mod locate;
mod lockstep;
mod moments;
pub(crate) mod one_game;
mod position;
mod referee;
mod screen;
mod shrink;
mod shrink_batch;
mod shrink_game;
mod side_by_side;
pub(crate) mod simpler;
mod steps;
mod tries;
mod watchdog;
#[cfg(all(feature = "cli", unix))]
mod written;

pub(crate) use detail::{Detail, Label};
pub(crate) use engines::{Engines, Expected};
pub(crate) use failure::{Failure, Place, Symptom};
pub(crate) use lockstep::StateCount;
pub(crate) use moments::matched;
pub(crate) use position::check_position;
pub(crate) use screen::{Caught, LaneScreen};
pub(crate) use shrink::shrink;
pub(crate) use steps::Stepper;
pub(crate) use tries::{Tries, delta_debug};
pub(crate) use watchdog::Watchdog;
#[cfg(all(feature = "cli", unix))]
pub(crate) use written::first_wrong_move;
