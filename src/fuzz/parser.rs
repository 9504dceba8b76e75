//! The check and the mutator behind the `*_parser` targets.

use std::hash::BuildHasher;

use fastrand::Rng;
use rustc_hash::FxBuildHasher;

use super::crash::save_artifact;
use super::{hang, tally};
use crate::diff::isolate::install_panic_hook;
use crate::judge::Judged;
use crate::judge::layouts::LaidOut;
use crate::judge::round_trip::{Misread, check_a_layout, check_bytes};
use crate::report::{FindingReport, Owner};
use crate::simd::Cpu;

/// A layout is read once, and a fuzzer's bytes five times and slowly, so the two then cost alike.
const LAYOUTS_PER_INPUT: usize = 4;

/// Checks a built-in game's parser on any bytes, and on some valid inputs that follow from them.
///
/// # Panics
/// If it panics, or reads either wrongly.
#[doc(hidden)]
pub fn check_parser<G: Judged>(bytes: &[u8]) {
    install_panic_hook();
    hang::watch::<G>(Owner::Twindeck);
    tally::open::<G>(|| {
        "the parser's quick path against its general one, and on valid layouts".to_owned()
    });
    let rng = &mut rng_of(bytes);
    let levels = Vec::from_iter(Cpu::all());
    let cpu = levels[rng.usize(..levels.len())];
    match check::<G>(bytes, cpu) {
        Ok(cases) => tally::add(|tally| tally.cases_parsed += cases),
        Err(misread) => {
            let mut report = FindingReport::of_misread(&misread);
            save_artifact::<G>(&misread.bytes, "parser", &mut report);
            tally::close();
            panic!("{report}");
        }
    }
}

/// The same at every level, for `replay`.
#[cfg(feature = "cli")]
pub(crate) fn replay_parser<G: Judged>(bytes: &[u8]) -> Option<FindingReport> {
    let misread = Cpu::all().find_map(|cpu| check::<G>(bytes, cpu).err())?;
    Some(FindingReport::of_misread(&misread))
}

/// Gives the number of valid cases that were read back.
fn check<G: Judged>(bytes: &[u8], cpu: Cpu) -> Result<u64, Misread> {
    check_bytes::<G>(bytes, cpu)?;
    let rng = &mut rng_of(bytes);
    (0..LAYOUTS_PER_INPUT).map(|_| check_a_layout::<G>(rng, cpu)).sum()
}

fn rng_of(bytes: &[u8]) -> Rng {
    Rng::with_seed(FxBuildHasher.hash_one(bytes))
}

/// A valid input of one or two cases in some layout, for a mutator to start from.
#[doc(hidden)]
pub fn valid_input<G: Judged>(seed: u32) -> Vec<u8> {
    let rng = &mut Rng::with_seed(seed.into());
    let count = rng.usize(1..=2);
    LaidOut::<G>::new(rng, count).bytes
}
