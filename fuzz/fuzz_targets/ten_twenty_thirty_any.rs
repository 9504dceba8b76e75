#![no_main]

use twindeck::fuzz::{AnyCase, mutate_any};
use twindeck::games::TenTwentyThirty;
use twindeck_fuzz::check_ten_twenty_thirty;

libfuzzer_sys::fuzz_target!(|input: AnyCase<TenTwentyThirty>| check_ten_twenty_thirty(
    input.as_ref()
));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_any::<TenTwentyThirty>(data, size, max_size, seed)
});
