//! Where cases come from: the hard suite, searches, enumeration and a fuzzer's bytes.

pub(crate) mod archive;
pub(crate) mod bytes;
pub(crate) mod climb;
#[cfg(feature = "cli")]
pub(crate) mod enumerate;
pub(crate) mod mutate;
pub(crate) mod rare;
pub(crate) mod select;
pub(crate) mod stream;
pub(crate) mod suite;
pub(crate) mod task;
