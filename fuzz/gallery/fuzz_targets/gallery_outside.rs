//! For the scoreboard: a user's own target on the planted fault. It has only the public API and
//! cargo-fuzz's usual build. With `NO_MUTATOR` set, libFuzzer is left to itself.
#![no_main]

mod planted;

use std::sync::LazyLock;

use planted::{Named, PLANTED, Planted, decode};
use twindeck::fuzz::{Standard, check, mutate};
use twindeck::games::{HitOrMiss, TenTwentyThirty};

/// More than any case uses. A custom mutator turns off libFuzzer's own control of the length.
const CASE_BYTES: usize = 64;

static HAS_MUTATOR: LazyLock<bool> = LazyLock::new(|| std::env::var_os("NO_MUTATOR").is_none());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match *PLANTED {
    Planted::TenTwentyThirty(fault) =>
        check(&decode::<Standard<_>>(bytes), Named::<TenTwentyThirty>(fault)),
    Planted::HitOrMiss(fault) => check(&decode::<Standard<_>>(bytes), Named::<HitOrMiss>(fault)),
    Planted::Program => panic!("a program cannot be fuzzed"),
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    if *HAS_MUTATOR {
        return match *PLANTED {
            Planted::HitOrMiss(_) => mutate::<HitOrMiss>(data, size, max_size, seed),
            _ => mutate::<TenTwentyThirty>(data, size, max_size, seed),
        };
    }
    libfuzzer_sys::fuzzer_mutate(data, size.min(CASE_BYTES), max_size.min(CASE_BYTES))
});
