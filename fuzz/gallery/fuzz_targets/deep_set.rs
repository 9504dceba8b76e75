//! A data structure's target whose planted fault overflows the stack, once a set has 30 keys.
#![no_main]

use std::collections::BTreeSet;
use std::hint::black_box;

use twindeck::ops::{self, Pair};

const FATAL_SIZE: usize = 30;

#[derive(Default)]
struct Set(BTreeSet<u16>);

impl Pair for Set {
    type Op = u16;

    fn step(&mut self, &key: &u16) {
        self.0.insert(key);
        if self.0.len() == FATAL_SIZE {
            recurse(0);
        }
    }

    fn compare(&self) {}
}

fn recurse(depth: u64) -> u64 {
    if black_box(depth) == u64::MAX { 0 } else { black_box(recurse(depth + 1)) + 1 }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| ops::fuzz::<Set>(bytes));
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max: usize, seed: u32| {
    ops::mutate::<Set>(data, size, max, seed)
});
