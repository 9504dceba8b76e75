//! A byte for each of the games that are played at once.

use fearless_simd::{mask8x32, prelude::*, u8x32};

/// The games that the batch kernels play at once.
pub(super) const LANES: usize = 32;

/// A byte for each game.
pub(super) type Row = [u8; LANES];

/// A [`Row`] in a register.
pub(super) type Lanes<S> = u8x32<S>;

/// 1 in the lanes of a mask, and 0 in the others.
#[inline(always)]
pub(super) fn one_if<S: Simd>(mask: mask8x32<S>) -> Lanes<S> {
    (-mask.to_vector()).cast_unsigned()
}
