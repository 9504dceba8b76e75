#![no_main]

use twindeck::fuzz::{Standard, check_fast_engines, mutate};
use twindeck::games::TenTwentyThirty;

libfuzzer_sys::fuzz_target!(|input: Standard<TenTwentyThirty>| check_fast_engines(&input));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate::<TenTwentyThirty>(data, size, max_size, seed)
});
