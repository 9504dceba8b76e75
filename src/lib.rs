//! Differential testing for card-game engines.

mod case;
mod game;
pub mod games;
mod simd;

pub use case::{Case, IllegalCase, Setting};
pub use game::{Engine, Game, State};
pub use simd::Simd;
