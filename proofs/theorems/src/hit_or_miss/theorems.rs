//! The lanes' players move by the rules.

use symbolic::across_lanes::with_answers;
use symbolic::{Bit, Byte, List, Unknown, Word, assume, lane_of, prove, row_of, theorem, u8x32};

use super::invariant::*;
use super::later_hand::{self, MAX_PAIRS, Rest, Sizes, max_pairs, play_two_rounds};
use super::next_hit::{NEVER, close_gap_and_find_hit};
use super::rules::Player;
use super::tape::BLOCK;
use crate::MAX_CARDS;
use crate::counterexample::{explain_first_player, explain_later_player};

/// A lane starts with the invariant.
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
        let (lane, rows) = (unknown_lane(), [(); MAX_PAIRS].map(|()| unknown_vector()));
        let hand = List::unknown(MAX_CARDS, ranks);
        let before = Player {
            hand,
            count: Byte::unknown(),
            steps: Word::unknown(),
            has_stalled: Bit::unknown(),
        };
        let received = [Byte::unknown(), Byte::unknown()];
        let size_if_no_hit = before.hand.len + count_cards(&received);
        assume(
            Bit::all(received.map(|card| card.is_at_most(ranks)))
                & size_if_no_hit.is_at_most(MAX_CARDS),
        );
        assume(has_size_and_count(&lane, &before, ranks));
        // The lane has the card at every place. The claim about any one place needs only these.
        let place = Byte::unknown();
        for needed in [0.into(), 1.into(), before.hand.len - 1, place + 2] {
            assume(has_card(&lane, &Rest(rows), &before.hand, needed));
        }
        explain_later_player(before.clone(), received, ranks);

        let mut after = before.clone();
        let passed = received.map(|card| {
            let passed = after.make_move(ranks);
            after.receive(card);
            passed
        });
        prove("no hand outgrows what it is given", after.hand.len.is_at_most(size_if_no_hit));
        let had_stalled = lane.stall_rule.stalled.lane;
        let had_its_steps = has_steps(&lane, &before, ranks);
        for (is_under_stall, pairs) in [false, true]
            .into_iter()
            .flat_map(|rule| (0..=MAX_PAIRS).rev().map(move |pairs| (rule, pairs)))
        {
            let play = if is_under_stall {
                play_two_rounds::<_, true>
            } else {
                play_two_rounds::<_, false>
            };
            let (mut rest, mut slots) = (Rest(rows), received.map(row_of));
            let lane =
                play(lane, &mut rest, &mut slots, Sizes { ranks: ranks as u8, pairs }, unwatched);

            let fits_its_rows = size_if_no_hit.is_at_most(2 * pairs + 1);
            let stalls_rightly = match is_under_stall {
                true => had_its_steps.implies(has_steps(&lane, &after, ranks)),
                false => lane.stall_rule.stalled.lane.equals(had_stalled),
            };
            prove(
                "the cards passed on",
                lane_of(&slots[0]).is(passed[0]) & lane_of(&slots[1]).is(passed[1]),
            );
            prove("the size and the count", has_size_and_count(&lane, &after, ranks));
            prove("the hand", fits_its_rows.implies(has_card(&lane, &rest, &after.hand, place)));
            prove("the stall rule", stalls_rightly);
        }
    });
}

fn unwatched(_: usize, _: Lane, _: &Rest<Unknown>, _: later_hand::Move<Unknown>) {}

/// How many of these are cards, and not 0.
fn count_cards(slots: &[Byte]) -> Byte {
    slots.iter().fold(0.into(), |count: Byte, slot| count + slot.is(0).pick(0, 1))
}

/// The rows that a block of rounds moves are enough for every hand in it, even one that never hits.
pub fn a_hand_fits_the_rows_of_its_block() {
    theorem("a Hit or Miss hand fits the rows of its block", || {
        let (lane, slots) = (unknown_lane(), [(); BLOCK].map(|()| Byte::unknown()));
        let size = lane.size_if_no_hit(&slots.map(row_of));
        prove(
            "every card that comes is counted",
            size.lane.is(lane.size.lane + count_cards(&slots)),
        );
        for largest in 0..=MAX_CARDS {
            let (pairs, asked) = with_answers(&[largest as u64], || max_pairs(size));
            let fits = size.lane.is_at_most(2 * pairs + 1) & Bit::from(pairs <= MAX_PAIRS);
            prove("the rows are enough", asked[0].is_at_most(largest).implies(fits));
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
    theorem(
        &format!("the first Hit or Miss player's next hit, with {ranks} ranks and {held} cards"),
        || {
            // The card at the gap has just hit, and play goes on from there.
            let (with_gap, gap, count_at_0) = (
                Vec::from_iter((0..=held).map(|_| Byte::unknown())),
                Byte::unknown(),
                Byte::unknown(),
            );
            let card_at =
                |place| Byte::from(place).is_below(gap).pick(with_gap[place], with_gap[place + 1]);
            let hand: Vec<Byte> = (0..held).map(card_at).collect();
            assume(Bit::all(hand.iter().map(|&card| (card - 1).is_below(ranks))));
            assume(gap.is_at_most(held) & count_at_0.is_below(ranks));
            explain_first_player(hand.clone(), gap, count_at_0, ranks);

            let mut rows: Vec<_> = with_gap.iter().copied().map(row_of).collect();
            let [gap_vector, count_vector] =
                [gap, count_at_0].map(|lane| u8x32::new(Unknown, lane));
            let found = close_gap_and_find_hit(&mut rows, gap_vector, count_vector, ranks as u8);
            let (wait, found_place) = (found.wait.lane, found.place.lane);
            let (is_found, found_lap) = (!wait.is(usize::from(NEVER)), wait >> 4);

            let modulo = |sum: Byte| sum.is_below(ranks).pick(sum, sum - ranks);
            let moved_on_in = |laps: Byte| {
                laps.look_up((0..16).map(|laps| (laps * held % ranks).into()), 0.into())
            };
            let hits = |lap: Byte, place: usize| {
                let count = modulo(modulo(count_at_0 + place % ranks) + moved_on_in(lap)) + 1;
                (!lap.is(0) | gap.is_at_most(place)) & hand[place].is(count)
            };
            let moves_the_count_on = modulo(wait & 15).is(moved_on_in(found_lap));
            prove(
                "the place and the new count",
                is_found.implies(found_place.is_below(held) & moves_the_count_on),
            );
            let lap = Byte::unknown() & 15;
            for place in 0..held {
                let is_no_later =
                    found_lap.is_below(lap) | (found_lap.is(lap) & found_place.is_at_most(place));
                let is_this_hit = hits(found_lap, place) & found.card.lane.is(hand[place]);
                prove("the gap is closed", lane_of(&rows[place]).is(hand[place]));
                prove(
                    "what is found is a hit",
                    (is_found & found_place.is(place)).implies(is_this_hit),
                );
                prove("no hit comes sooner", hits(lap, place).implies(is_found & is_no_later));
            }
        },
    );
}
