//! A card game as a problem. One input holds many decks, so they are run in batches.

mod answers;
mod batch;
mod explain;
mod given;
mod layout;
mod long_run;
mod moves;
mod problem;
mod shrink;
mod supply;

pub(crate) use given::GivenDecks;
pub(crate) use problem::CardProblem;
