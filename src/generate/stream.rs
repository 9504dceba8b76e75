//! The cases of a run, in numbered blocks. A block depends only on the seed and its number, so the
//! number of threads or shards never changes what is played.

use fastrand::Rng;

use super::climb::fresh_start;
use super::rare::{filtered, nearby, promising, searched};
use super::suite::{self, Entry};
use crate::model::random::{odd_case, rng_for, shuffled};
use crate::model::{Block, PlainCase, PlainGame, Shard, Source};

/// One block in this many is drawn while endgames last. They are short games, so that block still
/// takes most of the time. The number is prime, like that of a mix's turns.
const ENDGAME_ROUND: u64 = 7;
/// A run of few cases meets every kind of drawn block before any endgame.
const BLOCKS_BEFORE_ENDGAMES: u64 = 17;

/// Which cases a run draws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mix {
    Uniform,
    /// The hard suite, then uniform and rare standard decks in turn.
    Standard,
    /// The same, with odd decks and small games too.
    AnySize,
    /// Standard decks and all the endgames, for a run with no oracle to wait for, where making a
    /// case must be cheap.
    Quick,
    /// Nearly all shuffles, for lanes that play a game in less time than a rare one takes to make.
    Bulk,
}

/// How a block of fresh cases is made. The functions of the same names say more.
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
            Self::Bulk => {
                &const {
                    let mut turns = [Shuffled; 31];
                    turns[7] = Nearby;
                    turns[23] = Built;
                    turns
                }
            }
        }
    }
}

pub(crate) struct Stream {
    game: &'static PlainGame,
    seed: u64,
    mix: Mix,
    /// The number of cases over all shards.
    limit: u64,
    shard: Shard,
    suite: Vec<Entry>,
    /// The suite's twins, which are the first promising cases.
    twins: Vec<PlainCase>,
}

impl Stream {
    pub fn new(
        game: &'static PlainGame,
        seed: u64,
        mix: Mix,
        limit: Option<u64>,
        shard: Shard,
    ) -> Self {
        let suite = if mix == Mix::Uniform { Vec::new() } else { suite::embedded(game) };
        let mut twins = Vec::new();
        if mix == Mix::Quick {
            twins.extend(suite.iter().flat_map(|entry| (game.twins)(&entry.case)));
            twins.retain(PlainCase::is_standard);
        }
        Self { game, seed, mix, limit: limit.unwrap_or(u64::MAX), shard, suite, twins }
    }

    /// Two streams with the same seed, limit and description give the same cases.
    pub fn describe(&self) -> String {
        let decks = match self.mix {
            Mix::Uniform => "uniform",
            Mix::Standard | Mix::Quick | Mix::Bulk => "standard",
            Mix::AnySize => "any",
        };
        let suite = sha1_smol::Sha1::from(self.game.hard_suite).digest().to_string();
        format!("{decks} decks, suite {}, twindeck {}", &suite[..6], env!("CARGO_PKG_VERSION"))
    }

    /// The number of cases in the hard suite, if the stream starts with one.
    pub fn suite_size(&self) -> Option<u64> {
        (!self.suite.is_empty()).then_some(self.suite.len() as u64)
    }

    /// The number of blocks that the suite fills.
    pub fn suite_blocks(&self) -> u64 {
        self.suite.len().div_ceil(Block::SIZE) as u64
    }

    /// This shard's `nth` block, unless the limit comes before it.
    pub fn block(&self, nth: u64) -> Option<Block> {
        let size = Block::SIZE as u64;
        let number = self.shard.pick(nth);
        let fresh_number = number.checked_sub(self.suite_blocks());
        let cases_before = match fresh_number {
            None => number * size,
            Some(fresh) => self.suite.len() as u64 + fresh * size,
        };
        if cases_before >= self.limit {
            return None;
        }
        let mut block = match fresh_number {
            None => {
                let entries = self.suite[cases_before as usize..].iter().take(size as usize);
                Block::new(Source::HardSuite, entries.map(|entry| entry.case).collect())
            }
            Some(fresh) => self.after_the_suite(fresh),
        };
        block.cases.truncate(size.min(self.limit - cases_before) as usize);
        Some(block)
    }

