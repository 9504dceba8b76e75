//! The held-out program faults: `GAME.cpp`, built with the fault's macro defined.

/// The game, the macro, a story, and a standard case on which the program goes wrong.
pub const PROGRAMS: &[(&str, &str, &str, &str)] = &[
    (
        "10-20-30",
        "BUCKETS_OF_128",
        "has room for 128 states of each deck size",
        "piles=7 cards=8 9 9 10 5 10 8 10 10 6 2 3 5 2 2 6 10 1 8 10 1 4 1 8 3 10 10 7 10 6 3 5 5 10 4 9 2 10 7 10 7 4 7 10 10 10 1 3 4 6 9 10",
    ),
    (
        "10-20-30",
        "TALL_NEVER_DRAWS",
        "records no state with a pile of more than 45 cards",
        "piles=7 cards=10 1 4 10 6 1 10 5 10 8 10 5 4 2 1 8 10 10 6 7 10 1 10 8 8 7 10 2 2 7 7 10 5 4 9 10 9 5 10 3 4 9 6 6 2 3 10 10 3 10 9 3",
    ),
    (
        "hit-or-miss",
        "HALF_BY_676",
        "gives up if the first player still holds over half the deck after 676 rounds",
        "players=1 ranks=13 give-up=exact cards=12 9 12 2 1 5 1 12 3 3 6 4 13 9 7 7 7 10 2 10 9 6 13 4 2 13 8 9 3 8 11 5 10 3 11 4 11 5 7 8 1 8 6 4 1 10 2 6 11 13 12 5",
    ),
    (
        "hit-or-miss",
        "ORDER_IS_FINAL",
        "once a player keeps the cards in order, takes all later players to do the same",
        "players=10 ranks=13 give-up=exact cards=13 3 3 7 5 9 4 11 6 3 12 4 5 13 9 9 3 5 1 7 10 7 8 8 2 10 10 2 4 5 2 4 11 7 13 6 8 12 12 13 8 1 1 11 10 6 11 1 6 2 9 12",
    ),
];
