use std::collections::HashSet;

use arbitrary::{Arbitrary, Unstructured};
use twindeck::fuzz::{self, AnyCase, Batch, Seeded, Standard};
use twindeck::games::ten_twenty_thirty::{Fast, Outcome};
use twindeck::games::{HitOrMiss, TenTwentyThirty};
use twindeck::{Case, Check, Engine, Game};

use crate::support::faults::ten_twenty_thirty::Fault;
use crate::support::*;

#[test]
fn the_committed_corpus_passes() {
    for prefix in ["ten_twenty_thirty", "hit_or_miss"] {
        for target in ["standard", "any", "batch", "parser", "position"] {
            let report =
                run(&format!("replay --json @/tests/corpus/{prefix}_{target}")).exits(0).report();
            assert!(report["replayed"].as_u64() >= Some(5));
        }
    }
}

#[test]
fn the_corpus_catches_a_planted_fault() {
    let report = Check::new(Fault::RulesSwapped)
        .replay(in_repo("tests/corpus/ten_twenty_thirty_standard"))
        .run()
        .unwrap();
    assert!(has_finding(&report));
}

/// Users keep corpora, so these bytes must mean these cases in every release.
#[test]
fn bytes_always_decode_to_the_same_cases() {
    let mut text = String::new();
    for bytes in [&[][..], &[2, 1, 0, 255, 3, 3, 3, 3, 3, 77]] {
        text += &format!("{bytes:?}\n{:?}\n", decode::<Standard<TenTwentyThirty>>(bytes));
        text += &format!(
            "{:?}\n{:?}\n",
            decode::<Standard<HitOrMiss>>(bytes),
            decode::<AnyCase<HitOrMiss>>(bytes)
        );
        text += &format!(
            "{:?}\n{:?}\n\n",
            decode::<AnyCase<TenTwentyThirty>>(bytes),
            decode::<Batch<TenTwentyThirty>>(bytes)
        );
    }
    snapshot!("cli/fuzz-decoding", &text);
}

#[test]
fn seeds_and_mutations_decode_to_themselves() {
    fn check<G: Game>() {
        for (mut bytes, seed) in fuzz::seeds::<G>().into_iter().zip(0..200) {
            let size = bytes.len();
            assert_eq!(fuzz::mutate::<G>(&mut bytes, size, size, seed), size);
            let case = decode::<Standard<G>>(&bytes).as_ref()[0];
            assert!(case.is_standard() && [case.settings(), case.cards()].concat() == bytes);
        }
    }
    check::<TenTwentyThirty>();
    check::<HitOrMiss>();
}

#[test]
#[should_panic(expected = "case:     piles=1 cards=")]
fn a_crash_prints_cards() {
    fuzz::check(&cases::<TenTwentyThirty>("known-faults.in"), Showing(Fault::RulesSwapped));
}

#[test]
fn an_artifact_in_any_folder_is_replayed() {
    let folder = Folder::new();
    folder.write("crash-1", [1, 2, 3, 4, 5]);
    assert_eq!(folder.run("replay crash-1 --json").exits(0).reports().len(), 2);
    folder.write("hit_or_miss_any/crash-1", [1, 2, 3, 4, 5]);
    folder
        .run("replay hit_or_miss_any")
        .exits(0)
        .prints("hit-or-miss: the engines agree on 1 case");
}

#[test]
fn inputs_take_only_their_own_bytes() {
    let cases: Vec<Case<HitOrMiss>> = twindeck::shuffles(1).take(3).collect();
    let encode = |case: &Case<HitOrMiss>| [case.settings(), case.cards()].concat();
    let bytes =
        [encode(&cases[0]), encode(&cases[1]), vec![0, 0], encode(&cases[2]), vec![77]].concat();
    let mut input = Unstructured::new(&bytes);
    let all: (Standard<HitOrMiss>, AnyCase<HitOrMiss>, Batch<HitOrMiss>, u8) =
        input.arbitrary().unwrap();
    assert_eq!(([all.0.as_ref(), all.1.as_ref(), all.2.as_ref()].concat(), all.3), (cases, 77));

    let mut mutated = bytes.clone();
    assert_eq!(fuzz::mutate::<HitOrMiss>(&mut mutated, bytes.len(), bytes.len(), 1), bytes.len());
    assert!(mutated[..55] != bytes[..55] && mutated[55..] == bytes[55..]);
}

/// The cases that a mutator gives in turn, starting from an empty input.
fn mutations<G: Game>(
    mutate: fn(&mut [u8], usize, usize, u32) -> usize,
    count: u32,
) -> Vec<Case<G>> {
    let (mut bytes, mut size) = ([0; 4096], 0);
    let next = |seed| {
        size = mutate(&mut bytes, size, 4096, seed);
        decode::<AnyCase<G>>(&bytes[..size]).as_ref()[0]
    };
    (0..count).map(next).collect()
}

