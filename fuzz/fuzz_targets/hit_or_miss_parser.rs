#![no_main]

use twindeck::fuzz::check_parser;
use twindeck::games::HitOrMiss;
use twindeck_fuzz::mutators;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check_parser::<HitOrMiss>(bytes));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutators::parser::<HitOrMiss>(data, size, max_size, seed)
});
