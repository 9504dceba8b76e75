//! A later player of many games at once, one game to a byte lane, two rounds to a step.
//!
//! Later players hold few cards, so moving a whole hand up is a few selects on its rows. And since
//! the lanes keep the same time, a stream of cards is just a row for each round. Cards are received
//! after the move, which delays a player by one round and changes nothing else.

use fearless_simd::prelude::*;

use super::State;
use super::later_hand::{EVEN, Move, Player, Rest, Sizes, max_pairs, play_two_rounds};
use super::row::{Lanes, Row};
use super::tape::{BLOCK, Tape};

/// How a player ended in each lane.
pub(super) struct PlayerEnd {
    pub(super) last_card: Row,
    /// A bit for each lane where the player is left with cards that never hit.
    pub(super) stuck: u64,
    /// A bit for each lane where the stall rule would give up.
    pub(super) stalled: u64,
}

/// Every lane after a round, for a watcher.
pub(super) struct AfterRound<'a, S: Simd> {
    /// The row of the tape.
    round: usize,
    player: Player<S>,
    rest: &'a Rest<S>,
    made: Move<S>,
}

/// Plays one player, and replaces the cards they receive on the tape by those they pass on.
/// Without `STALL` it is quicker, and no lane stalls. For one lane, that is:
///
/// ```text
/// for slot in tape { *slot = play_round(*slot) }
/// while hand can still hit { tape.push(play_round(none)) }
/// ```
#[inline(always)]
pub(super) fn play<S: Simd, const STALL: bool>(
    (mut player, mut rest): (Player<S>, Rest<S>),
    tape: &mut Tape,
    ranks: u8,
    mut watch: impl FnMut(AfterRound<S>),
) -> PlayerEnd {
    // Blocks up to the last in which a card is received or passed on.
    let mut busy_blocks = tape.blocks();
    for index in 0.. {
        if index >= busy_blocks && is_over(player.size, (index - busy_blocks) * BLOCK, ranks) {
            break;
        }
        let block = tape.block(index);
        let size_if_no_hit = player.size_if_no_hit(block);
        let sizes = Sizes { ranks, pairs: max_pairs(size_if_no_hit) };
        for (round, slots) in (index * BLOCK..).step_by(2).zip(block.as_chunks_mut().0) {
            player = play_two_rounds::<S, STALL>(
                player,
                &mut rest,
                slots,
                sizes,
                |parity, player, rest, made| {
                    watch(AfterRound { round: round + parity, player, rest, made });
                },
            );
        }
        debug_assert!(player.size.simd_le(size_if_no_hit).all_true(), "no hand outgrew its rows");
        // Only a hit takes a card from a hand.
        if player.size.simd_ne(size_if_no_hit).any_true() {
            busy_blocks = busy_blocks.max(index + 1);
        }
    }
    tape.truncate(busy_blocks);
    PlayerEnd {
        last_card: player.last_card(ranks).to_array(),
        stuck: player.size.simd_ne(0).to_bitmask(),
        stalled: player.stall_rule.stalled.to_bitmask(),
    }
}

/// Whether hands of these sizes will never hit, after so many rounds with no hit and no card to come.
#[inline(always)]
fn is_over<S: Simd>(sizes: Lanes<S>, idle_rounds: usize, ranks: u8) -> bool {
    // A hand and its count come round together in `ranks` laps of the hand. If the size is a multiple
    // of the ranks, as that of a stuck hand nearly always is, they do so in one lap.
    let lap = usize::from(sizes.reduce_max());
    let needs_one_lap = || sizes.to_array().iter().all(|&size| size == 0 || size % ranks == 0);
    idle_rounds >= usize::from(ranks) * lap || idle_rounds >= lap && needs_one_lap()
}

impl<S: Simd> AfterRound<'_, S> {
    /// The lane's player, if they hit. The tape runs a round late for each player before this one.
    #[inline(always)]
    pub(super) fn state(&self, lane: usize, player: usize) -> Option<State> {
        let Move { passed, staying, landing } = &self.made;
        if passed[lane] == 0 {
            return None;
        }
        // A card received after the move belongs to the next round.
        let top = (self.round + 1) % 2;
        let end = top + usize::from(staying[lane]);
        let card = |place: usize| match place {
            0 | 1 => self.player.front[place][lane],
            _ if place / 2 == end / 2 => landing[EVEN][lane],
            _ => self.rest.card(place, lane),
        };
        let round = (self.round + 1).saturating_sub(player) as u64;
        let count = self.player.count[lane];
        Some(State::new(round, player, Some(passed[lane]), count, (top..end).map(card)))
    }
}
