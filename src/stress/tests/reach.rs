//! What a program is given, and the faults that no one rare deck shows.

use std::collections::VecDeque;
use std::collections::hash_map::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Mutex};

use super::fake::*;
use crate::games::{HitOrMiss, TenTwentyThirty as Game};
use crate::generate::stream::Mix;
use crate::judge::{self, Judged};
use crate::model::Case;
use crate::model::Verdict::{MLE, RE, WA};
use crate::model::random::shuffles;
use crate::stress::Problem;

/// The input of each run of a right program.
fn inputs<G: Judged>(problem: &impl Problem) -> Vec<String> {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    let program = program::<G>(move |play| log.lock().unwrap().push(play.input.clone()));
    assert!(Desk::new().test(problem, program, None).passed());
    seen.lock().unwrap().clone()
}

#[test]
fn the_sample_goes_first_and_byte_for_byte() {
    assert_eq!(
        inputs::<Game>(&Desk::new().drawing::<Game>(Mix::Uniform, 3, 1))[0],
        Game::built_in().sample
    );
}

#[test]
fn an_input_goes_in_one_run_and_keeps_its_lines_however_it_was_saved() {
    let clean = Game::built_in().sample.replace(" 7 ", "   7\n\n");
    let utf_16 = "\u{feff}".encode_utf16().chain(clean.encode_utf16()).flat_map(u16::to_le_bytes);
    for file in [
        clean.clone().into_bytes(),
        clean.replace('\n', "\r\n").into_bytes(),
        clean.trim_end().into(),
        format!("\u{feff}{clean}").into_bytes(),
        utf_16.collect(),
    ] {
        assert_eq!(inputs::<Game>(&given::<Game>(&file)), [clean.as_str()]);
    }
    // A judge would give no title, comma or face card, and would give the final 0.
    let typed = format!("Sample Input\n{}", clean.replace(" 10 ", ",K,").replace("\n0\n", ""));
    assert_eq!(inputs::<Game>(&given::<Game>(typed.as_bytes())), [clean.replace("   ", " ")]);

    let large = judge::write_input(&Vec::from_iter(shuffles::<HitOrMiss>(1).take(12_000)))
        .unwrap()
        .into_bytes();
    assert_eq!(inputs::<HitOrMiss>(&given::<HitOrMiss>(&large)), [str::from_utf8(&large).unwrap()]);
}

#[test]
fn a_buffer_that_only_the_long_run_fills_is_a_finding_that_keeps_failing() {
    let overflows = |play: &mut Play<Game>| {
        play.status = (play.cases.len() > 10_500).into();
        // Slow runs spend the shrinker's tries just after its first cut.
        if play.cases.len() > 5000 {
            play.seconds = 1.3;
        }
    };
    let desk = Desk::new();
    let stress =
        |cases| desk.test(&desk.drawing::<Game>(Mix::Uniform, cases, 1), program(overflows), None);
    for report in [stress(12_100), stress(1)] {
        assert!(report.findings()[0].verdict == RE && report.findings()[0].cases.len() > 10_500);
    }
}

#[test]
fn one_deck_of_the_long_run_that_fills_the_memory_is_found() {
    let greedy = shuffles::<Game>(!1).nth(11_000).unwrap();
    let report = stress(12_000, move |play| {
        if play.cases.contains(&greedy) {
            play.mebibytes = 2000.0;
        }
    });
    assert_eq!(finding(&report, MLE, 1).cases, [greedy.to_string()]);
}

#[test]
fn a_cache_under_a_32_bit_key_is_shrunk_to_the_two_decks_that_collide() {
    let report = stress::<Game>(250_000, |play| {
        let mut cache = HashMap::new();
        for case in &mut play.cases {
            let key = BuildHasherDefault::<DefaultHasher>::default().hash_one(case.cards()) as u32;
            *case = *cache.entry(key).or_insert(*case);
        }
    });
    let cases = &finding(&report, WA, 2).cases;
    assert_ne!(cases[0], cases[1]);
}

/// Whether a game of one ends on four sevens, after a hit of a five.
fn reaches_the_wrong_entry(case: &Case<HitOrMiss>) -> bool {
    let mut hand = VecDeque::from_iter(case.cards().iter().copied());
    for count in (1..=13).cycle().take(2000).take_while(|_| case.players() == 1) {
        let card = hand.pop_front().unwrap();
        if card != count {
            hand.push_back(card);
        } else if hand.len() == 4 {
            return card == 5 && hand == [7; 4];
        }
    }
    false
}

#[test]
fn one_wrong_entry_in_a_table_of_endgames_is_found() {
    let wrong = program::<HitOrMiss>(|play| {
        for case in play.cases.iter_mut().filter(|case| reaches_the_wrong_entry(case)) {
            *case = case.with_setting(0, 2);
        }
        // It is too slow for the long run.
        play.seconds *= 2000.0;
    });
    let desk = Desk::new();
    let report = desk.test(&desk.drawing::<HitOrMiss>(Mix::Quick, 450_000, 800), wrong, None);
    finding(&report, WA, 1);
    assert!(report.to_string().contains("endgame"), "{report}");
}

#[test]
fn a_pass_names_the_slowest_deck() {
    let slow = judge::sample::<Game>()[2];
    let report = stress(3, move |play| play.seconds += f64::from(play.cases.contains(&slow)));
    assert!(report.to_string().contains(&format!("1.00 s on {slow}")), "{report}");
}
