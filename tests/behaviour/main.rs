//! What users can see, by area. It is one binary, since each would compile the harness again.

mod cli;
mod gallery;
mod library;
#[cfg(unix)]
mod stress;
#[path = "../support/mod.rs"]
mod support;
