//! The search for rare games: what makes a game rare, and decks that are built to be so. Builders
//! reason about the rules with code of their own, and only propose decks.

pub(super) mod backwards;
pub(super) mod early_cycles;
pub(super) mod late_cycles;
pub(super) mod measures;
mod near_repeats;
mod weak_keys;
