//! The lanes' players move by the rules.

use symbolic::across_lanes::{REDUCE_MAX, with_answers};
use symbolic::{Bit, Byte, List, Unknown, Word, assume, lane_of, prove, row_of, theorem, u8x32};

use super::invariant::*;
use super::later_hand::{self, MAX_PAIRS, Rest, Sizes, max_pairs, play_two_rounds};
use super::next_hit::{NEVER, close_gap_and_find_hit};
use super::row::Row;
use super::rules::Player;
use super::tape::BLOCK;
use crate::MAX_CARDS;
use crate::counterexample::{explain_first_player, explain_later_player};

/// A new lane holds a later player with an empty hand and a count of 1, so the invariant holds.
pub fn a_later_player_starts_empty_handed(ranks: usize) {
    theorem("a later Hit or Miss player's start", || {
        let (lane, rest) = later_hand::empty(Unknown);
        let player = Player::new(List::of(&[]), 1.into());
        prove("the size and the count", has_size_and_count(&lane, &player, ranks));
        prove("the hand", has_card(&lane, &rest, &player.hand, Byte::unknown()));
        prove("the stall rule", has_steps(&lane, &player, ranks));
    });
}

/// Two rounds pass on the cards that the rules do, and keep the invariant: for every hand, under both
/// give-up rules, and with every number of rows that the hand fits.
pub fn two_rounds_of_a_later_player(ranks: usize) {
    theorem(&format!("two rounds of a later Hit or Miss player, with {ranks} ranks"), || {
        let (before, received) = any_player_and_arrivals(ranks);
        let place = Byte::unknown();
        let (lane, rest) = any_lane_holding(&before, place, ranks);
        explain_later_player(before.clone(), received, ranks);

        let mut after = before.clone();
        let passed = received.map(|card| {
            let passed = after.make_move(ranks);
            after.receive(card);
            passed
        });
        let size_if_no_hit = before.hand.len + count_cards(&received);
        prove("no hand outgrows what it is given", after.hand.len.is_at_most(size_if_no_hit));
        let had_stalled = lane.stall_rule.stalled.lane;
        let had_its_steps = has_steps(&lane, &before, ranks);
        for (is_under_stall, pairs) in give_up_rules_and_rows() {
            let sizes = Sizes { ranks: ranks as u8, pairs };
            let (lane, rest, slots) = play(lane, Rest(rest.0), received, sizes, is_under_stall);

            let fits_its_rows = size_if_no_hit.is_at_most(2 * pairs + 1);
            let stalls_rightly = match is_under_stall {
                true => had_its_steps.implies(has_steps(&lane, &after, ranks)),
                false => lane.stall_rule.stalled.lane.equals(had_stalled),
            };
            prove("the cards passed on", slots[0].is(passed[0]) & slots[1].is(passed[1]));
            prove("the size and the count", has_size_and_count(&lane, &after, ranks));
            prove("the hand", fits_its_rows.implies(has_card(&lane, &rest, &after.hand, place)));
            prove("the stall rule", stalls_rightly);
        }
    });
}

/// The rows that a block of rounds moves are enough for every hand in it, even one that never hits.
pub fn a_hand_fits_the_rows_of_its_block() {
    theorem("a Hit or Miss hand fits the rows of its block", || {
        let (lane, slots) = (unknown_lane(), [(); BLOCK].map(|()| Byte::unknown()));
        let size = lane.size_if_no_hit(&slots.map(row_of));
        let expected = lane.size.lane + count_cards(&slots);
        prove("every card that comes is counted", size.lane.is(expected));
        for largest in 0..=MAX_CARDS {
            let (pairs, asked) = with_answers(REDUCE_MAX, &[largest as u64], || max_pairs(size));
            let fits = size.lane.is_at_most(2 * pairs + 1) & Bit::from(pairs <= MAX_PAIRS);
            let is_answered = Bit::all(asked.iter().map(|lane| lane.is_at_most(largest)));
            prove("the rows are enough", is_answered.implies(fits));
        }
    });
}

/// A player who has just hit is read as having that last card. An empty hand's count stands still.
pub fn the_last_card_is_read_from_the_count(ranks: usize) {
    theorem("a Hit or Miss player's last card", || {
        let mut player = Player::new(List::unknown(MAX_CARDS, ranks), Byte::unknown());
        let (card, lane) = (player.make_move(ranks), unknown_lane());
        assume(!card.is(0) & has_size_and_count(&lane, &player, ranks));
        prove("it is the card that hit", lane.last_card(ranks as u8).lane.is(card));
    });
}

