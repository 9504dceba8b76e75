//! The instruction sets that the fast engines can run on.

use std::fmt;

/// A set of vector instructions. The fast engines use the best one that the CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// Code that builds and runs anywhere.
    Portable,
    /// x86-64 with AVX2.
    Avx2,
    /// x86-64 with AVX-512.
    Avx512,
}

impl Simd {
    /// The levels that this CPU can run, slowest first.
    pub fn available() -> Vec<Self> {
        vec![Self::Portable]
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        })
    }
}
