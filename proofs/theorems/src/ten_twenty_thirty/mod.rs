//! 10-20-30.

pub mod lanes;
#[path = "../../../../src/games/ten_twenty_thirty/fast/pick_up.rs"]
#[allow(dead_code, reason = "the one-game half is enumerated")]
mod pick_up;
pub mod rules;
