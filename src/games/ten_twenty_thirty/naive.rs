//! The oracle: `reference/10-20-30.cpp`, step for step.

use std::collections::BTreeSet;

use super::{Case, Outcome, State, TenTwentyThirty};
use crate::model::Engine;

/// Keeps cards as letters in strings, and finds repeats in a set of spelled-out states.
#[derive(Clone, Copy, Debug, Default)]
pub struct Naive;

impl Engine<TenTwentyThirty> for Naive {
    fn play(&self, case: &Case) -> Outcome {
        self.play_showing(case, &mut |_| {})
    }

    fn play_showing(&self, case: &Case, show: &mut dyn FnMut(&State)) -> Outcome {
        let mut deck: String = case.cards().iter().map(|&value| char::from(b'A' + value)).collect();
        let mut piles = vec![String::new(); case.piles()];
        let mut current = 0;
        let mut deals = 0;
        let mut seen = BTreeSet::new();
        loop {
            if piles.is_empty() {
                return Outcome::Win(deals);
            }
            if deck.is_empty() {
                return Outcome::Loss(deals);
            }
            if !seen.insert(format!("{deck}*{}#${current}", piles.join("#"))) {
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

    fn name(&self) -> String {
        "naive".to_owned()
    }
}

/// Takes out the first triple that sums to 10, 20 or 30.
fn pick_up(pile: &mut String) -> Option<String> {
    let size = pile.len();
    if size < 3 {
        return None;
    }
    for from_front in [2, 1, 0] {
        let back = size - (3 - from_front);
        let triple = pile[..from_front].to_owned() + &pile[back..];
        if matches!(values(&triple).sum(), 10u8 | 20 | 30) {
            *pile = pile[from_front..back].to_owned();
            return Some(triple);
        }
    }
    None
}

fn values(letters: &str) -> impl Iterator<Item = u8> {
    letters.bytes().map(|letter| letter - b'A')
}
