//! The checks behind this repository's own targets.

use std::hash::BuildHasher;
use std::sync::{LazyLock, Mutex};

use fastrand::Rng;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{games, tally};
use crate::diff::Among;
use crate::diff::isolate::{Role, lock};
use crate::generate::suite;
use crate::judge::layouts::LaidOut;
use crate::judge::{BuiltIn, Judged};
use crate::model::random::rng_for;
use crate::model::{Case, Engine, PlainCase, PlainEngine, Rules, to_plain};
use crate::run::{Harness, OwnCode, Rerun};
use crate::simd::Cpu;

/// Watched lanes are the same source as unwatched ones, and show more.
const UNWATCHED_ONE_IN: u8 = 8;
/// The C++ takes as long as the naive engine, and a test holds it to that on the whole hard suite.
const REFERENCE_ONE_IN: u8 = 16;

/// Checks a built-in game's fast engine against the naive one, and plays a single case among
/// neighbours too. `seed` is the number that follows a standard case in its input, or 0. `reference`
/// is told whether the input chooses the C++, and gives an engine to hold to the naive one's outcome.
#[doc(hidden)]
pub fn check_fast_engines<G: Judged>(
    cases: &[Case<G>],
    seed: u64,
    reference: impl Fn(bool) -> Option<Box<dyn Engine<G>>>,
) {
    check_games(G::built_in(), to_plain(cases), seed, &|is_chosen| {
        reference(is_chosen).map(PlainEngine::boxed)
    });
}

/// Each input chooses one SIMD level and one rule, so that every path is taken many times a second.
fn check_games(
    built_in: &'static BuiltIn,
    cases: Vec<PlainCase>,
    seed: u64,
    reference: &dyn Fn(bool) -> Option<PlainEngine<'static>>,
) {
    let deck = cases[cases.len() / 2];
    let rng = &mut rng_for(FxBuildHasher.hash_one(deck), seed);
    let levels = Vec::from_iter(Cpu::all());
    let level = rng.usize(..levels.len());
    let mut variants = Rules::All.apply(deck);
    let variant = variants[rng.usize(..variants.len())];
    let is_watched = rng.u8(..UNWATCHED_ONE_IN) > 0;
    let asks_the_reference = rng.u8(..REFERENCE_ONE_IN) == 0;

    // A deck of the hard suite may be the only one to show a fault, at one level and under one rule.
    let is_rare = cases.len() == 1 && is_in_the_suite(&deck);
    let among = Among { seed, is_watched, only: is_rare.then_some(Role::Checked(level)) };
    let mut harness = harness(built_in, if is_rare { &levels } else { &levels[level..=level] });
    harness.engines.reference = reference(asks_the_reference || Rerun::is_replaying());
    let subject = || {
        let levels = Vec::from_iter(levels.iter().map(|level| level.simd.to_string())).join(", ");
        let reference = reference(true).map(|it| format!(" and {}", it.name())).unwrap_or_default();
        let rules = built_in.game.settings.iter().filter(|setting| setting.is_rule());
        let rules =
            String::from_iter(rules.map(|rule| format!(", under both {} rules", rule.name)));
        format!("fast ({levels}){reference} against naive{rules}")
    };
    games::run(
        harness,
        &subject,
        Box::new(move |harness| {
            if cases.len() > 1 {
                return games::check_together(&harness.engines, &cases);
            }
            if !is_rare {
                variants = vec![if deck.is_standard() { variant } else { deck }];
            }
            games::check_among_neighbours(&harness.engines, (&deck, &variants), among)
        }),
    );
}

fn is_in_the_suite(deck: &PlainCase) -> bool {
    static SUITES: LazyLock<Mutex<FxHashMap<&str, FxHashSet<PlainCase>>>> =
        LazyLock::new(Mutex::default);
    let suites = &mut *lock(&SUITES);
    suites
        .entry(deck.game.name)
        .or_insert_with(|| FxHashSet::from_iter(suite::cases(deck.game)))
        .contains(deck)
}

/// A replay is at every level.
fn harness(built_in: &'static BuiltIn, levels: &[Cpu]) -> Harness {
    let levels = if Rerun::is_replaying() { Cpu::all().collect() } else { levels.to_vec() };
    Harness::of_own_code(built_in, levels, Rerun::Nowhere)
}

fn own_code(harness: &Harness) -> &OwnCode {
    harness.own_code.as_ref().expect("these targets check our own code")
}

/// Plays each path of a built-in game's fast engine from the position that the bytes give.
///
/// # Panics
/// On a difference, with the shrunk position and the first wrong move.
#[doc(hidden)]
pub fn check_position<G: Judged>(bytes: &[u8]) {
    check_mid_game(G::built_in(), bytes.to_vec());
}

fn check_mid_game(built_in: &'static BuiltIn, bytes: Vec<u8>) {
    let harness = Harness::of_own_code(built_in, Cpu::all().collect(), Rerun::Nowhere);
    let subject =
        || "each fast path at each level against naive, from the middle of a game".to_owned();
    games::run(
        harness,
        &subject,
        Box::new(move |harness| {
            let compared = own_code(harness).check_position(&bytes)?;
            tally::add(|tally| compared.into_iter().for_each(|states| tally.count_game(states)));
            Ok(())
        }),
    );
}

/// Checks a built-in game's parser on any bytes, and on some valid inputs that follow from them.
///
/// # Panics
/// If it panics, or reads either wrongly.
#[doc(hidden)]
pub fn check_parser<G: Judged>(bytes: &[u8]) {
    check_text(G::built_in(), bytes.to_vec());
}

fn check_text(built_in: &'static BuiltIn, text: Vec<u8>) {
    let levels = Vec::from_iter(Cpu::all());
    let level = levels[Rng::with_seed(FxBuildHasher.hash_one(&text)).usize(..levels.len())];
    let subject =
        || "the parser's quick path against its general one, and on valid layouts".to_owned();
    games::run(
        harness(built_in, &[level]),
        &subject,
        Box::new(move |harness| {
            let cases = own_code(harness).check_parser(&text)?;
            tally::add(|tally| tally.cases_parsed += cases);
            Ok(())
        }),
    );
}

/// A valid input of one or two cases in some layout, for a mutator to start from.
#[doc(hidden)]
pub fn valid_input<G: Judged>(seed: u32) -> Vec<u8> {
    let rng = &mut Rng::with_seed(seed.into());
    let count = rng.usize(1..=2);
    LaidOut::new(G::built_in().game, rng, count).bytes
}
