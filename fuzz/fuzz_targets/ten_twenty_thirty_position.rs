#![no_main]

use twindeck::fuzz::check_position;
use twindeck::games::TenTwentyThirty;
use twindeck_fuzz::mutators;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check_position::<TenTwentyThirty>(bytes));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutators::position(data, size, max_size, seed)
});
