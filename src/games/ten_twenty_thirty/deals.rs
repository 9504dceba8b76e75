//! Works out what a deal did from the states around it, for traces, snapshots and measures.
//!
//! The states may be a faulty engine's, so this reads off what happened and enforces no rule.

use arrayvec::ArrayVec;

use super::{Case, Outcome, State};
use crate::model::case::MAX_CARDS;

/// How many cards each pick-up rule takes from the front of a pile, in the order that they are tried.
const FROM_FRONT: [usize; 3] = [2, 1, 0];

/// One deal and its pick-ups.
pub(super) struct Deal<'a> {
    pub card: u8,
    /// The pile's place in the starting row, from 1.
    pub pile: usize,
    /// The pile before the card landed on it.
    pub pile_before: &'a [u8],
    /// The triples that went under the deck, in order.
    pub taken: &'a [[u8; 3]],
    pub before: &'a State,
    pub after: &'a State,
}

/// One triple leaving a pile.
pub(super) struct PickUp {
    pub cards: [u8; 3],
    /// From 1, in the order that the rules are tried.
    pub rule: usize,
    /// How many of the three rules would have applied.
    pub choices: usize,
    pub pile_size: usize,
}

type PickUps = ArrayVec<PickUp, { MAX_CARDS / 3 }>;

/// The piles' places in the starting row, from 1. A pile keeps its number when another goes.
pub(super) struct PileNumbers(ArrayVec<usize, 7>);

impl PileNumbers {
    pub fn new(first: &State) -> Self {
        Self((1..=first.piles().len()).collect())
    }

    /// The number of the pile at this index among those that remain.
    pub fn of(&self, index: usize) -> usize {
        self.0.get(index).copied().unwrap_or(index + 1)
    }

    pub fn follow(&mut self, before: &State, after: &State) {
        let dealt_to = usize::from(before.next_pile);
        let is_next_deal = after.deal == before.deal + 1;
        if is_next_deal && after.pile_count + 1 == before.pile_count && dealt_to < self.0.len() {
            self.0.remove(dealt_to);
        } else if after.pile_count != before.pile_count {
            // There is no telling which piles went.
            *self = Self::new(after);
        }
    }
}

/// The table before the first deal.
pub(super) fn opening(case: &Case) -> State {
    State::new(0, case.cards(), (0..case.piles()).map(|_| [0u8; 0]), 0)
}

/// The states up to the end of the game: an engine may have played on to confirm a cycle.
pub(super) fn played(states: &[State], outcome: Outcome) -> &[State] {
    &states[..states.len().min(outcome.deals() as usize)]
}

/// For a draw, the deal after which the last state was first seen.
pub(super) fn cycle_start(states: &[State]) -> Option<usize> {
    let (last, earlier) = states.split_last()?;
    earlier
        .iter()
        .position(|state| state.ends == last.ends && state.cards == last.cards)
        .map(|at| at + 1)
}

/// The deal that leads to each state, or `None` where there was no card or no pile to deal to.
pub(super) fn deals<'a>(
    opening: &'a State,
    states: &'a [State],
) -> impl Iterator<Item = Option<Deal<'a>>> {
    let mut numbers = PileNumbers::new(opening);
    std::iter::once(opening).chain(states).zip(states).map(move |(before, after)| {
        let index = usize::from(before.next_pile);
        let pile = numbers.of(index);
        numbers.follow(before, after);
        let (&card, deck) = before.deck().split_first()?;
        let taken = after.deck().get(deck.len()..)?.as_chunks().0;
        Some(Deal { card, pile, pile_before: before.piles().nth(index)?, taken, before, after })
    })
}

impl Deal<'_> {
    pub fn empties_pile(&self) -> bool {
        self.after.pile_count < self.before.pile_count
    }

    /// What is left of the pile.
    pub fn pile_after(&self) -> &[u8] {
        let pile = self.after.piles().nth(self.before.next_pile.into());
        pile.filter(|_| !self.empties_pile()).unwrap_or_default()
    }

    /// The pick-ups that take the triples and leave the pile as it is left, by the earliest rules
    /// where there is a choice. `None` if no rules do that.
    pub fn pick_ups(&self) -> Option<PickUps> {
        let mut dealt = [self.card; MAX_CARDS + 1];
        dealt[..self.pile_before.len()].copy_from_slice(self.pile_before);
        let mut pick_ups = PickUps::new();
        let pile = &dealt[..=self.pile_before.len()];
        self.find_pick_ups(pile, &mut pick_ups).then_some(pick_ups)
    }

    /// Tries each rule in turn on the `pile` that those `found` so far have left.
    fn find_pick_ups(&self, pile: &[u8], found: &mut PickUps) -> bool {
        let Some(&cards) = self.taken.get(found.len()) else { return pile == self.pile_after() };
        let Some(spare) = pile.len().checked_sub(3) else { return false };
        let triples = FROM_FRONT.map(|front| triple(pile, front));
        let adds_up = |cards: &&[u8; 3]| cards.map(usize::from).iter().sum::<usize>() % 10 == 0;
        let choices = triples.iter().filter(adds_up).count();
        let mut tried = None;
        for (index, front) in FROM_FRONT.into_iter().enumerate() {
            let rest = &pile[front..front + spare];
            if triples[index] == cards && tried.replace(rest) != Some(rest) {
                found.push(PickUp { cards, rule: index + 1, choices, pile_size: pile.len() });
                if self.find_pick_ups(rest, found) {
                    return true;
                }
                found.pop();
            }
        }
        false
    }
}

/// The first `front` cards of a pile, and the rest of three from its back.
fn triple(pile: &[u8], front: usize) -> [u8; 3] {
    std::array::from_fn(|nth| if nth < front { pile[nth] } else { pile[pile.len() - 3 + nth] })
}
