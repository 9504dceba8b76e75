//! A byte for each of the games that are played at once, and where a lane's cards lie.

use std::iter;
use std::num::NonZero;

use fearless_simd::{mask8x32, prelude::*, u8x32};

pub(in super::super) const LANES: usize = 32;

/// A byte for each lane.
pub(super) type Row = [u8; LANES];

/// Where a pile starts on its shelf, so that even an empty one has places before its end.
pub(super) const FIRST_PLACE: u8 = 3;
/// Places are bytes, so a game must stop once a pile ends here.
pub(super) const LAST_PLACE: u8 = u8::MAX;

/// The shelf of a lane's pile, counted from the left.
pub(super) fn shelf(lane: usize, pile: usize) -> u8 {
    (8 * lane + pile) as u8
}

/// The lanes of a mask, lowest first.
#[inline(always)]
pub(in super::super) fn each_lane(mut mask: u32) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let lane = NonZero::new(mask)?.trailing_zeros();
        mask &= mask - 1;
        Some(lane as usize)
    })
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, row: &Row) -> u8x32<S> {
    u8x32::load_array_ref(simd, row)
}

#[inline(always)]
pub(super) fn where_set<S: Simd>(mask: mask8x32<S>, number: u8) -> u8x32<S> {
    mask.to_vector().cast_unsigned() & number
}
