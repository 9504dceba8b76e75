//! Where cases come from: shuffles, the hard suite, searches, enumeration and a fuzzer's bytes.

pub(crate) mod archive;
pub(crate) mod bytes;
pub(crate) mod climb;
pub(crate) mod company;
pub(crate) mod decks;
#[cfg(feature = "cli")]
pub(crate) mod enumerate;
pub(crate) mod mutate;
pub(crate) mod rare;
pub(crate) mod select;
pub(crate) mod simpler;
pub(crate) mod stream;
pub(crate) mod suite;
pub(crate) mod task;
