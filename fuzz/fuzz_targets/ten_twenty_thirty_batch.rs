#![no_main]

use twindeck::fuzz::{Batch, check_fast_engines};
use twindeck::games::TenTwentyThirty;

libfuzzer_sys::fuzz_target!(|input: Batch<TenTwentyThirty>| check_fast_engines(&input));
