//! The scoreboard's quick form: if the harness goes blind, this fails.

use twindeck::games::{HitOrMiss, TenTwentyThirty};
use twindeck::{Case, Check, Engine, Game};

use crate::faults::{self, Entry, Origin, Planted, Solution};
use crate::programs::stress;
use crate::support::*;

/// Declines small games, so that no time goes on shrinking.
struct FullSize<G: Game>(Solution<G>);

impl<G: Game> Engine<G> for FullSize<G> {
    fn play(&self, case: &Case<G>) -> G::Outcome {
        self.0(case)
    }

    fn plays(&self, case: &Case<G>) -> bool {
        case.is_standard()
    }
}

/// Counted in cases, not seconds, so that a slow machine cannot fail it.
fn is_caught<G: Game>(engine: Solution<G>) -> bool {
    let check = Check::new(FullSize::<G>(engine)).against(G::scout()).cases(2000).fail_fast();
    !check.findings(Folder::new().path("")).run().unwrap().passed()
}

#[test]
fn the_hard_suite_alone_catches_every_engine_fault() {
    let mut missed = faults::all();
    missed.retain(|fault| match fault.planted {
        Planted::TenTwentyThirty(engine) => !is_caught::<TenTwentyThirty>(engine),
        Planted::HitOrMiss(engine) => !is_caught::<HitOrMiss>(engine),
        Planted::Program => false,
    });
    assert_eq!(Vec::from_iter(missed.iter().map(|fault| fault.story)), [""; 0]);
}

#[cfg(unix)]
#[test]
fn stress_catches_the_public_program_faults_and_passes_the_programs_without_them() {
    if !has("c++") {
        return;
    }
    let options = ["--cases", "2000", "--memory", "32M"];
    let mut programs = faults::all();
    programs.retain(|fault| matches!(fault.planted, Planted::Program));
    for fault in programs.iter().filter(|fault| fault.origin == Origin::Public) {
        assert!(stress(fault, &options).is_some(), "{}", fault.name);
    }
    programs.dedup_by_key(|fault| (fault.game, fault.origin == Origin::HeldOut));
    for fault in programs {
        assert_eq!(stress(&Entry { name: "NO_FAULT", ..fault }, &options), None);
    }
}
