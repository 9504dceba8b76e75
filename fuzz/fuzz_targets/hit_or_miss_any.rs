#![no_main]

use twindeck::fuzz::{AnyCase, mutate_any};
use twindeck::games::HitOrMiss;
use twindeck_fuzz::check_hit_or_miss;

libfuzzer_sys::fuzz_target!(|input: AnyCase<HitOrMiss>| check_hit_or_miss(input.as_ref()));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_any::<HitOrMiss>(data, size, max_size, seed)
});
