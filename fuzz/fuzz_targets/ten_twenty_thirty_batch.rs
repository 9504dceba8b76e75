#![no_main]

use twindeck::fuzz::{Batch, check_fast_engines};
use twindeck::games::TenTwentyThirty;
use twindeck_fuzz::{mutators, reference};

libfuzzer_sys::fuzz_target!(|input: Batch<TenTwentyThirty>| {
    check_fast_engines(input.as_ref(), 0, reference)
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutators::batch::<TenTwentyThirty>(data, size, max_size, seed)
});
