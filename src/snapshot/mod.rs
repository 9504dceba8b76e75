//! Text for snapshot tests, which shows a change that comparing two engines cannot: one that was
//! made to both.
//!
//! Every engine that plays rightly gives the same text, whichever of its states it shows.
//!
//! ```no_run
//! use twindeck::games::{TenTwentyThirty, ten_twenty_thirty::Fast};
//! use twindeck::snapshot;
//!
//! let text = snapshot::games(&Fast::default(), &twindeck::hard_suite::<TenTwentyThirty>());
//! insta::assert_snapshot!(text);
//! snapshot::assert_agreed(&text);
//! ```
//!
//! The functions that play install the [panic hook](crate::Check#handlers), and put a panic in the
//! text.

mod agreement;
#[cfg(feature = "cli")]
pub(crate) mod changes;
mod games;
pub(crate) mod lines;
mod moves;
mod play;
#[cfg(feature = "cli")]
pub(crate) mod summary;

pub use agreement::assert_agreed;
pub use games::{games, games_of_each};
pub use moves::moves;
