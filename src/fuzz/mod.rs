//! Inputs, mutators and checks for cargo-fuzz targets.
//!
//! ```no_run
//! # use twindeck::games::{HitOrMiss, hit_or_miss::Fast};
//! # macro_rules! fuzz_target { ($target:expr) => { let _ = $target; } }
//! # macro_rules! fuzz_mutator { ($mutator:expr) => { let _ = $mutator; } }
//! use twindeck::fuzz::{Standard, check, mutate};
//!
//! fuzz_target!(|input: Standard<HitOrMiss>| check(&input, Fast::default()));
//! fuzz_mutator!(|data: &mut [u8], size: usize, max: usize, seed: u32| {
//!     mutate::<HitOrMiss>(data, size, max, seed)
//! });
//! ```
//!
//! Every input reads one byte for each setting and then one for each card, so a small mutation is
//! a small change of deck. Any bytes decode, and always to the same case in every release.
//!
//! The checks install the [panic hook](crate::Check#handlers). In a build by cargo-fuzz they also
//! start a thread that ends the process if one play takes five seconds, unless libFuzzer is given
//! `-timeout`; and they save a shrunk finding beside the artifact.

mod crash;
mod hang;
mod input;
mod mutators;
mod parser;
mod position;
#[cfg(feature = "proptest")]
pub mod strategies;

use crash::Owner;
pub use input::{AnyCase, Batch, Standard};
pub use mutators::{mutate, mutate_any, seeds};
pub use parser::check_parser;
pub use position::check_position;
#[cfg(feature = "cli")]
pub(crate) use position::position_finding;

use crate::diff::isolate::install_panic_hook;
use crate::diff::{Engines, Failure, StateCount, batch, one_game, shrink};
use crate::generate::company::Company;
use crate::judge::{self, Judged};
use crate::model::{Case, Engine, Finding, Game, Rules};
use crate::simd::Simd;

/// Checks an engine against its game's oracle, in lockstep if it shows states. One standard case
/// in sixteen is also played in a batch among other standard games.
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
    let target = Target::new(Engines::pair(baseline, engine), Owner::User);
    match input.as_ref() {
        // An engine with no lanes pays for each game of a batch, so most inputs go without.
        [case] if case.is_standard() && Company::is_large_for(case) => target.in_company(case),
        cases => target.as_given(cases),
    }
}

/// Checks a built-in game's fast engine at every level that this CPU has. A single case is played
/// under every rule, both alone and in a batch among other games.
#[doc(hidden)]
pub fn check_fast_engines<G: Judged>(input: &impl AsRef<[Case<G>]>) {
    check_own(input.as_ref(), judge::engines(&Simd::available()));
}

/// The same, and holds a `reference` program to the naive engine's outcomes too.
#[doc(hidden)]
pub fn check_fast_engines_and<G: Judged>(input: &impl AsRef<[Case<G>]>, reference: impl Engine<G>) {
    let mut engines = judge::engines(&Simd::available());
    engines.reference = Some(Box::new(reference));
    check_own(input.as_ref(), engines);
}

fn check_own<G: Game>(cases: &[Case<G>], engines: Engines<G>) {
    let target = Target::new(engines, Owner::Twindeck);
    let [case] = cases else { return target.as_given(cases) };
    for case in Rules::All.apply(*case) {
        target.in_company(&case);
    }
}

struct Target<G> {
    engines: Engines<G>,
    owner: Owner,
}

impl<G: Game> Target<G> {
    fn new(engines: Engines<G>, owner: Owner) -> Self {
        install_panic_hook();
        hang::watch::<G>(owner);
        Self { engines, owner }
    }

    fn as_given(&self, cases: &[Case<G>]) {
        if let Err(failure) = batch::check_all(&self.engines, cases) {
            self.crash(*failure, cases);
        }
    }

    fn in_company(&self, case: &Case<G>) {
        let engines = &self.engines;
        let count = &mut StateCount::default();
        let mut states = Vec::new();
        let expected = match engines.expect(case, &mut states) {
            Ok(Some(expected)) => expected,
            Ok(None) => return,
            Err(failure) => self.crash(*failure, &[*case]),
        };
        let company = Company::of(case, |other| engines.all_play(other));
        if let Err(failure) = one_game::check(engines, &expected, count) {
            self.crash(*failure, &[*case]);
        }
        if let Err(failure) = batch::check_lane(engines, &company.cases, company.at) {
            self.crash(*failure, &company.cases);
        }
    }

    fn crash(&self, failure: Failure, cases: &[Case<G>]) -> ! {
        let shrunk = shrink(&self.engines, &failure, cases);
        let (failure, finding) = shrunk.unwrap_or((failure, Finding::of(cases)));
        panic!("{}", crash::report(&failure, &finding, self.owner));
    }
}
