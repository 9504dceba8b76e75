//! Builds decks whose cycle starts within the first rounds, which no shuffle or small change gives.
//!
//! On a cycle, the bottom of the deck is made of picked-up triples. So a state of a known cycle can
//! be dealt afresh: those triples become the piles that go in the third round.

use fastrand::Rng;

use super::backwards::{self, PILES, dealing_order};
use crate::games::ten_twenty_thirty::deals::{cycle_start, played};
use crate::games::ten_twenty_thirty::{Case, Fast, Outcome, State, TenTwentyThirty};
use crate::generate::suite::hard_suite;
use crate::model::Engine;

const DECKS_GIVEN: usize = 1024;

/// Looks for draws among the hard suite and `games` built decks, and gives the decks that reach
/// their cycles soonest.
pub(crate) fn search(rng: &mut Rng, games: usize) -> Vec<Case> {
    let mut cases: Vec<_> = hard_suite::<TenTwentyThirty>().into_iter().take(games).collect();
    cases.extend((cases.len()..games).filter_map(|_| backwards::build(rng)));
    let mut found = Vec::new();
    for (case, outcome) in cases.iter().zip(Fast::default().play_batch(&cases)) {
        if !matches!(outcome, Outcome::Draw(_)) {
            continue;
        }
        let mut states = Vec::new();
        Fast::default().play_showing(case, &mut |state| states.push(state.clone()));
        let states = played(&states, outcome);
        let cycle = &states[cycle_start(states).unwrap_or(0)..];
        let soonest = cycle.iter().filter_map(dealt_afresh).min_by_key(|fresh| fresh.deals);
        found.extend(soonest);
    }
    found.sort_by_key(|fresh| fresh.deals);
    found.into_iter().take(DECKS_GIVEN).map(|fresh| fresh.case).collect()
}

/// A deck, and the deals after which it should show the state that it was made from.
struct Fresh {
    case: Case,
    deals: usize,
}

/// The leftmost piles go and the others pick nothing up, so those must be of nearly one height.
fn dealt_afresh(state: &State) -> Option<Fresh> {
    let staying = state.piles().len();
    let going = PILES - staying;
    let (top, triples) = state.deck().split_at(state.deck().len().checked_sub(3 * going)?);
    let deals = triples.len() + state.piles().map(<[u8]>::len).sum::<usize>();
    let order = dealing_order(&Vec::from_iter(going..PILES));

    // Which staying pile is leftmost does not matter, as long as the right one is next.
    let next = order.get(deals)?.checked_sub(going)?;
    let first = (usize::from(state.next_pile) + staying - next) % staying;
    let mut piles: Vec<_> = triples.chunks(3).map(<[u8]>::iter).collect();
    piles.extend((0..staying).map(|nth| state.pile((first + nth) % staying).iter()));

    let mut cards = Vec::new();
    for &pile in &order[..deals] {
        cards.push(*piles[pile].next()?);
    }
    cards.extend(top);
    Some(Fresh { case: Case::new(&[PILES as u8], &cards).ok()?, deals })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::play_out;

    #[test]
    fn the_first_decks_given_are_standard_and_on_their_cycle_by_deal_twenty() {
        for case in &search(&mut Rng::with_seed(1), 10_000)[..5] {
            let (answer, moves) = play_out(&case.plain()).unwrap();
            let (outcome, states) = (answer.outcome::<TenTwentyThirty>(), moves.states());
            assert!(case.is_standard() && matches!(outcome, Outcome::Draw(_)), "{case}");
            assert!(cycle_start(states).unwrap() <= 20, "{case}");
        }
    }
}
