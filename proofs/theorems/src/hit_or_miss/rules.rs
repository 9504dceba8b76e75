//! One player of Hit or Miss. It is `naive::play_one_player`, with each `if` turned into a choice
//! between values. It is trusted, and enumerated against the naive engine.

use symbolic::{Bit, Byte, List, Word};

/// Wide enough for the stall rule's highest limit, which is 13 times 52.
pub type Steps = Word<11>;

#[derive(Clone)]
pub struct Player {
    /// Top card first.
    pub hand: List,
    pub count: Byte,
    /// The moves since the last hit, and whether the stall rule has given up.
    pub steps: Steps,
    pub has_stalled: Bit,
}

impl Player {
    pub fn new(hand: List, count: Byte) -> Self {
        Self { hand, count, steps: 0.into(), has_stalled: Bit::FALSE }
    }

    /// Plays the top card, if there is one, against the count. Gives the card if it hits, or else 0.
    pub fn make_move(&mut self, ranks: usize) -> Byte {
        let moves = !self.hand.is_empty();
        let card = self.hand.pop_front_if(moves);
        let hits = moves & card.is(self.count);
        self.hand.push_if(moves & !hits, card);
        let next_count = self.count.is(ranks).pick(1, self.count + 1);
        self.count = moves.pick(next_count, self.count);

        self.steps = hits.pick(0, self.steps);
        let limit: Steps = self.hand.len.resize().times(ranks);
        self.has_stalled = self.has_stalled | (moves & limit.is_below(self.steps));
        self.steps = self.steps + moves.pick(1, 0);
        hits.pick(card, 0)
    }

    /// A 0 is no card.
    pub fn receive(&mut self, card: Byte) {
        self.hand.push_if(!card.is(0), card);
    }
}
