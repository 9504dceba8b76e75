//! Works out what happened in each deal from the states around it, for traces and measures.

use arrayvec::ArrayVec;

use super::{Case, Outcome, State};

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

pub(super) fn deals<'a>(opening: &'a State, states: &'a [State]) -> impl Iterator<Item = Deal<'a>> {
    let mut places: ArrayVec<usize, 7> = (1..=opening.piles().len()).collect();
    std::iter::once(opening).chain(states).zip(states).map(move |(before, after)| {
        let index = usize::from(before.next_pile);
        let pile =
            if after.pile_count < before.pile_count { places.remove(index) } else { places[index] };
        let taken = after.deck()[before.deck().len() - 1..].as_chunks().0;
        Deal { card: before.deck()[0], pile, pile_before: before.pile(index), taken, before, after }
    })
}

impl Deal<'_> {
    pub fn empties_pile(&self) -> bool {
        self.after.pile_count < self.before.pile_count
    }

    pub fn pick_ups(&self) -> impl Iterator<Item = PickUp> {
        let card = |at: usize| self.pile_before.get(at).copied().unwrap_or(self.card);
        let (mut first, mut end) = (0, self.pile_before.len() + 1);
        self.taken.iter().map(move |&cards| {
            let thirds = [[first, first + 1], [first, end - 2], [end - 3, end - 2]];
            let applies =
                thirds.map(|[one, two]| (card(one) + card(two) + card(end - 1)) % 10 == 0);
            let rule = applies.iter().position(|&applies| applies).unwrap_or(2) + 1;
            let pile_size = end - first;
            (first, end) = (first + 3 - rule, end - rule);
            PickUp {
                cards,
                rule,
                choices: applies.iter().filter(|&&applies| applies).count(),
                pile_size,
            }
        })
    }
}