#[test]
fn from_nothing_the_mutator_brings_the_whole_suite_and_its_twins() {
    let given: HashSet<_> = mutations(fuzz::mutate::<TenTwentyThirty>, 3000).into_iter().collect();
    let suite = twindeck::hard_suite::<TenTwentyThirty>();
    assert!(
        suite.iter().chain(&TenTwentyThirty::twins(&suite[0])).all(|case| given.contains(case))
    );
    assert!(given.len() > 2800 && given.iter().all(Case::is_standard));
}

#[test]
fn the_mutator_for_any_case_reaches_every_size_and_rule() {
    let given = mutations::<HitOrMiss>(fuzz::mutate_any::<HitOrMiss>, 15_000);
    let kinds =
        |of: fn(&Case<HitOrMiss>) -> usize| given.iter().map(of).collect::<HashSet<_>>().len();
    assert_eq!(kinds(|case| case.cards().len()), 52);
    assert_eq!(kinds(|case| case.players() * 100 + usize::from(case.ranks())), 10 * 13);
    assert_eq!(kinds(|case| case.give_up() as usize), 2);
    assert!(given.contains(&twindeck::hard_suite()[0]));
}

#[test]
fn trace_reads_artifacts() {
    let artifacts = "@/tests/released/7337f7f/artifacts";
    run(&format!("trace 10-20-30 {artifacts}/ten_twenty_thirty_any/crash-1"))
        .exits(0)
        .prints("piles=4 cards=6 10 2 4");
    run(&format!("trace hit-or-miss {artifacts}/hit_or_miss_standard/crash-1 --case 2"))
        .exits(0)
        .prints("players=4 ranks=13 give-up=stall cards=6 6 8");

    let folder = Folder::new();
    folder.write("hit_or_miss_position/crash-1", [2, 0, 1, 0, 2, 1, 5, 1]);
    let ran = folder.run("trace hit-or-miss hit_or_miss_position/crash-1").exits(0);
    ran.prints("hand    2 1\nafter round 6, a 1 arrives").prints("round 1, player 1");
    folder
        .run("replay hit_or_miss_position")
        .exits(0)
        .prints("middle of a game")
        .prints("compared");
    folder.write("junk", [1, 2, 3]);
    folder.run("trace hit-or-miss junk").refuses("line 1");
}

/// libFuzzer passes over an input that is shorter than its type's size hint.
#[test]
fn a_stored_input_with_no_seed_is_still_the_same_case() {
    assert_eq!(Seeded::<HitOrMiss>::size_hint(0).0, 0);
    for bytes in [&[][..], &[3, 1, 4], &[7; 55]] {
        let Seeded::<HitOrMiss> { case, seed } = decode(bytes);
        assert_eq!((&[case][..], seed), (decode::<Standard<_>>(bytes).as_ref(), 0));
    }
    assert_ne!(decode::<Seeded<HitOrMiss>>(&[7; 60]).seed, 0);
}

/// The fast engine, but for the game of a batch that this function picks.
#[derive(Clone, Copy)]
struct WrongInABatch(fn(&[Case<TenTwentyThirty>], &[Outcome]) -> Option<usize>);

impl Engine<TenTwentyThirty> for WrongInABatch {
    fn play(&self, case: &Case<TenTwentyThirty>) -> Outcome {
        Fast::default().play(case)
    }

    fn play_batch(&self, cases: &[Case<TenTwentyThirty>]) -> Vec<Outcome> {
        let mut outcomes = Fast::default().play_batch(cases);
        if let Some(at) = self.0(cases, &outcomes) {
            outcomes[at] = Outcome::Loss(0);
        }
        outcomes
    }
}

#[test]
#[should_panic(expected = "Loss: 0")]
fn some_input_is_played_in_a_call_of_thousands() {
    let engine = WrongInABatch(|cases, _| (cases.len() > 4096).then_some(4096));
    twindeck::shuffles(1).take(10_000).for_each(|case| fuzz::check(&[case], engine));
}

#[test]
#[should_panic(expected = "Loss: 0")]
fn a_rare_game_soon_fills_the_lanes_and_hands_them_on() {
    let engine = WrongInABatch(|_, outcomes| {
        let is_a_draw = |outcome: &Outcome| matches!(outcome, Outcome::Draw(_));
        let first_other = outcomes.iter().position(|outcome| !is_a_draw(outcome));
        first_other.filter(|&at| at >= 32)
    });
    let is_a_draw = |case: &_| matches!(engine.play(case), Outcome::Draw(_));
    twindeck::shuffles(1).filter(is_a_draw).take(20).for_each(|case| fuzz::check(&[case], engine));
}
