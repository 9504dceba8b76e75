//! Fresh rare games for a run, at a cost near that of checking them.

use fastrand::Rng;

use super::climb::{Goal, Opening, Probe, SAMPLE_BATCH, fresh_start};
use super::suite::Entry;
use crate::model::random::mutated;
use crate::model::{PlainCase, PlainGame};

/// Shuffles played for each one kept.
const SAMPLED_PER_CASE: usize = 128;
const CLIMB_STEPS: u64 = 48;
const KEPT_PER_CLIMB: usize = 16;
/// The other climbs start from the suite, which they would never get far from.
const FRESH_CLIMB_ONE_IN: u8 = 4;

/// The most promising of many shuffles; or built and patterned decks, if the game cannot tell.
pub(crate) fn filtered(game: &'static PlainGame, rng: &mut Rng, count: usize) -> Vec<PlainCase> {
    let (mut probe, mut cases) = (Probe::new(game), Vec::new());
    while cases.len() < count {
        match probe.sample(rng, None, SAMPLE_BATCH, SAMPLE_BATCH / SAMPLED_PER_CASE) {
            Some(best) => cases.extend(best),
            None => cases.resize_with(count, || fresh_start(game, rng)),
        }
    }
    cases
}

/// The same from decks that open as a hard case does, each with its twins. They are
/// longer and cost less, but are less varied.
pub(crate) fn promising(
    game: &'static PlainGame,
    rng: &mut Rng,
    suite: &[Entry],
    count: usize,
) -> Vec<PlainCase> {
    let (mut probe, mut cases) = (Probe::new(game), Vec::new());
    while cases.len() < count {
        // The last quarter is always redrawn, or the batch would repeat itself.
        let opening = rng.choice(suite).map(|entry| Opening {
            case: entry.case,
            kept: rng.usize(..=entry.case.cards().len() * 3 / 4),
        });
        let Some(best) = probe.sample(rng, opening, 4 * SAMPLED_PER_CASE, 2) else {
            cases.extend(nearby(game, rng, suite, count / 2));
            cases.resize_with(count, || fresh_start(game, rng));
            break;
        };
        cases.extend(best.iter().flat_map(game.twins).filter(PlainCase::is_standard));
        cases.extend(best);
    }
    cases
}

/// Hard cases with a change or two, as they come.
pub(crate) fn nearby(
    game: &'static PlainGame,
    rng: &mut Rng,
    suite: &[Entry],
    count: usize,
) -> Vec<PlainCase> {
    let neighbour = |_| {
        let start = rng.choice(suite).map_or_else(|| fresh_start(game, rng), |entry| entry.case);
        (0..rng.u8(1..=2)).fold(start, |case, _| mutated(rng, case))
    };
    (0..count).map(neighbour).collect()
}

/// The best neighbours of hard cases, each by the measure that made it hard.
pub(crate) fn searched(
    game: &'static PlainGame,
    rng: &mut Rng,
    suite: &[Entry],
    count: usize,
) -> Vec<PlainCase> {
    let (mut probe, mut cases) = (Probe::new(game), Vec::new());
    while cases.len() < count {
        let entry = rng.choice(suite).filter(|_| rng.u8(..FRESH_CLIMB_ONE_IN) > 0);
        let start = entry.map_or_else(|| fresh_start(game, rng), |entry| entry.case);
        let goal = probe.measure(&start).and_then(|measures| {
            let any = || Some(Goal { key: rng.choice(&measures.values)?.0, lowest: false });
            entry.and_then(|entry| entry.goal(measures)).or_else(any)
        });
        let mut visited = Vec::new();
        if let Some(goal) = goal {
            probe.climb(rng, start, goal, CLIMB_STEPS, |case, _, score| {
                if *case != start && visited.iter().all(|(_, seen)| seen != case) {
                    visited.push((score, *case));
                }
            });
        }
        visited.sort_by(|one, other| other.0.total_cmp(&one.0));
        cases.extend(probe.crashes.drain(..).flat_map(|crash| crash.cases));
        cases.extend(visited.iter().take(KEPT_PER_CLIMB).map(|&(_, case)| case));
        if visited.is_empty() {
            cases.push(start);
        }
    }
    cases
}
