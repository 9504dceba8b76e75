//! Builds a deck backwards from what each pile should do in the first pass.
//!
//! Until the picked-up cards come round, each pile gets known places in the deck. So the builder
//! chooses which piles go in the third round, and lays out the others from the outside in: nothing
//! is picked up until one card, which then takes triple after triple.

use arrayvec::ArrayVec;
use fastrand::Rng;

use crate::games::ten_twenty_thirty::{Case, TenTwentyThirty};
use crate::model::Game;

pub(super) const PILES: usize = 7;
const CARDS: usize = 52;
const TRIES_PER_TRIPLE: usize = 64;
/// A place whose card is still to be chosen.
const OPEN: u8 = 0;

type Cards = ArrayVec<u8, CARDS>;

pub(crate) fn build(rng: &mut Rng) -> Option<Case> {
    let kept = rng.usize(1..=PILES).min(rng.usize(1..=PILES));
    let mut order: [usize; PILES] = std::array::from_fn(|pile| pile);
    rng.shuffle(&mut order);
    let (staying, going) = order.split_at_mut(kept);
    staying.sort_unstable();
    let dealt_to = dealing_order(staying);

    let mut unused = Cards::try_from(TenTwentyThirty::STANDARD_DECK).ok()?;
    rng.shuffle(&mut unused);
    let mut piles: [Cards; PILES] = Default::default();
    dealt_to.iter().for_each(|&pile| piles[pile].push(OPEN));
    for &pile in &*going {
        lay_out(rng, &mut piles[pile], 1, &mut unused);
    }
    for &pile in &*staying {
        let size = piles[pile].len();
        let height = size - rng.usize(..size).min(rng.usize(..size)).min(rng.usize(..size));
        let pick_ups = rng.usize(..=size / 2).min(height / 3);
        lay_out(rng, &mut piles[pile][..height], pick_ups, &mut unused);
    }
    piles.iter_mut().flatten().filter(|card| **card == OPEN).for_each(|card| {
        *card = unused.pop().unwrap_or(OPEN);
    });

    let mut piles = piles.map(Cards::into_iter);
    let cards: Cards = dealt_to.iter().filter_map(|&pile| piles[pile].next()).collect();
    Case::new(&[PILES as u8], &cards).ok()
}

/// The pile that gets each card of the first pass, if all but the `staying` go in the third round.
pub(super) fn dealing_order(staying: &[usize]) -> ArrayVec<usize, CARDS> {
    let three_rounds = (0..3 * PILES).map(|deal| deal % PILES);
    three_rounds.chain(staying.iter().copied().cycle()).take(CARDS).collect()
}

/// Fills the pile so that its last card starts `pick_ups` pick-ups and no other card starts one,
/// as far as the unused cards allow.
fn lay_out(rng: &mut Rng, pile: &mut [u8], pick_ups: usize, unused: &mut Cards) {
    let (mut front, mut end) = (0, pile.len());
    for _ in 0..pick_ups {
        // Three cards that lie together would have gone when they were dealt, so each triple
        // takes from the front.
        let from_front = rng.usize(1..=2);
        let places = [front, if from_front == 2 { front + 1 } else { end - 2 }, end - 1];
        let fits = |pile: &[u8]| is_triple(pile, places) && waits(&pile[..pile.len() - 1]);
        if !fill(rng, pile, &places, unused, fits) {
            break;
        }
        (front, end) = (front + from_front, end + from_front - 3);
    }
    let quiet = pile.len() - usize::from(pick_ups > 0);
    for place in front..end {
        fill(rng, pile, &[place], unused, |pile| waits(&pile[..quiet]));
    }
}

/// Moves unused cards to these places, if some are found with which the pile `fits`.
fn fill(
    rng: &mut Rng,
    pile: &mut [u8],
    places: &[usize],
    unused: &mut Cards,
    fits: impl Fn(&[u8]) -> bool,
) -> bool {
    for _ in 0..TRIES_PER_TRIPLE {
        places
            .iter()
            .for_each(|&place| pile[place] = unused.swap_remove(rng.usize(..unused.len())));
        if fits(pile) {
            return true;
        }
        unused.extend(places.iter().map(|&place| std::mem::replace(&mut pile[place], OPEN)));
    }
    false
}

/// Whether the cards chosen so far can be dealt with no pick-up.
fn waits(pile: &[u8]) -> bool {
    (2..pile.len()).all(|last| {
        let triples = [[0, 1, last], [0, last - 1, last], [last - 2, last - 1, last]];
        !triples.into_iter().any(|places| is_triple(pile, places))
    })
}

fn is_triple(pile: &[u8], places: [usize; 3]) -> bool {
    let cards = places.map(|place| pile[place]);
    cards.iter().sum::<u8>() % 10 == 0 && !cards.contains(&OPEN)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::ten_twenty_thirty::Naive;
    use crate::model::Engine;

    #[test]
    fn built_decks_are_standard_and_some_pick_up_thirty_cards_in_one_deal() {
        let (rng, mut most) = (&mut Rng::with_seed(1), 0);
        for _ in 0..3000 {
            let (case, mut before) = (build(rng).unwrap(), CARDS);
            assert!(case.is_standard(), "{case}");
            Naive.play_showing(&case, &mut |state| {
                most = most.max(state.deck().len() + 1 - before);
                before = state.deck().len();
            });
        }
        assert!(most >= 30, "{most}");
    }
}
