use twindeck::fuzz::{self, AnyCase, Batch, Standard};
use twindeck::games::{HitOrMiss, TenTwentyThirty};
use twindeck::{Check, Game};

use crate::faults::ten_twenty_thirty::Fault;
use crate::support::*;

#[test]
fn the_committed_corpus_passes() {
    for prefix in ["ten_twenty_thirty", "hit_or_miss"] {
        for target in ["standard", "any", "batch", "parser"] {
            let report =
                run(&format!("replay --json @/fuzz/corpus/{prefix}_{target}")).exits(0).report();
            assert!(report["replayed"].as_u64() >= Some(5));
        }
    }
}

#[test]
fn the_corpus_catches_a_planted_fault() {
    let report = Check::new(Fault::RulesSwapped)
        .replay(in_repo("fuzz/corpus/ten_twenty_thirty_standard"))
        .run()
        .unwrap();
    assert!(!report.passed());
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
    snapshot("fuzz-decoding", &text);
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
