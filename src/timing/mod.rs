//! Times an old version against a new one, be they programs or engines.

mod benchmark;
mod comparison;
mod decks;
mod interval;
#[cfg(test)]
mod tests;
mod versions;

#[cfg(all(feature = "cli", unix))]
pub(crate) use benchmark::{Benchmark, Inputs, Workload};
pub use comparison::Comparison;
#[cfg(all(feature = "cli", unix))]
pub(crate) use decks::DeckWorkloads;
#[cfg(all(feature = "cli", unix))]
pub(crate) use versions::{Input, Sample, Version, Versions};
