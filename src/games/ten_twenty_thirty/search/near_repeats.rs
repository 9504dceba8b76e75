//! How close two different states of one game come. A state key that drops, truncates or mixes up
//! anything mistakes such a pair for a draw.
//!
//! Two states are *alike* when their decks and piles have the same sizes.

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::games::ten_twenty_thirty::State;
use crate::model::Measures;

/// Each state is compared with this many of the latest alike ones, which keeps long games linear.
const COMPARED: usize = 24;

/// The most that any pair of alike states has in common.
#[derive(Default)]
struct Closest {
    cards: Option<u64>,
    leading_cards: Option<u64>,
    trailing_cards: Option<u64>,
    deck_top: Option<u64>,
    deck_bottom: Option<u64>,
    pile_fronts: Option<u64>,
    pile_backs: Option<u64>,
    pile_ends: Option<u64>,
    all_fronts: Option<u64>,
    all_backs: Option<u64>,
    equal_sums: Option<u64>,
    but_for_pile: [Option<u64>; 7],
}

pub(super) fn measure(states: &[State], measures: &mut Measures) {
    let mut closest = Closest::default();
    let mut latest = FxHashMap::with_capacity_and_hasher(states.len(), FxBuildHasher);
    let mut previous_alike = Vec::with_capacity(states.len());
    for (index, state) in states.iter().enumerate() {
        previous_alike.push(latest.insert(u64::from_le_bytes(state.ends), index));
        let alike =
            std::iter::successors(previous_alike[index], |&earlier| previous_alike[earlier]);
        alike.take(COMPARED).for_each(|earlier| closest.compare(&states[earlier], state));
    }
    report(&closest, measures);
}

fn report(closest: &Closest, measures: &mut Measures) {
    let named = [
        ("equal cards in two alike states", closest.cards),
        ("equal leading cards in two alike states", closest.leading_cards),
        ("equal trailing cards in two alike states", closest.trailing_cards),
        ("equal top cards in two decks beside equal piles", closest.deck_top),
        ("equal bottom cards in two decks beside equal piles", closest.deck_bottom),
        ("equal first cards in every pile beside equal decks", closest.pile_fronts),
        ("equal last cards in every pile beside equal decks", closest.pile_backs),
        ("equal cards at both ends of every pile beside equal decks", closest.pile_ends),
        ("equal first cards in the deck and every pile", closest.all_fronts),
        ("equal last cards in the deck and every pile", closest.all_backs),
        ("piles in two alike states with all sums equal", closest.equal_sums),
    ];
    for (name, value) in named {
        if let Some(value) = value {
            measures.put(name, value);
        }
    }
    for (value, number) in closest.but_for_pile.iter().zip(1..) {
        if let Some(value) = *value {
            let name = "equal cards in two states that differ in pile # alone";
            measures.put_nth(name, number, value);
        }
    }
}

impl Closest {
    fn compare(&mut self, one: &State, other: &State) {
        let differing = differing_cards(one, other);
        let total = u32::from(one.ends[usize::from(one.pile_count)]);
        // For a stretch of cards that differs: how many are equal at its front and at its back.
        let equal_ends = |start: u8, end: u8| {
            let stretch = (differing & ((1 << end) - 1)) >> start;
            (stretch != 0).then(|| {
                (stretch.trailing_zeros(), stretch.leading_zeros() + u32::from(end - start) - 64)
            })
        };
        let Some((leading, trailing)) = equal_ends(0, total as u8) else { return };
        let deck = equal_ends(0, one.ends[0]);
        let (mut front, mut back, mut piles_differing, mut which) = (u32::MAX, u32::MAX, 0, 0);
        for index in 0..usize::from(one.pile_count) {
            if let Some(ends) = equal_ends(one.ends[index], one.ends[index + 1]) {
                (front, back) = (front.min(ends.0), back.min(ends.1));
                (piles_differing, which) = (piles_differing + 1, index);
            }
        }
        let equal = total - differing.count_ones();
        raise(&mut self.cards, equal);
        raise(&mut self.leading_cards, leading);
        raise(&mut self.trailing_cards, trailing);
        raise(&mut self.all_fronts, deck.map_or(front, |(top, _)| top.min(front)));
        raise(&mut self.all_backs, deck.map_or(back, |(_, bottom)| bottom.min(back)));
        match deck {
            Some((top, bottom)) if piles_differing == 0 => {
                raise(&mut self.deck_top, top);
                raise(&mut self.deck_bottom, bottom);
            }
            Some(_) => {}
            None => {
                raise(&mut self.pile_fronts, front);
                raise(&mut self.pile_backs, back);
                raise(&mut self.pile_ends, front.min(back));
                if piles_differing == 1 {
                    raise(&mut self.but_for_pile[which], equal);
                }
            }
        }
        let sum = |pile: &[u8]| pile.iter().map(|&card| u32::from(card)).sum::<u32>();
        if one.piles().zip(other.piles()).all(|(left, right)| sum(left) == sum(right)) {
            raise(&mut self.equal_sums, one.pile_count.into());
        }
    }
}

fn raise(record: &mut Option<u64>, value: u32) {
    *record = (*record).max(Some(value.into()));
}

/// A bit for each position at which the two states hold different cards.
fn differing_cards(one: &State, other: &State) -> u64 {
    let words = one.cards.as_chunks().0.iter().zip(other.cards.as_chunks().0);
    words.enumerate().fold(0, |mask, (word, (&left, &right))| {
        // Cards are below 128, so adding 127 sets a byte's top bit just when the byte is not zero.
        let unequal =
            (u64::from_le_bytes(left) ^ u64::from_le_bytes(right)) + 0x7f7f_7f7f_7f7f_7f7f;
        let gathered = (unequal & 0x8080_8080_8080_8080).wrapping_mul(0x0002_0408_1020_4081) >> 56;
        mask | gathered << (8 * word)
    })
}
