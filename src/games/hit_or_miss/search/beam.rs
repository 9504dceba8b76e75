//! Looks for the longest wins by building many decks [backwards](super::backwards) side by side,
//! and keeping at each hit those whose endings take the most moves.
//!
//! Annealing cannot do this: one swap in a long game changes all the play that follows it.

use std::cmp::Reverse;

use fastrand::Rng;

use super::backwards::{CARDS, Player, RANKS};
use crate::games::hit_or_miss::case::MAX_PLAYERS;
use crate::games::hit_or_miss::{Case, Fast};
use crate::model::Engine;

/// Finishes played in full for each that is kept.
const PLAYED_PER_KEPT: usize = 2;
/// Over this many last steps, a hand's order counts for less and less: little is left to gain by it.
const FADING_STEPS: usize = 30;
const DECKS_GIVEN: usize = 256;

struct Finish {
    player: Player,
    moves: usize,
    /// The moves that the hand's order is expected to add.
    prospect: usize,
}

/// Plays about `games` endings, and gives the best whole decks.
pub(crate) fn search(rng: &mut Rng, games: usize) -> Vec<Case> {
    let width = games.div_ceil(CARDS * PLAYED_PER_KEPT);
    let players = [1, rng.u8(2..10), 10, 10][rng.usize(..4)];
    let (order, weight) = (if rng.bool() { in_sequence } else { in_step }, rng.usize(8..32));
    let mut beam = vec![Finish { player: Player::at_the_end(rng), moves: 0, prospect: 0 }];
    for left in (1..=CARDS).rev() {
        let step_back = |later: &Finish, misses: usize| {
            let player = later.player.before_hit(misses);
            // A guess that each later player waits as long, less any whole turns of the count.
            let moves = later.moves + misses + usize::from(players - 1) * (misses % RANKS);
            let prospect = weight * order(&player.hand) * left.min(FADING_STEPS) / FADING_STEPS;
            Finish { player, moves, prospect }
        };
        let mut next = Vec::new();
        for later in &beam {
            next.extend(later.player.waits().map(|misses| step_back(later, misses)));
        }
        keep_best(&mut next, PLAYED_PER_KEPT * width);
        for ending in &mut next {
            ending.moves = ending.player.as_case(players).map_or(0, |case| moves_to_win(&case));
        }
        keep_best(&mut next, width);
        beam = next;
    }
    beam.sort_by_key(|ending| Reverse(ending.moves));
    let decks =
        beam.into_iter().filter_map(|ending| ending.player.at_the_start()?.as_case(players));
    decks.take(DECKS_GIVEN).collect()
}

fn keep_best(endings: &mut Vec<Finish>, count: usize) {
    if count < endings.len() {
        endings.select_nth_unstable_by_key(count, |ending| Reverse(ending.moves + ending.prospect));
        endings.truncate(count);
    }
}

/// Cards that follow each other as the count does miss together, lap after lap, so a hand with
/// many of them can go on to long waits.
fn in_sequence(hand: &[u8]) -> usize {
    5 * hand.windows(2).filter(|pair| (pair[0] + 1) % RANKS as u8 == pair[1]).count()
}

/// The same for cards anywhere in the hand: it is highest when they are few distances from the count.
fn in_step(hand: &[u8]) -> usize {
    let mut at_distance = [0usize; RANKS];
    for (place, &card) in hand.iter().enumerate() {
        at_distance[(usize::from(card) + CARDS - place) % RANKS] += 1;
    }
    let spread: usize = at_distance.iter().map(|cards| (100 * cards).isqrt()).sum();
    20 * RANKS - spread
}

/// All the players' moves, or 0 for a game that is lost.
fn moves_to_win(case: &Case) -> usize {
    let (mut hit_rounds, mut hits) = ([[0; CARDS]; MAX_PLAYERS + 1], [0usize; MAX_PLAYERS]);
    let mut moves = 0;
    let outcome = Fast::default().play_showing(case, &mut |state| {
        let (player, round) = (usize::from(state.player), state.round as usize);
        let nth = hits[player];
        // A player moves in every round from the last hit, unless the next card has yet to come.
        let resumed = 1 + nth.checked_sub(1).map_or(0, |last| hit_rounds[player + 1][last]);
        moves += round + 1 - resumed.max(hit_rounds[player][nth]);
        (hit_rounds[player + 1][nth], hits[player]) = (round, nth + 1);
    });
    outcome.last_cards().map_or(0, |_| moves)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::hit_or_miss::Naive;

    #[test]
    fn a_narrow_beam_beats_ten_million_shuffles_and_counts_moves_as_the_naive_engine_makes_them() {
        let mut most_rounds = 0;
        for seed in 0..8 {
            for case in search(&mut Rng::with_seed(seed), 10_000).iter().take(3) {
                let (mut moves, mut rounds) = (0, 0);
                let outcome = Naive.play_showing(case, &mut |state| {
                    moves += usize::from(state.hit.is_some() || !state.hand.is_empty());
                    rounds = state.round;
                });
                assert!(case.is_standard());
                assert_eq!(moves_to_win(case), outcome.last_cards().map_or(0, |_| moves));
                most_rounds = most_rounds.max(outcome.last_cards().map_or(0, |_| rounds));
            }
        }
        assert!(most_rounds > 1512, "{most_rounds}");
    }
}
