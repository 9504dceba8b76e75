//! Gives each kernel one player from the middle of a game.

use fearless_simd::prelude::*;

use super::first_player::FirstPlayer;
use super::later_hand::{Player, Rest, StallRule};
use super::later_player::{self, AfterRound, PlayerEnd};
use super::row::{LANES, Lanes};
use super::tape::Tape;
use super::{Case, Fast, Outcome, Position, State, pipeline};
use crate::games::hit_or_miss::GiveUp;
use crate::simd::dispatch;

type Show<'a> = &'a mut dyn FnMut(&State);

impl Fast {
    pub(in super::super) fn play_from(self, position: &Position, show: Show) -> Outcome {
        dispatch!(self.0, simd => pipeline::play_from(simd, position, Some(show)))
    }

    /// For a position with no arrivals.
    pub(in super::super) fn play_as_first_player(self, position: &Position, show: Show) -> Outcome {
        let Position { ranks, count, lane, .. } = *position;
        let case = Case::trusted(&[1, ranks, position.give_up as u8], &position.hand);
        let cases = vec![&case; lane + 1];
        let played = dispatch!(self.0, simd => FirstPlayer::play(simd, &cases, count, |after| {
            if let Some(state) = after.state(lane) {
                show(&state);
            }
        }));
        played.last_card(lane).map_or(Outcome::UNWINNABLE, |card| Outcome::win(&[card]))
    }

    pub(in super::super) fn play_as_later_player(self, position: &Position, show: Show) -> Outcome {
        let ending = match position.give_up {
            GiveUp::Exact => self.run_later_player::<false>(position, show),
            GiveUp::Stall => self.run_later_player::<true>(position, show),
        };
        if (ending.stuck | ending.stalled) >> position.lane & 1 == 1 {
            return Outcome::UNWINNABLE;
        }
        Outcome::win(&[ending.last_card[position.lane]])
    }

    fn run_later_player<const STALL: bool>(self, position: &Position, show: Show) -> PlayerEnd {
        let Position { ranks, lane, .. } = *position;
        let mut tape = Tape::default();
        for arrival in &position.arrivals {
            let round = arrival.after_round as usize - 1;
            tape.put(lane, round, [(round, arrival.card)].into_iter());
        }
        dispatch!(up_to_avx2 self.0, simd => {
            let hands = holding(simd, position);
            later_player::play::<_, STALL>(hands, &mut tape, ranks, |after: AfterRound<_>| {
                if let Some(state) = after.state(lane, 0) {
                    show(&state);
                }
            })
        })
    }
}

/// The position's hand in its lane, and empty ones in the others.
#[inline(always)]
fn holding<S: Simd>(simd: S, position: &Position) -> (Player<S>, Rest<S>) {
    let card = |place: usize| position.hand.get(place).copied().unwrap_or(0);
    let in_lane = |value: u8| {
        let mut row = [0; LANES];
        row[position.lane] = value;
        Lanes::load_array(simd, row)
    };
    let count = Lanes::splat(simd, position.count);
    let player = Player {
        front: [in_lane(card(0)), in_lane(card(1))],
        unpaired: in_lane(position.hand.last().copied().unwrap_or(0)),
        size: in_lane(position.hand.len() as u8),
        count,
        stall_rule: StallRule::new(count),
    };
    let rest = std::array::from_fn(|row| in_lane(card(2 * row + 2) + 16 * card(2 * row + 3)));
    (player, Rest(rest))
}
