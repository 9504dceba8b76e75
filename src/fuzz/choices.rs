//! What one of our own fuzz targets does with an input, besides playing its case. Each input takes
//! one path of many, so that every path is taken many times a second.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::model::random::rng_for;
use crate::model::{Case, Game, Rules};

/// Watched lanes are the same source as unwatched ones, and show more.
const UNWATCHED_ONE_IN: u8 = 8;
/// The C++ takes as long as the naive engine, and a test holds it to that on the whole hard suite.
const REFERENCE_ONE_IN: u8 = 16;

pub(crate) struct Choices<G> {
    /// The index of a SIMD level.
    pub level: usize,
    /// The case under one rule.
    pub case: Case<G>,
    pub watches_its_lane: bool,
    pub asks_the_reference: bool,
}

impl<G: Game> Choices<G> {
    /// `seed` is the number that follows a standard case in its input, or 0.
    pub fn of(case: &Case<G>, seed: u64, levels: usize) -> Self {
        let rng = &mut rng_for(FxBuildHasher.hash_one(case), seed);
        let variants = Rules::All.apply(*case);
        Self {
            level: rng.usize(..levels),
            case: variants[rng.usize(..variants.len())],
            watches_its_lane: rng.u8(..UNWATCHED_ONE_IN) > 0,
            asks_the_reference: rng.u8(..REFERENCE_ONE_IN) == 0,
        }
    }
}
