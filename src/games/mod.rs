//! The games that come with twindeck, each with a naive and a fast engine.

pub mod hit_or_miss;
pub mod ten_twenty_thirty;
mod watcher;

pub use hit_or_miss::HitOrMiss;
pub use ten_twenty_thirty::TenTwentyThirty;
