//! The instruction sets that the fast engines can run on.

use std::fmt;

use fearless_simd::Level;

/// A set of vector instructions. The fast engines use the best one that the CPU has.
///
/// Every level is compiled from the same source, with vectors of the same width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// What the build may assume of every CPU: by default SSE2 on x86-64, Neon on AArch64, and
    /// otherwise scalar code. A `target-cpu` flag with AVX2 raises it.
    Portable,
    /// x86-64 with AVX2 and BMI2.
    Avx2,
    /// x86-64 with AVX-512, from Ice Lake and Zen 4 on.
    Avx512,
}

impl Simd {
    /// The levels that this CPU can run, slowest first.
    pub fn available() -> Vec<Self> {
        Cpu::all().map(|cpu| cpu.simd).collect()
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

/// A level, with the proof that this CPU has it. The default is the best one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cpu {
    pub(crate) simd: Simd,
    pub(crate) proof: Level,
}

impl Cpu {
    pub(crate) fn at(simd: Simd) -> Option<Self> {
        let proof = match simd {
            Simd::Portable => Some(Level::baseline()),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(not(target_arch = "x86_64"))]
            Simd::Avx2 | Simd::Avx512 => None,
        };
        proof.map(|proof| Self { simd, proof })
    }

    pub(crate) fn all() -> impl DoubleEndedIterator<Item = Self> {
        [Simd::Portable, Simd::Avx2, Simd::Avx512].into_iter().filter_map(Self::at)
    }
}

impl Default for Cpu {
    fn default() -> Self {
        Self::all().next_back().expect("the portable level is always there")
    }
}

/// Runs `$kernel` compiled for the level of a [`Cpu`], which it gets as `$simd`. The macro of the same
/// name in `fearless_simd` would also compile it for SSE4.2, which no `Cpu` selects.
macro_rules! dispatch {
    // For a kernel that is slower with AVX-512.
    (up_to_avx2 $cpu:expr, $simd:ident => $kernel:expr) => {{
        #[cfg(target_arch = "x86_64")]
        match $cpu.proof.as_avx2() {
            Some(avx2) => dispatch!(@at avx2, $simd => $kernel),
            None => dispatch!(@at $cpu.proof.as_sse2().expect("x86-64 has SSE2"), $simd => $kernel),
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!($cpu.proof, $simd => $kernel)
    }};
    ($cpu:expr, $simd:ident => $kernel:expr) => {{
        #[cfg(target_arch = "x86_64")]
        match $cpu.proof {
            fearless_simd::Level::Avx512(avx512) => dispatch!(@at avx512, $simd => $kernel),
            fearless_simd::Level::Avx2(avx2) => dispatch!(@at avx2, $simd => $kernel),
            other => dispatch!(@at other.as_sse2().expect("x86-64 has SSE2"), $simd => $kernel),
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!($cpu.proof, $simd => $kernel)
    }};
    (@at $proof:expr, $simd:ident => $kernel:expr) => {{
        let $simd = $proof;
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $kernel)
    }};
}
pub(crate) use dispatch;
