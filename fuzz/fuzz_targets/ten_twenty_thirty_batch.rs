#![no_main]

use twindeck::fuzz::Batch;
use twindeck::games::TenTwentyThirty;
use twindeck_fuzz::{check_ten_twenty_thirty, mutators};

libfuzzer_sys::fuzz_target!(|input: Batch<TenTwentyThirty>| check_ten_twenty_thirty(
    input.as_ref()
));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutators::batch::<TenTwentyThirty>(data, size, max_size, seed)
});
