//! Each step of the one-game path, against lists. The steps only move cards, so one table of cards
//! that all differ stands for every table of its shape.

use fearless_simd::prelude::*;

use super::pick_up::from_front;
use super::table::{Pile, Table};
use crate::{all_lists, at_each_level};

/// The deck, and then each pile.
type Lists = Vec<Vec<u8>>;

fn lists_of(sizes: &[u8]) -> Lists {
    let mut cards = 1..;
    sizes.iter().map(|&size| cards.by_ref().take(size.into()).collect()).collect()
}

fn table_of<S: Simd>(simd: S, lists: &Lists, turn: usize) -> Table<S> {
    let (mut cards, mut ends, mut end) = ([0; 64], [0; 8], 0);
    for (list, its_end) in lists.iter().zip(&mut ends) {
        cards[end..][..list.len()].copy_from_slice(list);
        end += list.len();
        *its_end = end as u8;
    }
    let table = Table::new(simd, &cards, 0, lists.len() as u8 - 1);
    Table { ends: u64::from_le_bytes(ends), turn: turn as u8, ..table }
}

#[track_caller]
fn assert_holds<S: Simd>(table: &Table<S>, lists: &Lists, turn: usize) {
    let parts =
        |table: &Table<S>| (table.cards.to_array(), table.ends, table.pile_count, table.turn);
    assert_eq!(parts(table), parts(&table_of(table.cards.simd, lists, turn)), "{lists:?}");
}

#[track_caller]
fn assert_is_the_pile(Pile { start, end, ends }: Pile, lists: &Lists, turn: usize) {
    let (cards, before) = (&lists[1 + turn], lists[..=turn].iter().map(Vec::len).sum::<usize>());
    assert_eq!(start..end, before..before + cards.len(), "{lists:?}");
    if let [first, second, _, ..] = cards[..] {
        assert_eq!(
            (&ends[..2], &ends[2..]),
            (&[first, second][..], &cards[cards.len() - 3..]),
            "{lists:?}"
        );
    }
}

/// Deals to the pile at `turn`, and from there makes each of the three pick-ups and passes the turn.
fn check_each_step<S: Simd>(simd: S, sizes: &[u8], turn: usize) {
    let mut lists = lists_of(sizes);
    let mut table = table_of(simd, &lists, turn);
    let pile = table.deal_card();
    let card = lists[0].remove(0);
    lists[1 + turn].push(card);
    assert_holds(&table, &lists, turn);
    assert_is_the_pile(pile, &lists, turn);
    check_passing_the_turn(table, lists.clone(), turn);

    let size = lists[1 + turn].len();
    for taken in (0..3).filter(|_| size >= 3) {
        let (mut table, mut lists) = (table, lists.clone());
        let rest = table.pick_up(pile, taken);
        let mut triple: Vec<_> = lists[1 + turn].drain(..taken).collect();
        triple.extend(lists[1 + turn].drain(size - 3..));
        lists[0].extend(triple);
        assert_holds(&table, &lists, turn);
        assert_is_the_pile(rest, &lists, turn);
        if size == 3 {
            check_passing_the_turn(table, lists, turn);
        }
    }
}

fn check_passing_the_turn<S: Simd>(mut table: Table<S>, mut lists: Lists, turn: usize) {
    let is_empty = lists[1 + turn].is_empty();
    table.pass_turn(is_empty);
    if is_empty {
        lists.remove(1 + turn);
    }
    let next = (turn + usize::from(!is_empty)) % (lists.len() - 1).max(1);
    assert_holds(&table, &lists, next);
}

/// A deal, each pick-up and the passing of the turn do to a table what they do to lists.
///
/// Cards move by the sizes of four stretches alone: the deck, the piles before the turn, the pile
/// itself, and the rest. The ends of the piles move by the number of piles and the turn.
pub fn each_step_of_a_deal_moves_the_right_cards() {
    fn check<S: Simd>(simd: S) {
        for deck in 1..=52 {
            for before in 0..=52 - deck {
                for pile in 0..=52 - deck - before {
                    for after in 0..=52 - deck - before - pile {
                        check_each_step(simd, &[deck, before, pile, after], 1);
                    }
                }
            }
        }
        for piles in 1..=7 {
            for sizes in all_lists(piles + 1, 3) {
                let sizes = Vec::from_iter(
                    sizes.iter().zip(0..).map(|(size, nth)| size - u8::from(nth > 0)),
                );
                (0..piles as usize).for_each(|turn| check_each_step(simd, &sizes, turn));
            }
        }
    }
    at_each_level!(check);
}

/// The first rule whose triple sums to 10, 20 or 30 is chosen, and none for fewer than three cards.
pub fn the_one_game_path_chooses_the_first_rule_that_fits() {
    for cards in all_lists(5, 10) {
        let [first, second, third_last, second_last, last] = cards[..] else { unreachable!() };
        let sums = [(2, first + second), (1, first + second_last), (0, third_last + second_last)];
        let rule = sums.iter().find(|(_, sum)| (sum + last) % 10 == 0).map(|&(taken, _)| taken);
        for height in 0..=52 {
            let chosen = from_front(height, [first, second, third_last, second_last, last]);
            assert_eq!(chosen, rule.filter(|_| height >= 3), "{cards:?}");
        }
    }
}

/// The piles' heights modulo 3 decide the turn, in games of any length. So two tables can be compared
/// without their turns.
pub fn the_turn_follows_from_the_heights() {
    let mut turn_at = std::collections::BTreeMap::new();
    let mut waiting: Vec<_> = (1..=7).map(|piles| (vec![0u8; piles], 0)).collect();
    while let Some((mut heights, turn)) = waiting.pop() {
        if let Some(known) = turn_at.insert(heights.clone(), turn) {
            assert_eq!(known, turn, "{heights:?}");
            continue;
        }
        heights[turn] = (heights[turn] + 1) % 3;
        waiting.push((heights.clone(), (turn + 1) % heights.len()));
        if heights.remove(turn) == 0 && !heights.is_empty() {
            waiting.push((heights.clone(), turn % heights.len()));
        }
    }
}
