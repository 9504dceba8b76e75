//! Describes each deal in a line or a few, for snapshots.

use crate::games::ten_twenty_thirty::deals::{Deal, deals, opening};
use crate::games::ten_twenty_thirty::{Case, State};
use crate::model::case::spaced;
use crate::text::Digest;

/// Each state's lines.
pub(crate) fn describe(case: &Case, states: &[State]) -> Vec<Vec<String>> {
    let mut described = Vec::new();
    for (deal, after) in deals(&opening(case), states).zip(states) {
        described.push(deal.and_then(lines).unwrap_or_else(|| vec![no_deal(after)]));
    }
    described
}

/// `None` unless the deal and its pick-ups turn the one table into exactly the other.
fn lines(deal: Deal) -> Option<Vec<String>> {
    let Deal { card, pile, after, .. } = deal;
    if *after != table_after(&deal) {
        return None;
    }
    let title = format!("deal {}", after.deal);
    let mut lines = vec![format!("{title}: {card} onto pile {pile}")];
    for pick_up in deal.pick_ups()? {
        let (cards, rule) = (spaced(&pick_up.cards), pick_up.rule);
        lines.push(format!("{title}: pile {pile} gives up {cards} by rule {rule}"));
    }
    if deal.empties_pile() {
        lines.push(format!("{title}: pile {pile} is gone"));
    }
    Some(lines)
}

/// The table, if the deal changed nothing but the deck and its own pile.
fn table_after(deal: &Deal) -> State {
    let mut piles: Vec<_> = deal.before.piles().collect();
    let mut next_pile = usize::from(deal.before.next_pile);
    if deal.empties_pile() {
        piles.remove(next_pile);
    } else {
        piles[next_pile] = deal.pile_after();
        next_pile += 1;
    }
    let deck = [&deal.before.deck()[1..], deal.taken.as_flattened()].concat();
    // A faulty engine's cards may be more than a state holds.
    if deck.len() + piles.concat().len() > deal.before.cards.len() {
        return deal.before.clone();
    }
    State::new(deal.before.deal + 1, deck, piles.iter().copied(), next_pile % piles.len().max(1))
}

fn no_deal(after: &State) -> String {
    let mut digest = Digest::default();
    digest.add(&[&after.cards[..], &after.ends, &[after.next_pile]].concat());
    format!("deal {}: no deal leads to this table ({digest})", after.deal)
}
