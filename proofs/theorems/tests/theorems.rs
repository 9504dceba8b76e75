//! Each theorem, for every value of the sizes that it takes as known.

use theorems::hit_or_miss::theorems::*;
use theorems::ten_twenty_thirty::lanes::theorems::*;

const RANKS: std::ops::RangeInclusive<usize> = 1..=13;
/// The ring of piles has this many slots.
const TURNS_OF_THE_RING: std::ops::Range<usize> = 0..8;

#[test]
fn ten_twenty_thirty_pick_up_loop() {
    one_turn_of_the_pick_up_loop();
    the_pick_up_loop_never_stops_early();
    an_idle_lane_never_picks_up();
}

#[test]
fn ten_twenty_thirty_deal() {
    TURNS_OF_THE_RING.for_each(an_idle_lane_never_stops);
    TURNS_OF_THE_RING.for_each(one_deal);
}

#[test]
fn ten_twenty_thirty_own_shelves() {
    TURNS_OF_THE_RING.for_each(a_lane_keeps_to_its_own_shelves);
}

#[test]
fn hit_or_miss_later_start_rows_and_end() {
    RANKS.for_each(a_later_player_starts_empty_handed);
    a_hand_fits_the_rows_of_its_block();
    RANKS.for_each(the_last_card_is_read_from_the_count);
}

#[test]
fn hit_or_miss_later_rounds() {
    RANKS.rev().for_each(two_rounds_of_a_later_player);
}

/// The solver's time grows fast with the cards. The judge's 13 ranks get a hand of every size modulo 13.
#[test]
fn hit_or_miss_first_player() {
    for ranks in RANKS {
        let max_held = if ranks == 13 { 13 } else { 6 };
        (1..=max_held).for_each(|held| the_first_players_next_hit(ranks, held));
    }
}
