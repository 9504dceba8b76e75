//! When a lane holds a later player, before an even round.

use symbolic::{Bit, Byte, List, Unknown, mask8x32, u8x32};

use super::later_hand::{Player, Rest, StallRule};
use super::rules::{self, Steps};
use crate::MAX_CARDS;

pub(super) type Lane = Player<Unknown>;

pub(super) fn unknown_vector() -> u8x32<Unknown> {
    u8x32::new(Unknown, Byte::unknown())
}

pub(super) fn unknown_lane() -> Lane {
    let any = unknown_vector;
    let stalled = mask8x32 { simd: Unknown, lane: Bit::unknown() };
    let stall_rule = StallRule { last_hit: any(), idle_laps: any(), stalled };
    Player { front: [any(), any()], unpaired: any(), size: any(), count: any(), stall_rule }
}

pub(super) fn has_size_and_count(lane: &Lane, player: &rules::Player, ranks: usize) -> Bit {
    lane.size.lane.is(player.hand.len)
        & lane.count.lane.is(player.count)
        & (player.count - 1).is_below(ranks)
}

/// Whether the lane has the hand's card at this place, if the hand is that large.
pub(super) fn has_card(lane: &Lane, rest: &Rest<Unknown>, hand: &List, place: Byte) -> Bit {
    let (front, unpaired) = (lane.front.map(|card| card.lane), lane.unpaired.lane);
    let behind = rest.0.iter().flat_map(|pair| [pair.lane & 15, pair.lane >> 4]);
    let stored = place.look_up(front.into_iter().chain(behind), 0.into());
    let is_unpaired = (place + 1).is(hand.len) & !place.is_odd();
    let is_stored = place.is(0) | !is_unpaired;
    let card = hand.at(place);
    let is_there = is_unpaired.implies(unpaired.is(card)) & is_stored.implies(stored.is(card));
    // Even rubbish must fit half a byte, or packing it would spoil its neighbour.
    let fits = front[1].is_below(16) & unpaired.is_below(16);
    place.is_below(hand.len).implies(is_there) & hand.is_empty().implies(front[0].is(0)) & fits
}

/// Whether the lane's laps and last hit amount to the rule's steps, for as long as it has not given up.
pub(super) fn has_steps(lane: &Lane, player: &rules::Player, ranks: usize) -> Bit {
    let (last_hit, laps) = (lane.stall_rule.last_hit.lane, lane.stall_rule.idle_laps.lane);
    let into_the_lap = player.count - last_hit + last_hit.is_below(player.count).pick(0, ranks);
    let steps: Steps = laps.resize().times(ranks) + into_the_lap.resize::<11>();
    let before_any_move = player.steps.is(0) & last_hit.is(player.count);
    let is_counted =
        laps.is(255).choose(before_any_move, laps.is_at_most(MAX_CARDS) & player.steps.is(steps));
    let is_right = player.has_stalled | (is_counted & (last_hit - 1).is_below(ranks));
    lane.stall_rule.stalled.lane.equals(player.has_stalled) & is_right
}
