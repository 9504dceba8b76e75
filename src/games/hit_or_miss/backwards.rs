//! Builds a deck by playing the first player's game backwards from an empty hand.
//!
//! Undoing a miss moves the bottom card to the top, which is possible unless that card equals the
//! count. Undoing a hit puts a card equal to the count on top, if one is left. So the builder
//! chooses how long each hit takes, and can ask for waits that no shuffle has.

use std::collections::VecDeque;

use fastrand::Rng;

use super::Case;

const RANKS: usize = 13;

pub(super) fn build(rng: &mut Rng) -> Option<Case> {
    // One deck has slow hits throughout, another quick ones, another a mixture.
    let (slowest_share, quickest_share) = (rng.f64().sqrt(), rng.f64());
    let mut unused = [4; RANKS];
    // Cards and counts run from 0 here. `count` is the one said next.
    let (mut hand, mut count) = (VecDeque::new(), rng.usize(..RANKS));
    while hand.len() < 4 * RANKS {
        let usable = |&misses: &usize| unused[earlier(count, misses + 1)] > 0;
        let waits: Vec<usize> = (0..=possible_misses(&hand, count)).filter(usable).collect();
        let misses = if rng.f64() < slowest_share {
            *waits.last()?
        } else if rng.f64() < quickest_share {
            *waits.first()?
        } else {
            *rng.choice(&waits)?
        };
        hand.rotate_right(misses % hand.len().max(1));
        count = earlier(count, misses + 1);
        unused[count] -= 1;
        hand.push_front(count);
    }
    let to_first_count = |&misses: &usize| earlier(count, misses) == 0;
    let misses = (0..=possible_misses(&hand, count)).rfind(to_first_count)?;
    hand.rotate_right(misses % hand.len());
    let cards: Vec<u8> = hand.iter().map(|&card| card as u8 + 1).collect();
    Case::new(&[rng.u8(1..=10), RANKS as u8, 0], &cards).ok()
}

fn earlier(count: usize, moves: usize) -> usize {
    (count + RANKS - moves % RANKS) % RANKS
}

/// How many misses in a row could have led to this hand. An empty hand says no count at all.
fn possible_misses(hand: &VecDeque<usize>, count: usize) -> usize {
    let from_bottom = hand.iter().rev().cycle().take(RANKS * hand.len());
    from_bottom.zip(1..).take_while(|&(&card, moves)| card != earlier(count, moves)).count()
}
