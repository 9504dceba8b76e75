//! The gallery's fault that `FAULT` names. With none, it is the gallery's right 10-20-30 solution.

#[path = "../../../tests/gallery/faults.rs"]
#[allow(dead_code, reason = "the tests and the scoreboard use the rest")]
mod faults;

use std::sync::LazyLock;

use faults::held_out;
pub use faults::{Named, Planted};
use libfuzzer_sys::arbitrary::{Arbitrary, Unstructured};
use twindeck::Game;
use twindeck::fuzz::{self, Standard};
use twindeck::games::{HitOrMiss, TenTwentyThirty};

pub static PLANTED: LazyLock<Planted> = LazyLock::new(|| match std::env::var("FAULT") {
    Ok(name) => {
        faults::all().iter().find(|fault| fault.name == name).expect("no such fault").planted
    }
    Err(_) => Planted::TenTwentyThirty(held_out::ten_twenty_thirty::right),
});

pub fn standard<G: Game>(bytes: &[u8]) -> Standard<G> {
    Standard::arbitrary(&mut Unstructured::new(bytes)).expect("any bytes decode")
}

pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    match *PLANTED {
        Planted::HitOrMiss(_) => fuzz::mutate::<HitOrMiss>(data, size, max_size, seed),
        _ => fuzz::mutate::<TenTwentyThirty>(data, size, max_size, seed),
    }
}
