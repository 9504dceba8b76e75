#![no_main]

use twindeck::fuzz::check_parser;
use twindeck::games::HitOrMiss;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check_parser::<HitOrMiss>(bytes));
