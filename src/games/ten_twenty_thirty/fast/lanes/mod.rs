//! Many games at once, one to each byte lane.
//!
//! One game by itself spends most of its time on mispredicted pick-ups. Here each step deals a card
//! in every lane, and vector code decides every pick-up. Only the carrying of cards to and from
//! places that differ by lane is left to scalar loops, which have no branch inside.
//!
//! - Every step takes one card off every deck, so the `Decks` are a tape with a row for each step.
//! - Each lane's piles wait in a `Queue`, which hands out one `Pile` of each lane at a time.
//! - A pile holds only the cards that a deal must test. All its cards are also put on the
//!   `Shelves`, where a pick-up finds its new ends.

mod cascade;
mod decks;
mod one_lane;
mod pile;
mod queue;
mod row;
mod shelves;
mod step;

pub(super) use row::{LANES, each_lane};
pub(super) use step::{End, Lanes};
