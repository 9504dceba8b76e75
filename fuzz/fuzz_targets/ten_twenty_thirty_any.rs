#![no_main]

use twindeck::fuzz::{AnyCase, check_fast_engines};
use twindeck::games::TenTwentyThirty;

libfuzzer_sys::fuzz_target!(|input: AnyCase<TenTwentyThirty>| check_fast_engines(&input));
