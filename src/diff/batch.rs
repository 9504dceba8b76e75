//! Checks engines' batch code: by the outcomes of all its games, and one game move by move.

use rustc_hash::FxHashMap;

use super::isolate::{NoOutcome, protect};
use super::lockstep::Lockstep;
use super::referee::{Lane, is_right};
use super::{Engines, Failure, StateCount, locate, one_game};
use crate::model::{Case, Game};

/// Checks each case alone, and then all as a batch. Gives each different game that was compared.
pub(crate) fn check_all<G: Game>(
    engines: &Engines<G>,
    cases: &[Case<G>],
) -> Result<Vec<(Case<G>, StateCount)>, Box<Failure>> {
    let mut compared = Vec::new();
    // A batch often repeats a few decks, and the baseline is slow.
    let mut known = FxHashMap::default();
    let mut buffer = Vec::new();
    let mut batch = Vec::new();
    let mut outcomes = Vec::new();
    for case in cases {
        if !known.contains_key(case) {
            let expected = engines.expect(case, &mut buffer)?;
            if let Some(expected) = &expected {
                let mut count = StateCount::default();
                one_game::check(engines, expected, &mut count)?;
                compared.push((*case, count));
            }
            known.insert(*case, expected.map(|expected| expected.outcome));
        }
        if let Some(outcome) = &known[case] {
            batch.push(*case);
            outcomes.push(outcome.clone());
        }
    }
    check_outcomes(engines, &batch, &outcomes)?;
    Ok(compared)
}

/// Checks a batch whose outcomes are known.
pub(crate) fn check_outcomes<G: Game>(
    engines: &Engines<G>,
    cases: &[Case<G>],
    expected: &[G::Outcome],
) -> Result<(), Box<Failure>> {
    for (role, engine) in engines.each_checked() {
        let actual = engines.play_batch(role, engine, cases)?;
        if let Some(at) = (0..cases.len()).find(|&at| actual[at] != expected[at]) {
            // Watching the lane may show the first wrong move.
            check_lane(engines, cases, at)?;
            let lane = Lane { at, of: cases.len() };
            return Err(engines.referee(role).in_lane(lane, &expected[at], &actual[at]).into());
        }
    }
    Ok(())
}

/// Checks the game at index `at` of a batch, in lockstep and then unwatched.
pub(crate) fn check_lane<G: Game>(
    engines: &Engines<G>,
    cases: &[Case<G>],
    at: usize,
) -> Result<(), Box<Failure>> {
    let mut states = Vec::new();
    let Some(expected) = engines.expect(&cases[at], &mut states)? else { return Ok(()) };
    let lane = Lane { at, of: cases.len() };
    for (role, engine) in engines.each_checked() {
        let referee = engines.referee(role);
        let mut lockstep = Lockstep::new(expected.states);
        let play = || engine.play_batch_showing(cases, at, &mut |state| lockstep.see(state));
        let actual = match protect(role, cases, play) {
            Ok(outcomes) if outcomes.len() != cases.len() => {
                return Err(referee.wrong_count(outcomes.len(), cases.len()).into());
            }
            outcomes => outcomes.map(|mut outcomes| outcomes.swap_remove(at)),
        };
        if !is_right::<G>(&expected.outcome, &lockstep, &actual) {
            // Any game can bring the whole batch down, and the watched one may be blameless.
            if matches!(actual, Err(NoOutcome::Panic { .. }))
                && lockstep.difference.is_none()
                && let Some(other) = locate::other_panicking_game(engines, role, cases, at)
            {
                check_lane(engines, cases, other)?;
            }
            let left_out = locate::first_move_left_out(engines, role, &expected, &lockstep);
            let failure =
                referee.watched_in_lane::<G>(lane, &expected.outcome, &lockstep, actual, left_out);
            return Err(failure.into());
        }
        let actual = &engines.play_batch(role, engine, cases)?[at];
        if *actual != expected.outcome {
            return Err(referee.in_lane(lane, &expected.outcome, actual).into());
        }
    }
    Ok(())
}
