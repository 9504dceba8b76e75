//! Faults that no one rare deck shows: those that need a very long run, or one of many small positions.

use crate::support::*;

/// Passes a 10-20-30 input on, but puts in place of a deck any earlier one with the same hash.
const CACHE: &str = r#"
#include <cstdint>
#include <cstdio>
#include <string>
#include <unordered_map>
int main() {
    std::unordered_map<uint32_t, std::string> seen;
    std::string deck;
    uint64_t hash = 0;
    for (int byte, card = 0, cards = 0; (byte = getchar_unlocked()) != EOF;) {
        deck += char(byte);
        if (byte >= '0') card = 10 * card + byte - '0';
        if (byte >= '0' || card == 0) continue;
        hash = (hash + card) * 0x9e3779b97f4a7c15;
        card = 0;
        if (++cards % 52) continue;
        fputs(seen.emplace(hash >> 32, deck).first->second.c_str(), stdout);
        deck.clear();
        hash = 0;
    }
    puts("0");
}"#;

#[test]
fn a_cache_under_a_32_bit_key_is_cut_to_the_two_decks_that_collide() {
    if !has("c++") {
        return;
    }
    let folder = Folder::new();
    folder.write("cache.cpp", CACHE);
    folder.shell("c++ -O2 cache.cpp -o cache").exits(0);
    // Usual batches are left alone, so that only the long run can show it.
    let script = "cat > in.$$; [ $(wc -w < in.$$) -gt 600000 ] && : > long; \
        if [ -e long ]; then ./cache; else cat; fi < in.$$ | \"$0\" solve 10-20-30; rm in.$$";
    let report =
        folder.run(&stress_script("--uniform --cases 250000 --json", script)).exits(1).report();
    let cases = report["findings"][0]["cases"].as_array().unwrap();
    assert!(report["verdict"] == "WA" && cases.len() == 2 && cases[0] != cases[1], "{report}");
}

#[test]
fn a_buffer_that_only_the_long_run_fills_gets_a_note() {
    let script = "head -c 3000000 | \"$0\" solve 10-20-30";
    let ran = run(&stress_script("--uniform --cases 150000", script)).exits(0);
    assert!(ran.line("note").contains("decks in one run, though on no 10,000 of them"), "{ran:?}");
    let passed = run(&stress_script("--uniform --cases 150000", "\"$0\" solve 10-20-30")).exits(0);
    assert!(passed.line("long run").ends_with("more shuffles"));
}

/// Passes a Hit or Miss input on, but adds a player to a game of one that ends on four sevens
/// after a hit of a five.
const WRONG_ENTRY: &str = r#"
#include <deque>
#include <iostream>
int main() {
    std::ios::sync_with_stdio(false);
    int cases, players;
    std::cin >> cases;
    std::cout << cases << '\n';
    while (std::cin >> players) {
        std::deque<int> deck(52);
        for (int& card : deck) std::cin >> card;
        std::deque<int> hand = deck;
        for (int move = 0; players == 1 && hand.size() > 4 && move < 2000; move++) {
            int card = hand.front();
            hand.pop_front();
            if (card != move % 13 + 1) hand.push_back(card);
            if (card == 5 && hand == std::deque<int>(4, 7)) players++;
        }
        std::cout << players;
        for (int card : deck) std::cout << ' ' << card;
        std::cout << '\n';
    }
}"#;

#[test]
fn one_wrong_entry_in_a_table_of_endgames_is_found() {
    if !has("c++") {
        return;
    }
    let folder = Folder::new();
    folder.write("entry.cpp", WRONG_ENTRY);
    let program = "sh -c './entry | twindeck solve hit-or-miss'";
    let line = format!("twindeck stress hit-or-miss --seed 800 --cases 450000 -- {program}");
    let ran = folder.shell(&format!("c++ -O2 entry.cpp -o entry && {line}")).exits(1);
    assert!(ran.prints("a wrong answer on 1 case").line("decks").contains("endgame"));
}

#[test]
fn a_pass_names_the_slowest_deck() {
    let folder = Folder::new();
    folder.write("decks.in", case_file("10-20-30", "sample.in"));
    // Only the sample's draw starts so. A second of sleep counts as a third of one.
    let script = "cat > in; tr '\\n' ' ' < in | grep -q '10 5 4 3 5 7 10' && sleep 0.2; \"$0\" solve 10-20-30 in";
    let report = folder.run(&stress_script("--input decks.in --json", script)).exits(0).report();
    let slowest = &report["slowest"];
    assert!(slowest["case"].as_str().unwrap().contains("cards=10 5 4 3 5 7 10"), "{slowest}");
}
