use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use serde_json::Value;
use twindeck::games::TenTwentyThirty;
use twindeck::games::ten_twenty_thirty::{Case, Fast, Naive, Outcome};
use twindeck::{Check, Engine, Game};

use crate::support::*;

/// A deck that only screening plays.
fn a_twin() -> Case {
    TenTwentyThirty::twins(&twindeck::hard_suite()[0])[0]
}

/// Ends at the first finding; the time is only a backstop.
fn until_found(engine: impl Engine<TenTwentyThirty>) -> Value {
    let folder = Folder::new();
    let check = Check::new(engine).time(Duration::from_secs(120)).fail_fast();
    serde_json::to_value(check.findings(folder.path("")).run().unwrap()).unwrap()
}

#[test]
fn twins_are_other_standard_decks_that_play_alike() {
    for case in twindeck::hard_suite().into_iter().step_by(20) {
        let shape = |case: &Case| -> Vec<_> {
            states(&Naive, case).iter().map(|state| state.deck().len()).collect()
        };
        let mut twins = TenTwentyThirty::twins(&case);
        assert!(twins.iter().all(|twin| twin.is_standard() && shape(twin) == shape(&case)));
        twins.push(case);
        assert_eq!(twins.iter().collect::<std::collections::HashSet<_>>().len(), 4);
    }
}

#[test]
fn a_screened_difference_is_judged_by_the_oracle() {
    let twin = a_twin();
    let report = until_found(move |case: &Case| match *case == twin {
        true => Outcome::Win(1),
        false => Fast::default().play(case),
    });
    let finding = &report["findings"][0];
    assert_eq!(finding["cases"][0], twin.to_string());
    assert!(finding["summary"].as_str().unwrap().contains("where naive says"));
    assert!(report["screened"].as_u64().unwrap() > 0 && finding["flaky"] == false);
}

#[test]
fn a_screened_difference_that_does_not_recur_is_flaky() {
    let (twin, has_failed) = (a_twin(), AtomicBool::new(false));
    let report = until_found(move |case: &Case| {
        assert!(*case != twin || has_failed.swap(true, SeqCst), "only once");
        Fast::default().play(case)
    });
    assert!(report["verdict"] == "RE" && report["findings"][0]["flaky"] == true);
}
