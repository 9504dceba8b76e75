//! Inputs and checks for cargo-fuzz targets.
//!
//! ```no_run
//! # use twindeck::games::{HitOrMiss, hit_or_miss::Fast};
//! # macro_rules! fuzz_target { ($target:expr) => { let _ = $target; } }
//! use twindeck::fuzz::{Standard, check};
//!
//! fuzz_target!(|input: Standard<HitOrMiss>| check(&input, Fast::default()));
//! ```
//!
//! Every input reads one byte for each setting and then one for each card, so a small mutation is
//! a small change of deck. Any bytes decode, and always to the same case in every release.

mod parser;

use std::hash::BuildHasher;

use arbitrary::{Arbitrary, Unstructured};
pub use parser::check_parser;
use rustc_hash::FxBuildHasher;

use crate::compare::{Engines, shrink};
use crate::generate::archive::CELL_BITS;
use crate::generate::bytes::{self, encode};
use crate::generate::climb::Probe;
use crate::generate::decks::{mutated, rng_for};
use crate::generate::suite;
use crate::isolate::install_panic_hook;
use crate::judge::{self, Judged};
use crate::model::measure::bucket;
use crate::model::{Case, Engine, Finding, Game, Rules};
use crate::report::FindingReport;
use crate::simd::Simd;

macro_rules! input {
    ($(#[$doc:meta])* $name:ident, $decode:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name<G: Game>(Vec<Case<G>>);

        impl<'a, G: Game> Arbitrary<'a> for $name<G> {
            fn arbitrary(input: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
                Ok(Self($decode(input.bytes(input.len())?)))
            }
        }

        impl<G: Game> AsRef<[Case<G>]> for $name<G> {
            fn as_ref(&self) -> &[Case<G>] {
                &self.0
            }
        }
    };
}

input!(
    /// A standard deck at standard sizes, under the standard rules.
    Standard, |data| vec![bytes::standard(data)]
);
input!(
    /// Any legal case: odd decks, small games and every variant of the rules.
    AnyCase, |data| vec![bytes::any(data)]
);
input!(
    /// A legal case at any place in a batch of up to 511, for [`Engine::play_batch`].
    Batch, bytes::batch
);

/// Checks an engine against its game's oracle, in lockstep if it shows states.
///
/// # Panics
/// On a difference, with the shrunk case and the first wrong move.
pub fn check<G: Game>(input: &impl AsRef<[Case<G>]>, engine: impl Engine<G>) {
    compare(input, G::oracle(), engine);
}

/// Like [`check`], with `baseline` in place of the oracle.
///
/// # Panics
/// On a difference.
pub fn compare<G: Game>(
    input: &impl AsRef<[Case<G>]>,
    baseline: impl Engine<G>,
    engine: impl Engine<G>,
) {
    assert_agreement(&Engines::pair(baseline, engine), input.as_ref());
}

fn assert_agreement<G: Game>(engines: &Engines<G>, cases: &[Case<G>]) {
    install_panic_hook();
    if let Err(failure) = engines.check_all(cases) {
        let (failure, finding) = shrink(engines, cases).unwrap_or((*failure, Finding::of(cases)));
        panic!("{}", FindingReport::of_failure(&failure, &finding));
    }
}

/// Calls `feature` with a number for each cell of the game's measures that the input reaches. Fed
/// to libFuzzer as extra counters, these make it keep inputs that reach new states.
#[doc(hidden)]
pub fn features<G: Game>(input: &impl AsRef<[Case<G>]>, mut feature: impl FnMut(usize)) {
    let mut probe = Probe::new();
    let measures = input.as_ref().first().and_then(|case| probe.measure(case));
    for &(key, value) in measures.into_iter().flat_map(|measures| &measures.values) {
        feature(FxBuildHasher.hash_one((key, bucket(value, CELL_BITS))) as usize);
    }
}

/// A body for `fuzz_mutator!` in a [`Standard`] target: it moves cards, not bits.
pub fn mutate<G: Game>(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let bytes = encode(&mutated(&mut rng_for(seed.into(), 0), bytes::standard::<G>(&data[..size])));
    let size = bytes.len().min(max_size);
    data[..size].copy_from_slice(&bytes[..size]);
    size
}

/// The game's hard suite as inputs for a [`Standard`] or [`AnyCase`] target's corpus.
pub fn seeds<G: Game>() -> Vec<Vec<u8>> {
    suite::embedded::<G>().iter().map(|entry| encode(&entry.case)).collect()
}

/// Checks a built-in game's fast engine at every level that this CPU has. A single case is played
/// under every rule.
#[doc(hidden)]
pub fn check_fast_engines<G: Judged>(input: &impl AsRef<[Case<G>]>) {
    let engines = judge::engines(&Simd::available());
    match input.as_ref() {
        [case] => {
            Rules::All.apply(*case).into_iter().for_each(|case| assert_agreement(&engines, &[case]))
        }
        cases => assert_agreement(&engines, cases),
    }
}
