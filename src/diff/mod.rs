//! The check: compares engines with a baseline, describes a difference, and shrinks a case on which
//! they differ. It touches no file.

mod batch;
mod block;
mod detail;
mod engines;
mod failure;
pub(crate) mod isolate;
mod lockstep;
mod neighbours;
mod position;
mod referee;
mod shrink;
pub(crate) mod shrink_game;
mod side_by_side;
mod steps;
mod tries;

pub(crate) use batch::{AnswerKey, BatchCount};
pub(crate) use block::{Among, Batching, Listener};
pub(crate) use detail::{Detail, Label};
pub(crate) use engines::{Engines, Expected, play_out};
pub(crate) use failure::{Failure, Place, Symptom};
pub(crate) use lockstep::{Lockstep, StateCount};
pub(crate) use neighbours::Neighbourhood;
pub(crate) use position::{MidGame, Path, shrink_position};
#[cfg(all(feature = "cli", unix))]
pub(crate) use referee::first_wrong_move;
pub(crate) use shrink::{Shrinking, Shrunk};
pub(crate) use steps::Stepper;
pub(crate) use tries::{Tries, delta_debug};
