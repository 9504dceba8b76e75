//! A deck for each endgame: the count, and the last four cards of a single player in their order.
//!
//! A solution may look such a position up in a table, and shuffles would take millions of games to
//! visit every entry. Each position of fewer cards follows one of these by a hit.

use std::ops::Range;

use super::backwards::{CARDS, Player, RANKS};
use crate::games::hit_or_miss::Case;

const HAND: usize = 4;
/// A hand's 13 decks are numbered together. Renumbering the cards and the count alike changes no
/// play, so they are one game.
pub(crate) const COUNT: u64 = RANKS.pow(HAND as u32 + 1) as u64;

/// The decks for those of these endgames that a standard deck can reach.
pub(crate) fn decks(numbers: Range<u64>) -> Vec<Case> {
    let numbers = numbers.start as usize..numbers.end as usize;
    let mut decks = Vec::new();
    for hand in numbers.start / RANKS..numbers.end.div_ceil(RANKS) {
        for (number, case) in (hand * RANKS..).zip(decks_of_hand(hand).unwrap_or_default()) {
            if numbers.contains(&number) {
                decks.push(case);
            }
        }
    }
    decks
}

fn decks_of_hand(number: usize) -> Option<Vec<Case>> {
    let hand: [u8; HAND] =
        std::array::from_fn(|place| (number / RANKS.pow(place as u32) % RANKS) as u8);
    let player = Player::holding(&hand);
    let follows_a_hit = player.waits().next() == Some(0);
    if follows_a_hit { decks_leading_to(&player.before_hit(0)) } else { None }
}

/// Undoes hits until the deck is full, trying the shortest waits first: they make a quick game.
fn decks_leading_to(player: &Player) -> Option<Vec<Case>> {
    if player.hand.len() < CARDS {
        return player.waits().find_map(|misses| decks_leading_to(&player.before_hit(misses)));
    }
    // Each further miss at the start shifts the numbering by one.
    player.before_misses(RANKS - 1)?;
    (0..RANKS).map(|misses| player.before_misses(misses)?.as_case(1)).collect()
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashSet;

    use super::*;
    use crate::games::hit_or_miss::Fast;
    use crate::model::Engine;

    #[test]
    fn the_decks_are_standard_and_reach_every_position_of_up_to_four_cards_that_follows_a_hit() {
        let mut reached: [FxHashSet<_>; HAND + 1] = Default::default();
        // Pieces that do not start or end with a hand's 13 decks.
        for case in [0..100, 100..COUNT].into_iter().flat_map(decks) {
            assert!(case.is_standard(), "{case}");
            Fast::default().play_showing(&case, &mut |state| {
                if let Some(seen) = reached.get_mut(state.hand.len()) {
                    seen.insert((state.count, state.hand.clone()));
                }
            });
        }
        // No play leads to four of a kind that the count has passed within the last five moves.
        assert_eq!(reached.map(|seen| seen.len()), [13, 169, 2_197, 28_561, 371_293 - 5 * 13]);
    }
}
