//! A held-out fault that no deck shows would make a miss mean nothing.

use std::panic::catch_unwind;

use twindeck::games::{HitOrMiss, TenTwentyThirty};
use twindeck::{Case, Check, Engine, Game};

use super::programs::{built, is_found};
use crate::support::faults::{self, Planted, Solution, held_out};
use crate::support::*;

fn shows<G: Game>(witness: &str, engine: Solution<G>) -> bool {
    let case: Case<G> = witness.parse().unwrap();
    let right = G::oracle().play(&case);
    let outcome = catch_unwind(std::panic::AssertUnwindSafe(|| engine(&case)));
    case.is_standard() && outcome.ok() != Some(right)
}

fn judge_input(witness: &str) -> String {
    let (settings, cards) = witness.split_once("cards=").unwrap();
    match settings.strip_prefix("players=").and_then(|rest| rest.split(' ').next()) {
        Some(players) => format!("1\n{players} {cards}\n"),
        None => format!("{cards}\n0\n"),
    }
}

#[test]
fn each_held_out_fault_shows_on_its_witness() {
    for fault in faults::all() {
        let Some(witness) = fault.witness else { continue };
        let is_shown = match fault.planted {
            Planted::TenTwentyThirty(engine) => shows::<TenTwentyThirty>(witness, engine),
            Planted::HitOrMiss(engine) => shows::<HitOrMiss>(witness, engine),
            Planted::Program if !cfg!(unix) || !has("c++") => continue,
            Planted::Program => {
                let folder = Folder::new();
                folder.write("witness.in", judge_input(witness));
                let input = folder.path("witness.in");
                let options = format!("--input '{}' --timeout 0.3s", input.display());
                is_found(fault.game, &built(&fault), &options)
            }
        };
        assert!(is_shown, "{}", fault.story);
    }
}

#[test]
fn the_held_out_solutions_are_right_without_their_faults() {
    fn check<G: Game>(engine: Solution<G>) {
        let check = Check::<G>::new(engine).against(G::scout()).cases(3000);
        check.findings(Folder::new().path("")).assert();
    }
    check::<TenTwentyThirty>(held_out::ten_twenty_thirty::right);
    check::<HitOrMiss>(held_out::hit_or_miss::right);
}
