#![no_main]

#[path = "../../tests/engine/mod.rs"]
mod engine;

use engine::MyEngine;
use twindeck::fuzz::{Standard, check, mutate};
use twindeck::games::TenTwentyThirty;

libfuzzer_sys::fuzz_target!(|input: Standard<TenTwentyThirty>| check(&input, MyEngine));
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max: usize, seed: u32| {
    mutate::<TenTwentyThirty>(data, size, max, seed)
});
