//! The machinery of the proofs: values that are unknown, and a stand-in for `fearless_simd` that
//! computes with them. It knows nothing of the games. All of it is trusted.
//!
//! Running code on unknown values builds a circuit. A SAT solver then looks for values that make a
//! claim false. If there are none, the claim holds for all values.

pub mod across_lanes;
mod bit;
mod bitmask;
mod circuit;
mod lacking;
mod list;
mod memory;
mod theorem;
mod vector;
mod word;

pub use bit::Bit;
pub use bitmask::Bitmask;
pub use list::{List, unknown_function};
pub use memory::{lane_of, row_of};
pub use theorem::{assume, explain_with, our_lane, prove, theorem, witness};
pub use vector::{Unknown, i8x32, mask8x32, u8x16, u8x32, u16x16};
pub use word::{Byte, Word};

/// What the kernels import from the real crate's prelude.
pub mod prelude {
    /// The kernels hold a bit for each lane in a `u32`. This hides the built-in type from them, so
    /// that those bits can be unknown too.
    pub use crate::Bitmask as u32;
    pub use crate::vector::Simd;
}
