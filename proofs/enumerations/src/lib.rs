//! Runs the product's own files, on real vectors at every level, on all the inputs of what is small
//! enough. That checks what the theorems trust, and the steps that have no theorem.
// The product's unit tests run with the product.
#![cfg(not(test))]

pub mod hit_or_miss;
pub mod parser;
#[path = "../../../src/simd.rs"]
#[allow(dead_code, reason = "only the levels are needed")]
mod simd;
pub mod stand_in;
pub mod ten_twenty_thirty;

/// What the naive engines' files take from the product's `model`.
mod model {
    pub use twindeck::Engine;

    pub mod case {
        pub use theorems::spaced;
    }
}

/// Calls a function that is generic over `Simd`, at each level that this CPU has.
macro_rules! at_each_level {
    ($function:path) => {
        for cpu in $crate::simd::Cpu::all() {
            use $crate::simd::dispatch;
            dispatch!(cpu, simd => $function(simd));
        }
    };
}
use at_each_level;

/// Every pair of one item from each.
fn all_pairs<A: Copy, B>(
    firsts: impl IntoIterator<Item = A>,
    seconds: impl IntoIterator<Item = B> + Clone,
) -> impl Iterator<Item = (A, B)> {
    firsts.into_iter().flat_map(move |a| seconds.clone().into_iter().map(move |b| (a, b)))
}

/// Every list of `length` numbers from 1 to `highest`.
fn all_lists(length: u32, highest: u8) -> impl Iterator<Item = Vec<u8>> {
    let base = usize::from(highest);
    let digits = move |number: usize| {
        (0..length).map(|at| (number / base.pow(at) % base) as u8 + 1).collect()
    };
    (0..base.pow(length)).map(digits)
}
