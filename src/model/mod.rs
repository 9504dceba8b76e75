//! The seam between games and the harness, and the plain values that every layer passes.

mod block;
pub(crate) mod case;
mod case_text;
mod finding;
mod game;
mod legal;
pub(crate) mod measure;
mod position;
pub(crate) mod random;
mod rules;
mod setting;
mod shard;
mod verdict;

pub(crate) use block::{Block, Source};
pub use case::{Case, IllegalCase};
pub(crate) use finding::Finding;
pub(crate) use game::take_measures;
pub use game::{Engine, Game, JudgeFormat, State, WatchedLane};
pub(crate) use legal::standard_settings;
pub use measure::Measures;
pub use position::{FastPath, Position};
pub(crate) use rules::Rules;
pub use setting::Setting;
pub(crate) use shard::Shard;
pub(crate) use verdict::Verdict;
