//! Hit or Miss.
#![allow(dead_code, reason = "each check runs only part of the product's files")]

#[path = "../../../../src/games/hit_or_miss/fast/hand.rs"]
mod hand;
#[path = "../../../../src/games/hit_or_miss/naive.rs"]
mod naive;
#[path = "../../../../src/games/hit_or_miss/position.rs"]
mod position;
#[path = "../../../../src/games/hit_or_miss/fast/row.rs"]
mod row;
#[path = "../../../../src/games/hit_or_miss/fast/transpose.rs"]
mod transpose;

use std::array;

use fearless_simd::Simd;
use symbolic::{Bit, List};
use theorems::hit_or_miss::rules::Player;
use twindeck::State as _;
use twindeck::games::hit_or_miss::{Case, GiveUp, HitOrMiss, Outcome, State};

use self::hand::Hand;
use self::position::{Arrival, Position};
use crate::{all_lists, all_pairs, at_each_level};

/// The trusted rules play as the naive engine does, for every player of up to three cards and four
/// ranks who gets one more card soon or after any stall.
pub fn the_rules_are_the_naive_engines() {
    for (ranks, size) in all_pairs(1..=4, 0..=3) {
        for numbers in all_lists(size + 2, ranks) {
            let [count, card, ref hand @ ..] = numbers[..] else { unreachable!() };
            for after_round in [1, 2, 5, 15] {
                let (hand, arrivals) = (hand.to_vec(), vec![Arrival { after_round, card }]);
                follow(&Position { ranks, give_up: GiveUp::Exact, count, hand, arrivals, lane: 0 });
            }
        }
    }
}

/// The rules must give each state of the naive engine's, and stall just where it gives up.
fn follow(position: &Position) {
    let states_under = |give_up| {
        let mut states = Vec::new();
        let position = Position { give_up, ..position.clone() };
        (naive::play_one_player(&position, &mut |state| states.push(state.clone())), states)
    };
    let ((outcome, expected), (stall_outcome, until_stalled)) =
        (states_under(GiveUp::Exact), states_under(GiveUp::Stall));
    let mut player = Player::new(List::of(&position.hand), usize::from(position.count).into());
    let (mut states, mut stalled_after) = (Vec::new(), None);
    for round in (1..).take_while(|&round| {
        State::new(round, 0, None, 1, [0u8; 0]).moment() <= expected[expected.len() - 1].moment()
    }) {
        let moves = player.hand.is_empty() == Bit::FALSE;
        let hit = player.make_move(position.ranks.into()).known().filter(|&card| card > 0);
        let (hand, count) = (player.hand.known().unwrap(), player.count.known().unwrap() as u8);
        states
            .extend(moves.then(|| State::new(round, 0, hit.map(|card| card as u8), count, &hand)));
        if player.has_stalled == Bit::TRUE {
            stalled_after.get_or_insert(states.len());
        }
        player.hand = List::of(&hand);
        let arrival = position.arrivals.iter().find(|arrival| arrival.after_round == round);
        player.receive(arrival.map_or(0, |arrival| usize::from(arrival.card)).into());
    }
    assert!(states == expected, "{position}");
    let by_the_rules =
        stalled_after.map_or((outcome, states.len()), |moves| (Outcome::UNWINNABLE, moves));
    assert_eq!(by_the_rules, (stall_outcome, until_stalled.len()), "{position}");
}

/// Every number of ranks, count and size of hand.
fn shapes() -> impl Iterator<Item = (u8, u8, usize)> {
    let counts = (1..=13).flat_map(|ranks| (1..=ranks).map(move |count| (ranks, count)));
    counts.flat_map(|(ranks, count)| (0..=52).map(move |size| (ranks, count, size)))
}

fn count_after(moves: usize, count: u8, ranks: u8) -> u8 {
    ((usize::from(count) - 1 + moves) % usize::from(ranks)) as u8 + 1
}

/// A hand in which only the `card` at `place` can hit. The rubbish past the hand would hit at once.
fn lone_card(card: u8, place: usize, (ranks, count, size): (u8, u8, usize)) -> [u8; 64] {
    const NO_RANK: u8 = 99;
    array::from_fn(|at| match at {
        _ if at >= size => count_after(at, count, ranks),
        _ if at == place => card,
        _ => NO_RANK,
    })
}

/// A hand counts the misses before its next hit, if that is within its horizon. Each card is compared
/// with its count by itself, so a lone card at each place and of each rank stands for all hands.
pub fn the_one_game_path_sees_the_next_hit() {
    fn check<S: Simd>(simd: S) {
        for (ranks, count, size) in shapes() {
            for (place, card) in all_pairs(0..size.max(1), 1..=ranks) {
                let cards = lone_card(card, place, (ranks, count, size));
                let hand = Hand::new(simd, &cards, size, ranks).counting_from(count);
                let mut turns = (place..hand.horizon()).step_by(size.max(1)).filter(|_| size > 0);
                let expected = turns.find(|&moves| count_after(moves, count, ranks) == card);
                let found = Some(hand.misses_ahead()).filter(|&misses| misses < hand.horizon());
                assert_eq!(found, expected, "{card} at {place} of {size}, from {count} of {ranks}");
            }
        }
    }
    at_each_level!(check);
}

/// Misses, an arrival and a hit leave the hand and the count that the rules do. They only move cards,
/// so cards that all differ stand for any.
pub fn the_one_game_path_moves_the_right_cards() {
    fn check<S: Simd>(simd: S) {
        const ARRIVING: u8 = 99;
        let cards: [u8; 64] = array::from_fn(|place| place as u8 + 1);
        for (ranks, count, size) in shapes() {
            let new_hand = || Hand::new(simd, &cards, size, ranks).counting_from(count);
            let seen = |hand: Hand<S>| (hand.cards()[..hand.size()].to_vec(), hand.next_count());
            let horizon = if size == 0 { 0 } else { new_hand().horizon() };
            for misses in 0..=horizon {
                let mut expected = cards[..size].to_vec();
                expected.rotate_left(misses % size.max(1));
                for arriving in
                    [None, Some(ARRIVING)].into_iter().filter(|card| card.is_none() || size < 52)
                {
                    let mut hand = new_hand();
                    hand.miss(misses, arriving);
                    let cards = expected.iter().copied().chain(arriving).collect();
                    assert_eq!(seen(hand), (cards, count_after(misses, count, ranks)));
                }
                if misses < horizon {
                    let mut hand = new_hand();
                    hand.hit_after(misses);
                    assert_eq!(hand.last_count(), count_after(misses, count, ranks));
                    assert_eq!(
                        seen(hand),
                        (expected[1..].to_vec(), count_after(misses + 1, count, ranks))
                    );
                }
            }
        }
    }
    at_each_level!(check);
}

/// `transpose` swaps rows and lanes. It only moves bytes, so it is enough to see where each comes from.
pub fn transpose_swaps_rows_and_lanes() {
    fn check<S: Simd>(simd: S) {
        let by_row: [[u8; 32]; 32] = array::from_fn(|row| [row as u8; 32]);
        let by_lane = [array::from_fn(|lane| lane as u8); 32];
        for (mut rows, expected) in [(by_row, by_lane), (by_lane, by_row)] {
            transpose::transpose(simd, &mut rows);
            assert_eq!(rows, expected);
        }
    }
    at_each_level!(check);
}
