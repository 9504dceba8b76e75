//! The stand-in for `fearless_simd` against the real crate, on every pair of bytes.

use std::array;

use crate::simd::{Cpu, dispatch};

const TABLE: [u8; 16] = [3, 255, 0, 17, 128, 5, 99, 200, 1, 64, 127, 8, 250, 33, 77, 2];

/// Every lane-by-lane operation of the stand-in, written once for both libraries.
macro_rules! operations {
    ($a:expr, $b:expr) => {{
        let (a, b) = ($a, $b);
        let (x, y, less, odd) =
            (a.cast_signed(), b.cast_signed(), a.simd_lt(b), (a & 1).simd_eq(1));
        let unsigned = [a.simd_eq(b), a.simd_ne(b), less, a.simd_le(b), a.simd_gt(b), a.simd_ge(b)];
        let signed = [x.simd_lt(y), x.simd_gt(y), x.simd_le(y), x.simd_ge(y)];
        let logic = [less & odd, less | odd, less ^ odd, !less];
        let masks = unsigned.into_iter().chain(signed).chain(logic);
        let table = u8x32::block_splat(u8x16::load_array_ref(a.simd, &TABLE));
        let mut results =
            vec![a + b, a - b, a & b, !a, a << 4, a >> 4, a >> 1, a.min(b), odd.select(a, b)];
        results.extend([-x, x - y, x - 3].map(|signed| signed.cast_unsigned()));
        results.push(((a & 15).bitcast::<u16x16<_>>() << 4).bitcast());
        results.push(table.swizzle_dyn_within_blocks(a & 15));
        results.extend(masks.map(|mask| mask.to_vector().cast_unsigned()));
        results
    }};
}

fn by_the_stand_in(a: u8, b: u8) -> Vec<u8> {
    use symbolic::{Unknown, u8x16, u8x32, u16x16};
    let results = operations!(u8x32::splat(Unknown, a), u8x32::splat(Unknown, b));
    results
        .iter()
        .map(|vector| vector.lane.known().expect("known bytes give a known one") as u8)
        .collect()
}

/// Each lane gets other bytes than its neighbours, so a result that leaks between lanes shows.
fn operands(first: usize) -> [[u8; 32]; 2] {
    let a = array::from_fn(|lane| (first + lane) as u8);
    [a, array::from_fn(|lane| (first / 256 + 7 * lane) as u8)]
}

/// Each operation of the stand-in gives what the real crate does, on every pair of bytes.
pub fn the_stand_in_computes_as_the_real_crate() {
    let mut expected = Vec::new();
    for [a, b] in (0..1 << 16).step_by(32).map(operands) {
        expected.push(([a, b], array::from_fn(|lane| by_the_stand_in(a[lane], b[lane]))));
    }
    for cpu in Cpu::all() {
        dispatch!(cpu, simd => compare(simd, &expected));
    }
}

type Expected = ([[u8; 32]; 2], [Vec<u8>; 32]);

fn compare<S: fearless_simd::Simd>(simd: S, expected: &[Expected]) {
    use fearless_simd::{prelude::*, u8x16, u8x32, u16x16};
    for ([a, b], by_lane) in expected {
        let (a, b) = (u8x32::load_array_ref(simd, a), u8x32::load_array_ref(simd, b));
        let results: Vec<u8x32<S>> = operations!(a, b);
        for (lane, expected) in by_lane.iter().enumerate() {
            assert_eq!(
                Vec::from_iter(results.iter().map(|row| row[lane])),
                *expected,
                "{a:?} and {b:?}"
            );
        }
        // The theorems take these for what their names say.
        let less = a.simd_lt(b);
        let bits: u64 = (0..32).map(|lane| u64::from(a[lane] < b[lane]) << lane).sum();
        assert_eq!(
            (less.to_bitmask(), less.any_true(), less.all_true()),
            (bits, bits != 0, bits == u32::MAX.into())
        );
        assert_eq!(Some(b.reduce_max()), b.to_array().into_iter().max());
    }
}
