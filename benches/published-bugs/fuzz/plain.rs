//! A plain libFuzzer target over `Vec<Op>`, for the case that the variable `CASE` names at build
//! time.
#![no_main]

use published_bugs::{CASES, Case};

/// Choosing the case at build time leaves the others out, so that their counters do not slow
/// libFuzzer.
const FUZZ: fn(&[u8]) = match option_env!("CASE") {
    Some(name) => Case::named(name).expect("CASE should name a case").fuzz,
    None => CASES[0].fuzz,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| FUZZ(bytes));