/// With `held` cards, the first player's search finds the earliest lap and place at which a card
/// meets its count. It finds none only if there is none in 16 laps, by when the counts have come round.
pub fn the_first_players_next_hit(ranks: usize, held: usize) {
    let name =
        format!("the first Hit or Miss player's next hit, with {ranks} ranks and {held} cards");
    theorem(&name, || {
        let (player, mut rows) = any_first_player(ranks, held);
        let FirstPlayer { ref hand, gap, count_at_0, .. } = player;
        explain_first_player(hand.clone(), gap, count_at_0, ranks);

        let [gap, count_at_0] = [gap, count_at_0].map(|lane| u8x32::new(Unknown, lane));
        let found = close_gap_and_find_hit(&mut rows, gap, count_at_0, ranks as u8);
        let (wait, found_place) = (found.wait.lane, found.place.lane);
        let (is_found, found_lap) = (!wait.is(usize::from(NEVER)), wait >> 4);

        let moves_the_count_on = player.modulo(wait & 15).is(player.moved_on_in(found_lap));
        let is_in_range = found_place.is_below(held);
        prove("the place and the new count", is_found.implies(is_in_range & moves_the_count_on));
        let lap = Byte::unknown() & 15;
        for place in 0..held {
            let is_found_here = is_found & found_place.is(place);
            let is_this_hit = player.hits(found_lap, place) & found.card.lane.is(hand[place]);
            let is_no_later =
                found_lap.is_below(lap) | (found_lap.is(lap) & found_place.is_at_most(place));
            prove("the gap is closed", lane_of(&rows[place]).is(hand[place]));
            prove("what is found is a hit", is_found_here.implies(is_this_hit));
            prove("no hit comes sooner", player.hits(lap, place).implies(is_found & is_no_later));
        }
    });
}

/// Any later player, and the card or 0 that arrives in each of two rounds.
fn any_player_and_arrivals(ranks: usize) -> (Player, [Byte; 2]) {
    let (hand, count) = (List::unknown(MAX_CARDS, ranks), Byte::unknown());
    let received = [Byte::unknown(), Byte::unknown()];
    assume(Bit::all(received.map(|card| card.is_at_most(ranks))));
    assume((hand.len + count_cards(&received)).is_at_most(MAX_CARDS));
    (Player { hand, count, steps: Word::unknown(), has_stalled: Bit::unknown() }, received)
}

/// The lane has the player's card at every place, but a claim about one `place` needs only four.
fn any_lane_holding(player: &Player, place: Byte, ranks: usize) -> (Lane, Rest<Unknown>) {
    let (lane, rest) = (unknown_lane(), Rest([(); MAX_PAIRS].map(|()| unknown_vector())));
    assume(has_size_and_count(&lane, player, ranks));
    for needed in [0.into(), 1.into(), player.hand.len - 1, place + 2] {
        assume(has_card(&lane, &rest, &player.hand, needed));
    }
    (lane, rest)
}

fn give_up_rules_and_rows() -> impl Iterator<Item = (bool, usize)> {
    [false, true].into_iter().flat_map(|rule| (0..=MAX_PAIRS).rev().map(move |pairs| (rule, pairs)))
}

/// Runs the kernel's two rounds, and gives the new lane and the cards that it passes on.
fn play(
    lane: Lane,
    mut rest: Rest<Unknown>,
    received: [Byte; 2],
    sizes: Sizes,
    is_under_stall: bool,
) -> (Lane, Rest<Unknown>, [Byte; 2]) {
    let play =
        if is_under_stall { play_two_rounds::<_, true> } else { play_two_rounds::<_, false> };
    let mut slots = received.map(row_of);
    let lane = play(lane, &mut rest, &mut slots, sizes, unwatched);
    (lane, rest, slots.each_ref().map(lane_of))
}

fn unwatched(_: usize, _: Lane, _: &Rest<Unknown>, _: later_hand::Move<Unknown>) {}

/// How many of these are cards, and not 0.
fn count_cards(slots: &[Byte]) -> Byte {
    slots.iter().fold(0.into(), |count: Byte, slot| count + slot.is(0).pick(0, 1))
}

/// A hand in the order dealt. The card at the `gap` has just hit, and play goes on from there.
struct FirstPlayer {
    hand: Vec<Byte>,
    gap: Byte,
    count_at_0: Byte,
    ranks: usize,
}

/// Any first player of `held` cards, and the kernel's rows, which still have the gap.
fn any_first_player(ranks: usize, held: usize) -> (FirstPlayer, Vec<Row>) {
    let with_gap = Vec::from_iter((0..=held).map(|_| Byte::unknown()));
    let (gap, count_at_0) = (Byte::unknown(), Byte::unknown());
    let card_at = |at| Byte::from(at).is_below(gap).pick(with_gap[at], with_gap[at + 1]);
    let hand: Vec<Byte> = (0..held).map(card_at).collect();
    assume(Bit::all(hand.iter().map(|&card| (card - 1).is_below(ranks))));
    assume(gap.is_at_most(held) & count_at_0.is_below(ranks));
    (FirstPlayer { hand, gap, count_at_0, ranks }, with_gap.into_iter().map(row_of).collect())
}

impl FirstPlayer {
    /// Whether the card at `place` meets its count in this lap. Lap 0 starts at the gap.
    fn hits(&self, lap: Byte, place: usize) -> Bit {
        let in_lap_0 = self.modulo(self.count_at_0 + place % self.ranks);
        let count = self.modulo(in_lap_0 + self.moved_on_in(lap)) + 1;
        (!lap.is(0) | self.gap.is_at_most(place)) & self.hand[place].is(count)
    }

    /// How far so many laps move the count on, modulo the ranks.
    fn moved_on_in(&self, laps: Byte) -> Byte {
        laps.look_up((0..16).map(|laps| (laps * self.hand.len() % self.ranks).into()), 0.into())
    }

    fn modulo(&self, sum: Byte) -> Byte {
        sum.is_below(self.ranks).pick(sum, sum - self.ranks)
    }
}
