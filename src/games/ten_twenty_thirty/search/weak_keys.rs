//! How a game would fare under keys that leave part of a state out: how many states share a bucket,
//! and how many different ones would be taken for a repeat.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::games::ten_twenty_thirty::State;
use crate::model::Measures;

/// The states of a game, filed under one kind of key.
struct Buckets {
    sizes: FxHashMap<u64, u64>,
    fullest: u64,
    /// The states whose key had been seen before.
    repeats: u64,
}

impl Buckets {
    fn new(states: usize) -> Self {
        let sizes = FxHashMap::with_capacity_and_hasher(states, FxBuildHasher);
        Self { sizes, fullest: 0, repeats: 0 }
    }

    /// Tells whether the key had been seen before.
    fn add(&mut self, key: u64) -> bool {
        let size = self.sizes.entry(key).or_default();
        *size += 1;
        self.fullest = self.fullest.max(*size);
        self.repeats += u64::from(*size > 1);
        *size > 1
    }
}

pub(super) fn measure(states: &[State], measures: &mut Measures) {
    let new = || Buckets::new(states.len());
    let (mut by_sizes, mut by_deck, mut by_piles) = (new(), new(), new());
    let (mut all_run_together, mut piles_run_together, mut unordered) = (new(), new(), new());
    let mut largest_repeated_deck = 0;
    for state in states {
        let (deck, cards) =
            (FxBuildHasher.hash_one(state.deck()), FxBuildHasher.hash_one(state.cards));
        by_sizes.add(u64::from_le_bytes(state.ends));
        if by_deck.add(deck) {
            largest_repeated_deck = largest_repeated_deck.max(state.deck().len() as u64);
        }
        by_piles.add(FxBuildHasher.hash_one((&state.cards[state.deck().len()..], state.ends)));
        all_run_together.add(cards);
        piles_run_together.add(cards ^ deck);
        let piles = state.piles().map(|pile| FxBuildHasher.hash_one(pile));
        unordered.add(piles.fold(!deck, u64::wrapping_add));
    }
    measures.put("states with the same sizes", by_sizes.fullest);
    measures.put("states with the same deck", by_deck.fullest);
    measures.put("states with the same piles", by_piles.fullest);
    measures.put("cards in a deck seen before with other piles", largest_repeated_deck);
    measures.put("repeats if deck and piles are run together", all_run_together.repeats);
    measures.put("repeats if piles are run together", piles_run_together.repeats);
    measures.put("repeats if the order of piles is ignored", unordered.repeats);
}
