//! The seam between games and the harness, and the plain values that every layer passes.

pub(crate) mod case;
pub(crate) mod game;
pub(crate) mod measure;
pub(crate) mod shard;

pub use case::{Case, IllegalCase, Setting};
pub use game::{Engine, Game, State};
pub use measure::Measures;
pub(crate) use shard::Shard;
