//! A data structure's target, on the pair of `examples/range_map.rs`, which has a real fault.
#![no_main]

#[path = "../../../examples/range_map.rs"]
#[expect(dead_code, reason = "the example has a `main` of its own")]
mod example;

use example::Maps;
use twindeck::ops;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| ops::fuzz::<Maps>(bytes));
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max: usize, seed: u32| {
    ops::mutate::<Maps>(data, size, max, seed)
});
