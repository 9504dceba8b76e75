//! The product's lanes, with three files replaced by contracts: `decks` and `shelves`, whose scalar
//! loops the stand-in cannot follow, and `cascade`, whose loop is proved by itself.
#![allow(dead_code, reason = "what starts and ends a game is scalar code, and is enumerated")]

#[path = "../../../../../src/games/ten_twenty_thirty/fast/lanes/pile.rs"]
mod pile;
#[path = "../../../../../src/games/ten_twenty_thirty/fast/lanes/queue.rs"]
mod queue;
#[path = "../../../../../src/games/ten_twenty_thirty/fast/lanes/cascade.rs"]
mod real_cascade;
mod row {
    // `each_lane` is scalar code, so it needs the built-in type that the stand-in's prelude hides.
    use std::primitive::u32;
    include!(concat!(env!("OUT_DIR"), "/row.rs"));
}
#[path = "../../../../../src/games/ten_twenty_thirty/fast/lanes/step.rs"]
mod step;

mod cascade;
mod contracts;
pub mod invariant;
pub mod theorems;

// The product's files import the contracts by these names.
use self::{contracts as decks, contracts as shelves};
