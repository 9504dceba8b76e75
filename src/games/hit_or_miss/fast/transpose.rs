//! From decks to lanes.

use fearless_simd::prelude::*;

use super::row::{LANES, Lanes, Row};

/// Turns a row for each game into a row for each place. That is:
///
/// ```text
/// for (row, lane) in all { new[row][lane] = old[lane][row] }
/// ```
#[inline(always)]
pub(super) fn transpose<S: Simd>(simd: S, rows: &mut [Row; LANES]) {
    // A perfect shuffle of all the bytes rotates their index by one bit. Five swap row and lane.
    for _ in 0..LANES.ilog2() {
        let old = *rows;
        for (index, [even, odd]) in rows.as_chunks_mut().0.iter_mut().enumerate() {
            let upper = Lanes::load_array_ref(simd, &old[index]);
            let lower = Lanes::load_array_ref(simd, &old[index + LANES / 2]);
            let (left, right) = upper.interleave(lower);
            (*even, *odd) = (left.to_array(), right.to_array());
        }
    }
}
