//! Hit or Miss.
#![allow(dead_code, reason = "no theorem runs the code that shows a state")]

#[path = "../../../../src/games/hit_or_miss/fast/later_hand.rs"]
mod later_hand;
#[path = "../../../../src/games/hit_or_miss/fast/next_hit.rs"]
mod next_hit;
#[path = "../../../../src/games/hit_or_miss/fast/row.rs"]
mod row;
#[path = "../../../../src/games/hit_or_miss/fast/tape.rs"]
mod tape;

mod invariant;
pub mod rules;
pub mod theorems;
