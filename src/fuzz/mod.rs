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

use std::hash::BuildHasher;

use arbitrary::{Arbitrary, Unstructured};
use rustc_hash::FxBuildHasher;

use crate::compare::engines::Engines;
use crate::compare::shrink::shrink;
use crate::generate::archive::CELL_BITS;
use crate::generate::climb::Probe;
use crate::generate::decks::{mutated, rng_for};
use crate::generate::stream::Rules;
use crate::generate::suite;
use crate::judge::{self, Judged};
use crate::model::measure::bucket;
use crate::model::{Case, Engine, Game, Setting};
use crate::simd::Simd;
use crate::store::finding::Finding;

macro_rules! input {
    ($(#[$doc:meta])* $name:ident, $decode:ident) => {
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
    Standard, standard
);
input!(
    /// Any legal case: odd decks, small games and every variant of the rules.
    AnyCase, any_case
);
input!(
    /// A legal case at any place in a batch of up to 511, for [`Engine::play_batch`].
    Batch, batch
);

/// A byte that is in range stands for itself.
fn within(range: &std::ops::RangeInclusive<u8>, byte: u8) -> u8 {
    range.start() + (usize::from(byte.wrapping_sub(*range.start())) % range.len()) as u8
}

fn settings<G: Game>(
    bytes: &[u8],
    range: fn(&Setting) -> &std::ops::RangeInclusive<u8>,
) -> Vec<u8> {
    let value = |(index, setting)| {
        within(range(setting), bytes.get(index).copied().unwrap_or(*range(setting).start()))
    };
    G::SETTINGS.iter().enumerate().map(value).collect()
}

fn standard<G: Game>(bytes: &[u8]) -> Vec<Case<G>> {
    let settings = settings::<G>(bytes, |setting| &setting.standard);
    let values = 1..=G::highest_card(&settings);
    let mut left = G::STANDARD_DECK.to_vec();
    let mut cards = Vec::new();
    for &byte in bytes.iter().skip(settings.len()).take(left.len()) {
        // When a value has run out, the next one up that is left stands in for it.
        let wanted = within(&values, byte);
        let nearest = (0..left.len()).min_by_key(|&index| left[index].wrapping_sub(wanted));
        cards.extend(nearest.map(|index| left.remove(index)));
    }
    vec![Case::trusted(&settings, &[cards, left].concat())]
}

fn any_case<G: Game>(bytes: &[u8]) -> Vec<Case<G>> {
    let settings = settings::<G>(bytes, |setting| &setting.legal);
    let values = 1..=G::highest_card(&settings);
    let cards = bytes.get(settings.len()..).filter(|cards| !cards.is_empty()).unwrap_or(&[1]);
    let cards: Vec<u8> =
        cards.iter().take(G::STANDARD_DECK.len()).map(|&byte| within(&values, byte)).collect();
    vec![Case::trusted(&settings, &cards)]
}

/// Two bytes say how many cases come before and after. Those are three cuts of the same deck.
fn batch<G: Game>(bytes: &[u8]) -> Vec<Case<G>> {
    let (&[before, after], rest) = bytes.split_first_chunk().unwrap_or((&[0, 0], &[]));
    let case = any_case::<G>(rest)[0];
    let at = |place: usize| {
        let mut cut = case;
        if place != usize::from(before) {
            cut.cards_mut().rotate_left((place % 3 + 1) % case.cards().len());
        }
        cut
    };
    (0..=usize::from(before) + usize::from(after)).map(at).collect()
}

/// What a target of this name would make of the bytes; if the name does not tell, what each would.
pub(crate) fn readings<G: Game>(target: &str, bytes: &[u8]) -> Vec<Vec<Case<G>>> {
    let all_rules = || Rules::All.apply(standard(bytes)[0]).collect();
    match target.rsplit(['_', '-']).next() {
        Some("standard") => vec![all_rules()],
        Some("any") => vec![any_case(bytes)],
        Some("batch") => vec![batch(bytes)],
        _ => vec![all_rules(), any_case(bytes), batch(bytes)],
    }
}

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
    assert_agreement(&Engines(vec![Box::new(baseline), Box::new(engine)]), input.as_ref());
}

fn assert_agreement<G: Game>(engines: &Engines<G>, cases: &[Case<G>]) {
    if let Err(failure) = engines.check_all(cases) {
        let (failure, finding) = shrink(engines, cases).unwrap_or((*failure, Finding::of(cases)));
        panic!("{}", failure.reported(&finding));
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
    let bytes = encode(&mutated(&mut rng_for(seed.into(), 0), standard::<G>(&data[..size])[0]));
    let size = bytes.len().min(max_size);
    data[..size].copy_from_slice(&bytes[..size]);
    size
}

/// The game's hard suite as inputs for a [`Standard`] or [`AnyCase`] target's corpus.
pub fn seeds<G: Game>() -> Vec<Vec<u8>> {
    suite::embedded::<G>().iter().map(|entry| encode(&entry.case)).collect()
}

fn encode<G: Game>(case: &Case<G>) -> Vec<u8> {
    [case.settings(), case.cards()].concat()
}

/// Checks a built-in game's fast engine at every level that this CPU has. A single case is played
/// under every rule.
#[doc(hidden)]
pub fn check_fast_engines<G: Judged>(input: &impl AsRef<[Case<G>]>) {
    let engines = judge::engines(&Simd::available());
    match input.as_ref() {
        [case] => Rules::All.apply(*case).for_each(|case| assert_agreement(&engines, &[case])),
        cases => assert_agreement(&engines, cases),
    }
}

/// Checks that a built-in game's parser does not panic, and that what it accepts reads back the
/// same: written out again, trickled in a byte at a time, or without `--strict`.
#[doc(hidden)]
pub fn check_parser<G: Judged>(bytes: &[u8]) {
    struct Trickle<'a>(&'a [u8]);
    impl std::io::Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            let one = buffer.len().min(1);
            self.0.read(&mut buffer[..one])
        }
    }
    let shown = bytes.escape_ascii();
    let [lenient, strict] = [false, true].map(|strict| {
        let whole = judge::parse::<G>(bytes, strict).ok();
        // No whole line is ever ready, so this never takes the quick path.
        let trickled = judge::Reader::new(Trickle(bytes), strict).and_then(Iterator::collect).ok();
        assert_eq!(whole, trickled, "the quick and general paths differ on \"{shown}\"");
        whole
    });
    assert!(strict.is_none() || strict == lenient, "--strict reads \"{shown}\" differently");
    if let Some(cases) = lenient {
        let again = judge::parse(&judge::input(&cases), cases.iter().all(Case::is_standard));
        assert_eq!(again.ok(), Some(cases), "\"{shown}\" does not survive a round trip");
    }
}
