//! Numbers every deck of a small game.

use crate::model::{Block, PlainGame, Shard, Source};

/// Small games are quick, so their blocks are larger than others.
const BLOCK: u128 = 1024;

/// A set of decks, in dictionary order.
#[derive(Clone, Copy)]
pub(crate) enum SmallDecks {
    /// Every sequence of `cards` values from 1 to `values`.
    Sequences { values: u8, cards: u8 },
    /// Every distinct ordering of `suits` copies of each of `ranks` values.
    Orderings { ranks: u8, suits: u8 },
}

impl SmallDecks {
    /// `None` if there are too many even to count.
    pub fn count(self) -> Option<u128> {
        match self {
            Self::Sequences { values, cards } => u128::from(values).checked_pow(cards.into()),
            Self::Orderings { ranks, suits } => {
                // The multinomial coefficient, a card at a time, so that each division is exact.
                let mut count: u128 = 1;
                for placed in 0..u128::from(ranks) * u128::from(suits) {
                    let copies = placed % u128::from(suits) + 1;
                    count = count.checked_mul(placed + 1)? / copies;
                }
                Some(count)
            }
        }
    }

    /// The deck numbered `index` of `count`.
    fn deck(self, mut index: u64, mut count: u64) -> Vec<u8> {
        // For each value, the copies left, or `None` for as many as are wanted.
        let (length, mut stock) = match self {
            Self::Sequences { values, cards } => (cards, vec![None; values.into()]),
            Self::Orderings { ranks, suits } => {
                (ranks * suits, vec![Some(u64::from(suits)); ranks.into()])
            }
        };
        let values = stock.len() as u64;
        let mut deck = Vec::with_capacity(length.into());
        for left in (1..=u64::from(length)).rev() {
            for (copies, value) in stock.iter_mut().zip(1..) {
                let starting_with_it =
                    copies.map_or(count / values, |copies| count * copies / left);
                if index < starting_with_it {
                    count = starting_with_it;
                    *copies = copies.map(|copies| copies - 1);
                    deck.push(value);
                    break;
                }
                index -= starting_with_it;
            }
        }
        deck
    }

    /// A shard's `nth` block. The settings must suit the decks, and their count be far below 2^64.
    pub fn block(
        self,
        game: &'static PlainGame,
        settings: &[u8],
        shard: Shard,
        nth: u64,
    ) -> Option<Block> {
        let (count, start) = (self.count()?, u128::from(shard.pick(nth)) * BLOCK);
        let case = |index: u128| game.trusted(settings, &self.deck(index as u64, count as u64));
        let cases = (start..count.min(start + BLOCK)).map(case).collect();
        (start < count).then_some(Block::new(Source::EveryDeck, cases))
    }
}
