//! The scoreboard's target. `FAULT` names the fault to plant, and `GUIDE` may hold the words
//! `counters` and `mutator`. With no fault it checks the gallery's own solution.
#![no_main]

#[path = "../../tests/gallery/faults.rs"]
#[allow(dead_code, reason = "the scoreboard uses the rest")]
mod faults;

use std::env;
use std::sync::LazyLock;

use faults::{Planted, hit_or_miss, ten_twenty_thirty};
use libfuzzer_sys::arbitrary::{Arbitrary, Unstructured};
use twindeck::fuzz::{Standard, check, mutate};
use twindeck::games::{HitOrMiss, TenTwentyThirty};
use twindeck::{Engine, Game};

static GUIDE: LazyLock<String> = LazyLock::new(|| env::var("GUIDE").unwrap_or_default());
static PLANTED: LazyLock<Option<Planted>> = LazyLock::new(|| {
    let name = env::var("FAULT").ok()?;
    Some(faults::all().into_iter().find(|fault| fault.name == name).expect("no such fault").planted)
});

fn fuzz<G: Game>(bytes: &[u8], engine: impl Engine<G>) {
    let input = Standard::<G>::arbitrary(&mut Unstructured::new(bytes)).expect("any bytes decode");
    check(&input, engine);
    if GUIDE.contains("counters") {
        twindeck_fuzz::count_features(&input);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match *PLANTED {
    Some(Planted::TenTwentyThirty(fault)) => fuzz(bytes, fault),
    Some(Planted::HitOrMiss(fault)) => fuzz(bytes, fault),
    _ => {
        fuzz(bytes, ten_twenty_thirty::Fault::None);
        fuzz(bytes, hit_or_miss::Fault::None);
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    match *PLANTED {
        _ if !GUIDE.contains("mutator") => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
        Some(Planted::HitOrMiss(_)) => mutate::<HitOrMiss>(data, size, max_size, seed),
        _ => mutate::<TenTwentyThirty>(data, size, max_size, seed),
    }
});
