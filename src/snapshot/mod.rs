//! Text for snapshot tests, which shows a change that comparing two engines cannot: one that was
//! made to both.
//!
//! Every engine that plays rightly gives the same text, whichever of its states it shows. For a
//! built-in game a snapshot adds little to [`check`](crate::check), but for a game of your own it
//! guards the oracle.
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
//! The functions that play install the [handlers](crate::Check#handlers). An engine's panic goes in
//! the text, and its hang or crash ends the process with a report.

mod agreement;
#[cfg(feature = "cli")]
pub(crate) mod changes;
mod games;
pub(crate) mod lines;
mod moves;
#[cfg(feature = "cli")]
mod pending;
#[cfg(feature = "cli")]
pub(crate) mod summary;

pub use agreement::assert_agreed;
pub use games::{games, games_of_each};
#[cfg(feature = "cli")]
pub(crate) use moves::moves_of;
pub use moves::{moves, side_by_side};
