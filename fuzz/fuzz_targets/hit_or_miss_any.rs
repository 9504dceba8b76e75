#![no_main]

use twindeck::fuzz::{AnyCase, check_fast_engines};
use twindeck::games::HitOrMiss;

libfuzzer_sys::fuzz_target!(|input: AnyCase<HitOrMiss>| check_fast_engines(&input));
