//! 10-20-30.
#![allow(dead_code, reason = "each check runs only part of the product's files")]

#[path = "../../../../src/games/ten_twenty_thirty/naive.rs"]
mod naive;
#[path = "../../../../src/games/ten_twenty_thirty/fast/pick_up.rs"]
mod pick_up;
#[path = "../../../../src/games/ten_twenty_thirty/fast/table.rs"]
mod table;

pub mod lanes;
pub mod one_game;

use symbolic::{Bit, List};
use theorems::ten_twenty_thirty::rules;
use twindeck::games::ten_twenty_thirty::{Case, Outcome, State, TenTwentyThirty};

/// The trusted rule picks up what the naive engine does. It looks at five cards of a pile at most, so
/// these piles have every combination of them.
pub fn the_rules_are_the_naive_engines() {
    for cards in (1..=5).flat_map(|size| crate::all_lists(size, 10)) {
        let (&card, earlier) = cards.split_last().unwrap();
        let mut first_state = None;
        naive::play_from(&[card], &[earlier.to_vec()], 0, &mut |state| {
            first_state.get_or_insert_with(|| state.clone());
        });

        let (mut pile, mut deck) = (List::of(&cards), List::of(&[]));
        while rules::pick_up(&mut pile, &mut deck) == Bit::TRUE {}
        let piles = pile.known().filter(|pile| !pile.is_empty());
        assert_eq!(first_state, Some(State::new(1, deck.known().unwrap(), piles, 0)), "{cards:?}");
    }
}
