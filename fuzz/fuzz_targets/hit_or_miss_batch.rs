#![no_main]

use twindeck::fuzz::Batch;
use twindeck::games::HitOrMiss;
use twindeck_fuzz::{check_hit_or_miss, mutators};

libfuzzer_sys::fuzz_target!(|input: Batch<HitOrMiss>| check_hit_or_miss(input.as_ref()));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutators::batch::<HitOrMiss>(data, size, max_size, seed)
});
