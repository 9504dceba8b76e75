//! Samples decks for cycles that start late.
//!
//! Play on two piles takes longest to settle, and a shuffle seldom gets down to two. So these decks
//! lose five piles in the third round, and are otherwise shuffled.

use fastrand::Rng;

use super::backwards::PILES;
use crate::games::ten_twenty_thirty::{Case, Fast, Outcome, TenTwentyThirty};
use crate::model::Engine;
use crate::model::PlainGame;
use crate::model::random::{shuffle, shuffled};

const GOING: usize = PILES - 2;
/// The cards up to the one that takes the last of those piles.
const OPENING: usize = 2 * PILES + GOING;
/// Enough to keep the lanes full.
const DECKS_PER_OPENING: usize = 4096;
const DECKS_GIVEN: usize = 64;

/// The longest draws among about `games` such decks.
pub(crate) fn search(rng: &mut Rng, games: usize) -> Vec<Case> {
    let mut draws = Vec::new();
    for _ in 0..games / DECKS_PER_OPENING {
        let mut case = opening(rng);
        let redrawn = |_| {
            shuffle(rng, &mut case.cards_mut()[OPENING..]);
            case
        };
        let cases: Vec<_> = (0..DECKS_PER_OPENING).map(redrawn).collect();
        for (case, outcome) in cases.iter().zip(Fast::default().play_batch(&cases)) {
            if let Outcome::Draw(deals) = outcome {
                draws.push((deals, *case));
            }
        }
        draws.sort_by_key(|&(deals, _)| std::cmp::Reverse(deals));
        draws.truncate(DECKS_GIVEN);
    }
    draws.into_iter().map(|(_, case)| case).collect()
}

fn opening(rng: &mut Rng) -> Case {
    let mut case: Case = shuffled(PlainGame::of::<TenTwentyThirty>(), rng).typed();
    let cards = case.cards_mut();
    for pile in 0..GOING {
        let places = [pile, pile + PILES, pile + 2 * PILES];
        while places.iter().map(|&place| cards[place]).sum::<u8>() % 10 != 0 {
            cards.swap(places[rng.usize(..3)], rng.usize(OPENING..cards.len()));
        }
    }
    case
}
