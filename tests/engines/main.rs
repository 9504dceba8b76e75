//! The naive engines against the fast ones and the C++ references, and the games' properties.

mod fast;
mod properties;
mod references;
#[path = "../support/mod.rs"]
mod support;
