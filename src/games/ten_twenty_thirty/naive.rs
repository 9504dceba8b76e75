//! The oracle: `reference/10-20-30.cpp`, step for step.

use std::collections::BTreeSet;

use super::{Case, Outcome, State, TenTwentyThirty};
use crate::model::Engine;

/// Keeps cards as letters in strings, and finds repeats in a set of serialized states.
#[derive(Clone, Copy, Debug, Default)]
pub struct Naive;

impl Engine<TenTwentyThirty> for Naive {
    fn play(&self, case: &Case) -> Outcome {
        self.play_showing(case, &mut |_| {})
    }

    fn play_showing(&self, case: &Case, show: &mut dyn FnMut(&State)) -> Outcome {
        play_from(case.cards(), &vec![Vec::new(); case.piles()], 0, show)
    }

    fn name(&self) -> String {
        "naive".to_owned()
    }
}

/// Plays on from any table. `current` is the pile that gets the next card.
pub(super) fn play_from(
    deck: &[u8],
    piles: &[Vec<u8>],
    mut current: usize,
    show: &mut dyn FnMut(&State),
) -> Outcome {
    let mut deck = letters(deck);
    let mut piles: Vec<String> = piles.iter().map(|pile| letters(pile)).collect();
    let mut deals = 0;
    let mut seen = BTreeSet::new();
    loop {
        if piles.is_empty() {
            return Outcome::Win(deals);
        }
        if deck.is_empty() {
            return Outcome::Loss(deals);
        }
        if !seen.insert(serialize(&deck, &piles, current)) {
            return Outcome::Draw(deals);
        }

        piles[current].push(deck.remove(0));
        deals += 1;
        while let Some(triple) = pick_up(&mut piles[current]) {
            deck += &triple;
        }

        if piles[current].is_empty() {
            piles.remove(current);
        } else {
            current += 1;
        }
        if current == piles.len() {
            current = 0;
        }
        show(&State::new(deals, values(&deck), piles.iter().map(|pile| values(pile)), current));
    }
}

fn serialize(deck: &str, piles: &[String], current: usize) -> String {
    let mut state = String::with_capacity(64);
    state += deck;
    state.push('*');
    for pile in piles {
        state += pile;
        state.push('#');
    }
    state.push('$');
    state.push(char::from(b'0' + current as u8));
    state
}

/// Takes out the first triple that sums to 10, 20 or 30.
fn pick_up(pile: &mut String) -> Option<String> {
    let size = pile.len();
    if size < 3 {
        return None;
    }
    for from_front in [2, 1, 0] {
        let back = size - (3 - from_front);
        let (first, last) = (&pile[..from_front], &pile[back..]);
        if matches!(values(first).chain(values(last)).sum(), 10u8 | 20 | 30) {
            let triple = [first, last].concat();
            *pile = pile[from_front..back].to_owned();
            return Some(triple);
        }
    }
    None
}

fn letters(values: &[u8]) -> String {
    values.iter().map(|&value| char::from(b'A' + value)).collect()
}

fn values(letters: &str) -> impl Iterator<Item = u8> {
    letters.bytes().map(|letter| letter - b'A')
}
