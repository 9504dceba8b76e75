//! The search for rare games: what makes a game rare, and decks that are built to be so. Builders
//! reason about the rules with code of their own, and only propose decks.

pub(super) mod backwards;
pub(super) mod beam;
pub(super) mod endgames;
mod hand_measures;
pub(super) mod measures;
mod round_measures;
