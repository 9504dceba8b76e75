//! The cases of a run, in numbered blocks. A block depends only on the seed and its number, so the
//! number of threads or shards never changes what is played.

use std::path::PathBuf;

use crate::report::Shard;
use crate::search::decks::{odd_case, rng_for, shuffled};
use crate::search::rare::{filtered, searched};
use crate::search::suite::{self, Entry};
use crate::{Case, Game, Setting};

pub(crate) const BLOCK: u64 = 256;
pub(crate) const SAVED: &str = "saved";
pub(crate) const UNIFORM: &str = "uniform";

pub(crate) struct Block<G> {
    /// Where the cases come from, as reports name it.
    pub source: &'static str,
    pub cases: Vec<Case<G>>,
    pub saved_as: Option<PathBuf>,
}

/// Which cases a run draws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mix {
    Uniform,
    /// The hard suite, then uniform and rare standard decks in turn.
    Standard,
    /// The same, with odd decks and small games too.
    AnySize,
}

pub(crate) struct Stream<G> {
    seed: u64,
    mix: Mix,
    /// The number of cases over all shards.
    limit: u64,
    shard: Shard,
    suite: Vec<Entry<G>>,
}

impl<G: Game> Stream<G> {
    pub fn new(seed: u64, mix: Mix, limit: Option<u64>, shard: Shard) -> Self {
        let suite = if mix == Mix::Uniform { Vec::new() } else { suite::embedded() };
        Self { seed, mix, limit: limit.unwrap_or(u64::MAX), shard, suite }
    }

    /// Two streams with the same seed, limit and description give the same cases.
    pub fn describe(&self) -> String {
        let decks = match self.mix {
            Mix::Uniform => "uniform",
            Mix::Standard => "standard",
            Mix::AnySize => "any",
        };
        let suite = sha1_smol::Sha1::from(G::HARD_SUITE).digest().to_string();
        format!("{decks} decks, suite {}, twindeck {}", &suite[..6], env!("CARGO_PKG_VERSION"))
    }

    /// This shard's `nth` block.
    pub fn block(&self, nth: u64) -> Option<Block<G>> {
        let (number, hard) = (self.shard.pick(nth), self.suite.len() as u64);
        let fresh = number.checked_sub(hard.div_ceil(BLOCK));
        let start = fresh.map_or(number * BLOCK, |fresh| hard + fresh * BLOCK);
        let size = self.limit.checked_sub(start).filter(|&left| left > 0)?.min(BLOCK) as usize;
        let Some(fresh) = fresh else {
            let cases =
                self.suite[start as usize..].iter().take(size).map(|entry| entry.case).collect();
            return Some(Block { source: "hard suite", cases, saved_as: None });
        };
        let rng = &mut rng_for(self.seed, fresh);
        // Five is prime, so that every shard gets every source unless there are 5, 10... shards.
        let (source, mut cases) = match (self.mix, fresh % 5) {
            (Mix::Uniform, _) | (_, 0 | 3) => (UNIFORM, (0..size).map(|_| shuffled(rng)).collect()),
            (Mix::AnySize, 2) => {
                let full = G::STANDARD_DECK.len();
                let case = |nth: usize| {
                    let length = if nth.is_multiple_of(4) { full } else { rng.usize(1..=full) };
                    odd_case(rng, length, None)
                };
                ("odd or small", (0..size).map(case).collect())
            }
            (_, 4) => ("rare", filtered(rng, BLOCK as usize)),
            _ => ("rare", searched(rng, &self.suite, BLOCK as usize)),
        };
        cases.truncate(size);
        Some(Block { source, cases, saved_as: None })
    }
}

/// Which variants of a game's rules a run plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rules {
    /// Each case as it comes.
    AsGiven,
    /// Only the variant with this index.
    Only(u8),
    /// Each case as it comes, which is the one counted, and then under every other variant.
    All,
}

fn rules<G: Game>() -> impl Iterator<Item = (usize, &'static Setting)> {
    G::SETTINGS.iter().enumerate().filter(|(_, setting)| setting.is_rule())
}

impl Rules {
    /// The case that is counted.
    pub fn first<G: Game>(self, case: Case<G>) -> Case<G> {
        match self {
            Self::Only(variant) => {
                rules::<G>().fold(case, |case, (index, _)| case.with_setting(index, variant))
            }
            _ => case,
        }
    }

    pub fn apply<G: Game>(self, case: Case<G>) -> impl Iterator<Item = Case<G>> {
        let first = self.first(case);
        let others =
            rules::<G>().filter(move |_| self == Self::All).flat_map(move |(index, setting)| {
                setting.legal.clone().map(move |variant| case.with_setting(index, variant))
            });
        std::iter::once(first).chain(others.filter(move |other| *other != first))
    }

    /// Such as `give-up exact and stall`; empty for a game with no choice of rules.
    pub fn describe<G: Game>(self) -> String {
        let describe = |setting: &Setting| match self {
            Self::AsGiven => None,
            Self::Only(variant) => {
                Some(format!("{} {}", setting.name, setting.variants.get(usize::from(variant))?))
            }
            Self::All => setting
                .is_rule()
                .then(|| format!("{} {}", setting.name, setting.variants.join(" and "))),
        };
        G::SETTINGS.iter().filter_map(describe).collect::<Vec<_>>().join(", ")
    }
}
