//! Reaches rare games, for any game, guided by its measures.

pub(crate) mod archive;
pub(crate) mod climb;
pub(crate) mod decks;
pub(crate) mod hunt;
pub(crate) mod rare;
pub(crate) mod suite;
