#![no_main]

use twindeck::fuzz::{Batch, check_fast_engines};
use twindeck::games::HitOrMiss;

libfuzzer_sys::fuzz_target!(|input: Batch<HitOrMiss>| check_fast_engines(&input));