    /// Rounds of endgames and one drawn block, and once the endgames run out only drawn blocks.
    fn after_the_suite(&self, nth: u64) -> Block {
        let (game, size) = (self.game, Block::SIZE as u64);
        let blocks = if self.mix == Mix::Quick { game.endgame_count.div_ceil(size) } else { 0 };
        let since_the_first_round = nth.saturating_sub(BLOCKS_BEFORE_ENDGAMES);
        let rounds_begun = since_the_first_round.div_ceil(ENDGAME_ROUND);
        // The first block of each round is a drawn one.
        let endgame_blocks_before = blocks.min(since_the_first_round - rounds_begun);
        let starts_a_round = since_the_first_round.is_multiple_of(ENDGAME_ROUND);
        let have_run_out = endgame_blocks_before == blocks;
        if starts_a_round || have_run_out {
            return self.draw(nth - endgame_blocks_before);
        }
        // Runs that end before the list does start at different places in it.
        let start = (self.seed % blocks + endgame_blocks_before) % blocks * size;
        let mut cases = (game.endgames)(start..game.endgame_count.min(start + size));
        // Counting cases needs full blocks.
        cases.extend((game.endgames)(0..size - cases.len() as u64));
        Block::new(Source::Endgame, cases)
    }

    /// The `nth` drawn block, and perhaps a few cases more.
    fn draw(&self, nth: u64) -> Block {
        let (game, rng) = (self.game, &mut rng_for(self.seed, nth));
        let size = Block::SIZE;
        let turns = self.mix.turns();
        let (source, cases) = match turns[nth as usize % turns.len()] {
            Draw::Shuffled => (Source::Uniform, (0..size).map(|_| shuffled(game, rng)).collect()),
            Draw::Odd => (Source::OddOrSmall, odd(game, rng, size)),
            Draw::Filtered => (Source::Rare, filtered(game, rng, size)),
            Draw::Searched => (Source::Rare, searched(game, rng, &self.suite, size)),
            Draw::Nearby => (Source::Rare, nearby(game, rng, &self.suite, size)),
            Draw::Built => (Source::Rare, (0..size).map(|_| fresh_start(game, rng)).collect()),
            Draw::Promising => {
                let unused_twins = self.twins.chunks(size).nth(self.promising_blocks_before(nth));
                let mut cases = unused_twins.unwrap_or_default().to_vec();
                cases.extend(promising(game, rng, &self.suite, size - cases.len()));
                (Source::Rare, cases)
            }
        };
        Block::new(source, cases)
    }

    fn promising_blocks_before(&self, nth: u64) -> usize {
        let turns = self.mix.turns();
        let among = |turns: &[Draw]| turns.iter().filter(|&&draw| draw == Draw::Promising).count();
        let (laps, turn) = (nth as usize / turns.len(), nth as usize % turns.len());
        laps * among(turns) + among(&turns[..turn])
    }
}

/// Decks of few values and of any length.
fn odd(game: &'static PlainGame, rng: &mut Rng, count: usize) -> Vec<PlainCase> {
    /// Chance would seldom give the full length, which is the one that a judge's format carries.
    const FULL_LENGTH_ONE_IN: usize = 4;
    let full = game.standard_deck.len();
    let mut cases = Vec::new();
    for nth in 0..count {
        let length = if nth % FULL_LENGTH_ONE_IN == 0 { full } else { rng.usize(1..=full) };
        cases.push(odd_case(game, rng, length, None));
    }
    cases
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashSet;

    use super::*;
    use crate::games::HitOrMiss;
    use crate::model::{Game, to_plain};

    #[test]
    fn a_quick_stream_gives_every_endgame_and_then_no_more() {
        let stream =
            Stream::new(PlainGame::of::<HitOrMiss>(), 1000, Mix::Quick, None, Shard::WHOLE);
        let mut missing: FxHashSet<_> =
            to_plain(&HitOrMiss::endgames(0..HitOrMiss::ENDGAMES)).into_iter().collect();
        let mut nth = 0;
        while !missing.is_empty() && nth < 2000 {
            nth += if (nth + 1) % ENDGAME_ROUND == 0 { 2 } else { 1 };
            let block = stream.after_the_suite(BLOCKS_BEFORE_ENDGAMES + nth);
            assert_eq!((block.source, block.cases.len()), (Source::Endgame, 256));
            block.cases.iter().for_each(|case| _ = missing.remove(case));
        }
        assert!(missing.is_empty());
        nth += BLOCKS_BEFORE_ENDGAMES;
        assert!(
            (nth + 1..nth + 9).all(|nth| stream.after_the_suite(nth).source != Source::Endgame)
        );
    }
}
