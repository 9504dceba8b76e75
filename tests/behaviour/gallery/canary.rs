//! The scoreboard's quick form: if the harness goes blind, this fails.

use twindeck::games::{HitOrMiss, TenTwentyThirty};
use twindeck::{Case, Check, Engine, Game};

#[cfg(unix)]
use super::programs::{built, is_found, source};
use crate::support::faults::{self, Entry, Origin, Planted, Solution};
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
    has_finding(&check.findings(Folder::new().path("")).run().unwrap())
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
    let mut programs = faults::all();
    programs.retain(|fault| matches!(fault.planted, Planted::Program));
    for fault in programs.iter().filter(|fault| fault.origin == Origin::Public) {
        // Only a sanitized build is sure to show a write past an array.
        let program = if fault.name == "TEN_HANDS" { source(fault) } else { built(fault) };
        assert!(is_found(fault.game, &program, "--cases 300 --memory 32M"), "{}", fault.name);
    }
    programs.dedup_by_key(|fault| (fault.game, fault.origin == Origin::HeldOut));
    // As a given input the suite is not measured, which would take longer than playing it.
    let folder = Folder::new();
    let suite = format!("--input '{}' --batch 250", folder.path("suite.in").display());
    for fault in programs {
        folder.write("suite.in", run(&format!("gen {} --hard", fault.game)).exits(0).out);
        let right = built(&Entry { name: "NO_FAULT", ..fault });
        for cases in [&suite, "--cases 40"] {
            assert!(!is_found(fault.game, &right, &format!("{cases} --memory 32M")), "{right}");
        }
    }
}
