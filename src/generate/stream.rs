//! The cases of a run, in numbered blocks. A block depends only on the seed and its number, so the
//! number of threads or shards never changes what is played.

use std::path::PathBuf;

use crate::generate::climb::fresh_start;
use crate::generate::decks::{odd_case, rng_for, shuffled};
use crate::generate::rare::{filtered, nearby, promising, searched};
use crate::generate::suite::{self, Entry};
use crate::model::{Case, Game, Setting};
use crate::report::Shard;

pub(crate) const BLOCK: u64 = 256;
pub(crate) const SAVED: &str = "saved";
pub(crate) const UNIFORM: &str = "uniform";
pub(crate) const RARE: &str = "rare";
/// Marks a block whose outcomes are compared with the scout's, not the baseline's.
pub(crate) const SCREENED: &str = "screened";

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
    /// Standard decks for a run with no oracle to wait for, where making a case must be cheap.
    Quick,
}

/// How a block of fresh cases is made.
#[derive(Clone, Copy, PartialEq)]
enum Draw {
    Shuffled,
    Odd,
    Filtered,
    Searched,
    Promising,
    Nearby,
    Built,
}

impl Mix {
    /// Their number is prime, so that most numbers of shards give each shard every kind.
    fn turns(self) -> &'static [Draw] {
        use Draw::*;
        match self {
            Self::Uniform => &[Shuffled],
            Self::Standard => &[Shuffled, Searched, Searched, Shuffled, Filtered],
            Self::AnySize => &[Shuffled, Searched, Odd, Shuffled, Filtered],
            Self::Quick => &[
                Shuffled, Promising, Nearby, Shuffled, Promising, Built, Shuffled, Promising,
                Searched, Shuffled, Promising, Nearby, Shuffled, Promising, Built, Shuffled,
                Promising,
            ],
        }
    }
}

pub(crate) struct Stream<G> {
    seed: u64,
    mix: Mix,
    /// The number of cases over all shards.
    limit: u64,
    shard: Shard,
    suite: Vec<Entry<G>>,
    /// The suite's, which are the first promising cases.
    twins: Vec<Case<G>>,
}

impl<G: Game> Stream<G> {
    pub fn new(seed: u64, mix: Mix, limit: Option<u64>, shard: Shard) -> Self {
        let suite = if mix == Mix::Uniform { Vec::new() } else { suite::embedded() };
        let twins =
            suite.iter().filter(|_| mix == Mix::Quick).flat_map(|entry| G::twins(&entry.case));
        let twins = twins.filter(Case::is_standard).collect();
        Self { seed, mix, limit: limit.unwrap_or(u64::MAX), shard, suite, twins }
    }

    /// Two streams with the same seed, limit and description give the same cases.
    pub fn describe(&self) -> String {
        let decks = match self.mix {
            Mix::Uniform => "uniform",
            Mix::Standard | Mix::Quick => "standard",
            Mix::AnySize => "any",
        };
        let suite = sha1_smol::Sha1::from(G::HARD_SUITE).digest().to_string();
        format!("{decks} decks, suite {}, twindeck {}", &suite[..6], env!("CARGO_PKG_VERSION"))
    }

    /// The most cases in this shard's `nth` block, if it has one.
    pub fn size_of(&self, nth: u64) -> Option<usize> {
        let (number, hard) = (self.shard.pick(nth), self.suite.len() as u64);
        let start = self.past_suite(number).map_or(number * BLOCK, |fresh| hard + fresh * BLOCK);
        Some(self.limit.checked_sub(start).filter(|&left| left > 0)?.min(BLOCK) as usize)
    }

    fn past_suite(&self, number: u64) -> Option<u64> {
        number.checked_sub((self.suite.len() as u64).div_ceil(BLOCK))
    }

    /// This shard's `nth` block.
    pub fn block(&self, nth: u64) -> Option<Block<G>> {
        let (number, size) = (self.shard.pick(nth), self.size_of(nth)?);
        let Some(fresh) = self.past_suite(number) else {
            let entries = self.suite[(number * BLOCK) as usize..].iter().take(size);
            let cases = entries.map(|entry| entry.case).collect();
            return Some(Block { source: "hard suite", cases, saved_as: None });
        };
        let (source, mut cases) = self.draw(fresh);
        cases.truncate(size);
        Some(Block { source, cases, saved_as: None })
    }

    /// The `nth` block after the suite, and perhaps a few cases more.
    fn draw(&self, nth: u64) -> (&'static str, Vec<Case<G>>) {
        let (rng, size, turns) = (&mut rng_for(self.seed, nth), BLOCK as usize, self.mix.turns());
        let (lap, turn) = (nth as usize / turns.len(), nth as usize % turns.len());
        match turns[turn] {
            Draw::Shuffled => (UNIFORM, (0..size).map(|_| shuffled(rng)).collect()),
            Draw::Odd => {
                let full = G::STANDARD_DECK.len();
                let case = |nth: usize| {
                    let length = if nth.is_multiple_of(4) { full } else { rng.usize(1..=full) };
                    odd_case(rng, length, None)
                };
                ("odd or small", (0..size).map(case).collect())
            }
            Draw::Filtered => (RARE, filtered(rng, size)),
            Draw::Searched => (RARE, searched(rng, &self.suite, size)),
            Draw::Nearby => (RARE, nearby(rng, &self.suite, size)),
            Draw::Built => (RARE, (0..size).map(|_| fresh_start(rng)).collect()),
            Draw::Promising => {
                let among =
                    |turns: &[Draw]| turns.iter().filter(|&&draw| draw == Draw::Promising).count();
                let earlier = lap * among(turns) + among(&turns[..turn]);
                let mut cases = self.twins.chunks(size).nth(earlier).unwrap_or_default().to_vec();
                cases.extend(promising(rng, &self.suite, size - cases.len()));
                (RARE, cases)
            }
        }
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
