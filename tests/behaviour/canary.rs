//! The scoreboard's quick form: if the harness goes blind, this fails.

use twindeck::{Check, Engine, Game};

use crate::faults::{self, Origin, Planted};
use crate::programs::stress;
use crate::support::*;

/// Counted in cases, not seconds, so that a slow machine cannot fail it.
fn is_caught<G: Game>(engine: impl Engine<G>) -> bool {
    let check = Check::new(engine).against(G::scout()).cases(2000).fail_fast();
    !check.findings(Folder::new().path("")).run().unwrap().passed()
}

#[test]
fn the_hard_suite_catches_every_engine_fault_but_the_scoreboards_misses() {
    let is_missed = |fault: &faults::Entry| match fault.planted {
        Planted::TenTwentyThirty(engine) => !is_caught(engine),
        Planted::HitOrMiss(engine) => !is_caught(engine),
        Planted::Program => false,
    };
    let missed: Vec<_> =
        faults::all().into_iter().filter(is_missed).map(|fault| fault.story).collect();
    assert_eq!(
        missed,
        [
            "at most 10 pick-ups in one deal",
            "keeps only a 32-bit, base-31 hash of each state",
            "gives up after 8,000 moves"
        ]
    );
}

#[cfg(unix)]
#[test]
fn stress_catches_the_public_program_faults_and_passes_the_programs_without_them() {
    if !has("c++") {
        return;
    }
    for fault in faults::all()
        .iter()
        .filter(|fault| matches!(fault.planted, Planted::Program) && fault.origin == Origin::Public)
    {
        assert!(
            stress(fault.game, &fault.name, &["--cases", "2000", "--memory", "32M"]),
            "{}",
            fault.name
        );
    }
    for game in GAMES {
        assert!(!stress(game, "NO_FAULT", &["--cases", "2000", "--memory", "32M"]));
    }
}
