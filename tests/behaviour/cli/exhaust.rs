use serde_json::json;

use crate::support::*;

#[test]
fn the_census_matches_the_known_tables() {
    // The games with no hit are in OEIS A059074 and A059056, and the last are the derangements of 8.
    let census = |sizes: &str| {
        let report = run(&format!("exhaust {sizes} --json")).exits(0).report();
        json!([report["outcomes"], report["events"]["never a hit"]])
    };
    assert_eq!(
        census("10-20-30 --piles 1 --cards 5"),
        json!([{"win": 13168, "loss": 47961, "draw": 38871}, null])
    );
    assert_eq!(
        census("hit-or-miss --ranks 3 --suits 4 --players 1"),
        json!([{"win": 21192, "unwinnable": 13458}, 346])
    );
    assert_eq!(
        census("hit-or-miss --ranks 5 --suits 2 --players 4 --give-up exact"),
        json!([{"win": 68501, "unwinnable": 44899}, 13756])
    );
    assert_eq!(
        census("hit-or-miss --ranks 8 --suits 1 --players 1"),
        json!([{"win": 13561, "unwinnable": 26759}, 14833])
    );
}

#[test]
fn the_size_is_announced_or_refused() {
    assert_eq!(run("exhaust 10-20-30 --piles 2 --cards 3").exits(0).err, "1,000 decks to play\n");
    run("exhaust 10-20-30 --piles 7 --cards 12").refuses("1,000,000,000,000 decks");
    run("exhaust 10-20-30 --piles 7 --cards 52").refuses("more than 10^36");
    run("exhaust hit-or-miss --ranks 13 --suits 4 --players 1").refuses("choose a smaller game");
    run("exhaust hit-or-miss --ranks 13 --suits 5 --players 1").refuses("more than 52 cards");
    run("exhaust hit-or-miss --piles 1 --cards 3").refuses("takes --ranks");
}
