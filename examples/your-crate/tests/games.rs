mod engine;

use engine::MyEngine;

/// A pile of this game grows to 52 cards.
const TALL_PILE: &str = "piles=7 cards=6 3 10 1 10 6 1 6 7 10 9 8 10 10 10 10 4 10 3 8 4 10 7 7 3 6 \
    7 2 5 10 10 5 2 3 10 10 5 4 10 2 10 2 8 9 9 5 10 1 8 4 9 1";

#[test]
fn the_engine_is_right() {
    twindeck::check(MyEngine);
}

#[test]
fn the_games_are_played_as_before() {
    let mut cases = twindeck::judge::sample();
    cases.push(TALL_PILE.parse().unwrap());
    let text = twindeck::snapshot::games(&MyEngine, &cases);
    insta::assert_snapshot!(text);
    twindeck::snapshot::assert_agreed(&text);
}
