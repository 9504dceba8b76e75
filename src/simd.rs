//! The instruction sets that the fast engines can run on.

use std::fmt;

/// A set of vector instructions. The fast engines use the best one that the CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// Code that builds and runs anywhere.
    Portable,
}

impl Simd {
    /// The levels that this CPU can run, slowest first.
    pub fn available() -> Vec<Self> {
        vec![Self::Portable]
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("portable")
    }
}
