//! The cards on their way from one player to the next, in every lane.

use super::row::{LANES, Row};

/// The rounds between looks at whether play is over and how many rows the hands need.
pub(super) const BLOCK: usize = 16;

pub(super) type Block = [Row; BLOCK];

/// For each round, the card that each lane passes on, or 0.
#[derive(Default)]
pub(super) struct Tape(Vec<Block>);

impl Tape {
    /// Writes a lane's cards, each with its round, which is at most `last_round`.
    pub(super) fn put(
        &mut self,
        lane: usize,
        last_round: usize,
        cards: impl Iterator<Item = (usize, u8)>,
    ) {
        self.block(last_round / BLOCK);
        let rounds = self.0.as_flattened_mut();
        for (round, card) in cards {
            debug_assert_eq!(rounds[round][lane], 0, "a player passes on one card a round");
            rounds[round][lane] = card;
        }
    }

    pub(super) fn blocks(&self) -> usize {
        self.0.len()
    }

    /// Lengthens the tape if it does not reach this block.
    #[inline(always)]
    pub(super) fn block(&mut self, index: usize) -> &mut Block {
        if index >= self.0.len() {
            self.0.resize(index + 1, [[0; LANES]; BLOCK]);
        }
        &mut self.0[index]
    }

    pub(super) fn truncate(&mut self, blocks: usize) {
        self.0.truncate(blocks);
    }
}
