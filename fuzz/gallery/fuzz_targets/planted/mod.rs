//! The gallery's fault that `FAULT` names. With none, it is the gallery's right 10-20-30 solution.

#[path = "../../../../tests/gallery/faults.rs"]
#[allow(dead_code, reason = "the tests and the scoreboard use the rest")]
mod faults;

use std::sync::LazyLock;

use faults::held_out;
pub use faults::{Named, Planted};
use libfuzzer_sys::arbitrary::{Arbitrary, Unstructured};

pub static PLANTED: LazyLock<Planted> = LazyLock::new(|| match std::env::var("FAULT") {
    Ok(name) => {
        faults::all().iter().find(|fault| fault.name == name).expect("no such fault").planted
    }
    Err(_) => Planted::TenTwentyThirty(held_out::ten_twenty_thirty::right),
});

pub fn decode<T: for<'a> Arbitrary<'a>>(bytes: &[u8]) -> T {
    T::arbitrary(&mut Unstructured::new(bytes)).expect("any bytes decode")
}
