//! The seam between games and the harness, and the plain values that every layer passes.

mod block;
pub(crate) mod case;
mod finding;
mod game;
pub(crate) mod measure;
mod position;
pub(crate) mod random;
mod rules;
mod shard;
mod verdict;

pub(crate) use block::{Block, Source};
pub use case::{Case, IllegalCase, Setting};
pub(crate) use finding::Finding;
pub use game::{Engine, Game, JudgeFormat, State};
pub use measure::Measures;
pub use position::{FastPath, Position};
pub(crate) use rules::Rules;
pub(crate) use shard::Shard;
pub(crate) use verdict::Verdict;
