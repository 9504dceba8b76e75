#![no_main]

use twindeck::fuzz::{AnyCase, check_fast_engines, mutate_any};
use twindeck::games::HitOrMiss;
use twindeck_fuzz::reference;

libfuzzer_sys::fuzz_target!(|input: AnyCase<HitOrMiss>| {
    check_fast_engines(input.as_ref(), 0, reference)
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_any::<HitOrMiss>(data, size, max_size, seed)
});
