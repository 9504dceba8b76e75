//! Where cases come from.

pub(crate) mod archive;
pub(crate) mod climb;
pub(crate) mod decks;
pub(crate) mod enumerate;
pub(crate) mod rare;
pub(crate) mod stream;
pub(crate) mod suite;
