//! The scoreboard's quick form: if the harness goes blind, this fails.

use std::time::Duration;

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

#[derive(Clone, Copy)]
enum Reach {
    HardSuite,
    /// The default check's decks, with time to spare so that a slow machine cannot fail it.
    FreshDecks,
}

fn catches<G: Game>(engine: Solution<G>, reach: Reach) -> bool {
    let check = Check::new(FullSize::<G>(engine)).fail_fast();
    let check = match reach {
        Reach::HardSuite => check.against(G::scout()).cases(2000),
        Reach::FreshDecks => check.time(Duration::from_secs(120)),
    };
    !check.findings(Folder::new().path("")).run().unwrap().passed()
}

fn is_missed(fault: &Entry, reach: Reach) -> bool {
    match fault.planted {
        Planted::TenTwentyThirty(engine) => !catches::<TenTwentyThirty>(engine, reach),
        Planted::HitOrMiss(engine) => !catches::<HitOrMiss>(engine, reach),
        Planted::Program => false,
    }
}

#[test]
fn the_hard_suite_catches_all_but_a_few_engine_faults_and_fresh_decks_catch_those() {
    let mut left = faults::all();
    left.retain(|fault| is_missed(fault, Reach::HardSuite));
    assert_eq!(Vec::from_iter(left.iter().map(|fault| fault.name)), ["Hash31"]);
    for fault in left {
        assert!(!is_missed(&fault, Reach::FreshDecks), "{}", fault.story);
    }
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
