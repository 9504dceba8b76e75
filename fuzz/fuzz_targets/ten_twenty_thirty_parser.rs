#![no_main]

use twindeck::fuzz::check_parser;
use twindeck::games::TenTwentyThirty;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check_parser::<TenTwentyThirty>(bytes));
