//! The seam between games and the harness: the typed traits that a game implements, and the plain
//! forms that they turn into at the door.

mod answer;
mod block;
pub(crate) mod case;
mod finding;
mod game;
mod legal;
pub(crate) mod measure;
mod moves;
mod plain;
pub(crate) mod random;
mod rules;
mod setting;
mod shard;

pub(crate) use answer::Answer;
pub(crate) use block::{Block, Source};
pub use case::{Case, IllegalCase};
pub(crate) use finding::{Call, Finding, InPlay, Operation, Verdict};
pub(crate) use game::JudgeLayout;
pub use game::{Engine, Game, JudgeFormat, State, WatchedLane};
pub use measure::Measures;
pub(crate) use moves::{Moves, TooManyMoves};
pub(crate) use plain::{PlainCase, PlainEngine, PlainGame, WatchedGame, to_plain, typed};
pub(crate) use rules::Rules;
pub use setting::Setting;
pub(crate) use shard::Shard;
