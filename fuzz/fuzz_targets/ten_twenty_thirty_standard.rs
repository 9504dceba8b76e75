#![no_main]

use twindeck::fuzz::{Standard, check_fast_engines, mutate_with_seed};
use twindeck::games::TenTwentyThirty;
use twindeck_fuzz::reference;

libfuzzer_sys::fuzz_target!(|input: (Standard<TenTwentyThirty>, u64)| {
    check_fast_engines(input.0.as_ref(), input.1, reference)
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_with_seed::<TenTwentyThirty>(data, size, max_size, seed)
});
