//! Times an old version against a new one, be they programs or engines.

#[cfg(feature = "bench")]
mod arguments;
#[cfg(feature = "bench")]
mod bench;
mod benchmark;
pub(crate) mod clock;
mod comparison;
mod decks;
mod interval;
mod rivals;
#[cfg(test)]
mod tests;
mod versions;

#[cfg(feature = "bench")]
pub(crate) use arguments::{duration, fraction};
#[cfg(feature = "bench")]
pub use bench::bench;
#[cfg(all(feature = "cli", unix))]
pub(crate) use benchmark::{Benchmark, Inputs, Workload};
pub use comparison::Comparison;
#[cfg(all(feature = "cli", unix))]
pub(crate) use decks::DeckWorkloads;
#[cfg(all(feature = "cli", unix))]
pub(crate) use versions::{Input, Sample, Version, Versions};
