#![no_main]

use twindeck::fuzz::{Seeded, check_fast_engines, mutate_with_seed};
use twindeck::games::HitOrMiss;
use twindeck_fuzz::reference;

libfuzzer_sys::fuzz_target!(|input: Seeded<HitOrMiss>| {
    check_fast_engines(&[input.case], input.seed, reference)
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_with_seed::<HitOrMiss>(data, size, max_size, seed)
});
