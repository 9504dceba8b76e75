//! Builds a deck by playing the first player's game backwards from an empty hand.
//!
//! Undoing a miss moves the bottom card to the top, which is possible unless that card equals the
//! count. Undoing a hit puts a card equal to the count on top, if one is left. So the builder
//! chooses how long each hit takes, and can ask for waits that no shuffle has.

use arrayvec::ArrayVec;
use fastrand::Rng;

use crate::games::hit_or_miss::Case;

pub(super) const RANKS: usize = 13;
pub(super) const CARDS: usize = 4 * RANKS;

/// The first player, part of the way back. Cards and counts run from 0 here.
#[derive(Clone)]
pub(super) struct Player {
    pub hand: ArrayVec<u8, CARDS>,
    /// The one said next.
    count: usize,
    unused: [u8; RANKS],
}

pub(crate) fn build(rng: &mut Rng) -> Option<Case> {
    // One deck has slow hits throughout, another quick ones, another a mixture.
    let (slowest_share, quickest_share) = (rng.f64().sqrt(), rng.f64());
    let mut player = Player::at_the_end(rng);
    for _ in 0..CARDS {
        let waits: Vec<usize> = player.waits().collect();
        let misses = if rng.f64() < slowest_share {
            waits.last()
        } else if rng.f64() < quickest_share {
            waits.first()
        } else {
            rng.choice(&waits)
        };
        player = player.before_hit(*misses?);
    }
    player.at_the_start()?.as_case(rng.u8(1..=10))
}

impl Player {
    pub fn at_the_end(rng: &mut Rng) -> Self {
        Self { hand: ArrayVec::new(), count: rng.usize(..RANKS), unused: [4; RANKS] }
    }

    /// With these cards left, and the count about to start again.
    pub fn holding(hand: &[u8]) -> Self {
        let mut unused = [4; RANKS];
        for &card in hand {
            unused[usize::from(card)] -= 1;
        }
        Self { hand: hand.iter().copied().collect(), count: 0, unused }
    }

    /// Each number of misses that could lie between here and the hit before.
    pub fn waits(&self) -> impl Iterator<Item = usize> {
        self.possible_misses().filter(|misses| self.unused[self.earlier(misses + 1)] > 0)
    }

    /// Undoes one of the [`waits`](Self::waits), and the hit before it.
    pub fn before_hit(&self, misses: usize) -> Self {
        let mut player = Self { count: self.earlier(misses + 1), ..self.clone() };
        player.hand.rotate_right(misses % self.hand.len().max(1));
        player.unused[player.count] -= 1;
        player.hand.insert(0, player.count as u8);
        player
    }

    /// Undoes this many misses, if so many could have led here.
    pub fn before_misses(&self, misses: usize) -> Option<Self> {
        self.possible_misses().nth(misses)?;
        let mut player = Self { count: self.earlier(misses), ..self.clone() };
        player.hand.rotate_right(misses % self.hand.len().max(1));
        Some(player)
    }

    /// Undoes as many misses as lead back to the first count, if any do.
    pub fn at_the_start(self) -> Option<Self> {
        let misses = self.possible_misses().filter(|&misses| self.earlier(misses) == 0).last()?;
        self.before_misses(misses)
    }

    /// The game from here on, with the cards renumbered so that the count starts at 1.
    pub fn as_case(&self, players: u8) -> Option<Case> {
        let value = |&card: &u8| ((usize::from(card) + RANKS - self.count) % RANKS) as u8 + 1;
        let cards: ArrayVec<u8, CARDS> = self.hand.iter().map(value).collect();
        Case::new(&[players, RANKS as u8, 0], &cards).ok()
    }

    fn earlier(&self, moves: usize) -> usize {
        (self.count + RANKS - moves % RANKS) % RANKS
    }

    /// Each number of misses in a row that could have led to this hand, from 0 up. An empty hand
    /// says no count at all.
    fn possible_misses(&self) -> impl Iterator<Item = usize> {
        let from_bottom = self.hand.iter().rev().cycle().take(RANKS * self.hand.len());
        let missed = |&(&card, moves): &(&u8, usize)| usize::from(card) != self.earlier(moves);
        std::iter::once(0).chain(from_bottom.zip(1..).take_while(missed).map(|(_, moves)| moves))
    }
}
