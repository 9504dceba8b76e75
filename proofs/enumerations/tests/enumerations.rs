//! Each enumeration as a test.

use enumerations::*;

macro_rules! tests {
    ($($name:ident: $check:path,)*) => {
        $(#[test]
        fn $name() {
            $check();
        })*
    };
}

tests! {
    trusted_stand_in: stand_in::the_stand_in_computes_as_the_real_crate,
    trusted_rules_of_ten_twenty_thirty: ten_twenty_thirty::the_rules_are_the_naive_engines,
    trusted_rules_of_hit_or_miss: hit_or_miss::the_rules_are_the_naive_engines,
    trusted_decks: ten_twenty_thirty::lanes::the_decks_keep_their_contract,
    trusted_shelves: ten_twenty_thirty::lanes::the_shelves_keep_their_contract,
    lanes_of_a_mask: ten_twenty_thirty::lanes::each_lane_gives_the_lanes_of_a_mask,
    lanes_start: ten_twenty_thirty::lanes::a_game_starts_with_the_invariant,
    lanes_end: ten_twenty_thirty::lanes::the_end_of_a_game_is_read_rightly,
    table_steps: ten_twenty_thirty::one_game::each_step_of_a_deal_moves_the_right_cards,
    table_rule: ten_twenty_thirty::one_game::the_one_game_path_chooses_the_first_rule_that_fits,
    table_turn: ten_twenty_thirty::one_game::the_turn_follows_from_the_heights,
    hand_next_hit: hit_or_miss::the_one_game_path_sees_the_next_hit,
    hand_moves: hit_or_miss::the_one_game_path_moves_the_right_cards,
    transpose: hit_or_miss::transpose_swaps_rows_and_lanes,
    parser_bytes: parser::every_byte_is_classified_rightly,
}

/// The stand-in is checked against one version of the real crate, which must be the product's.
#[test]
fn trusted_version_of_the_simd_crate() {
    let version = |lock_file: &'static str| {
        lock_file.split("name = \"fearless_simd\"").nth(1).unwrap().lines().nth(1)
    };
    assert_eq!(
        version(include_str!("../../Cargo.lock")),
        version(include_str!("../../../Cargo.lock"))
    );
}
