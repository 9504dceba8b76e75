//! The checks for a user's own target or property test.

use std::hash::BuildHasher;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use rustc_hash::FxBuildHasher;

use super::tally;
use super::target::{Neighbours, Target};
use crate::diff::Engines;
use crate::diff::isolate::{Role, protect};
use crate::model::random::shuffles;
use crate::model::{Case, Engine, Game};
use crate::report::Owner;

/// A slow engine pays dearly for each neighbour, so only one input in this many gets them.
const SLOW_ONE_IN: u64 = 64;
/// With an engine this many times as quick as the baseline, neighbours cost about as much as the
/// input's own game.
const QUICK_FACTOR: u32 = 4;
const GAMES_TIMED: usize = 32;
/// The least of a few times is little disturbed by other load.
const TIMINGS: usize = 3;

/// Checks an engine against its game's oracle, in lockstep if it shows states. A standard case may
/// also be played in a batch among other standard games, whose outcomes are checked too. Under
/// cargo-fuzz every case is, if the engine is several times as quick as the oracle.
///
/// # Panics
/// On a difference, with the shrunk case and the first wrong move.
pub fn check<G: Game>(input: &impl AsRef<[Case<G>]>, engine: impl Engine<G>) {
    compare(input, G::oracle(), engine);
}

/// Like [`check`], with `baseline` in place of the oracle.
///
/// # Panics
/// On a difference.
pub fn compare<G: Game>(
    input: &impl AsRef<[Case<G>]>,
    baseline: impl Engine<G>,
    engine: impl Engine<G>,
) {
    static IS_QUICK: OnceLock<bool> = OnceLock::new();
    let target = Target::new(Engines::pair(baseline, engine), Owner::User);
    // An artifact that is run again is a process's first input, and must meet its neighbours.
    let is_first_input = cfg!(fuzzing) && IS_QUICK.get().is_none();
    let is_quick = *IS_QUICK.get_or_init(|| cfg!(fuzzing) && is_quick(&target.engines));
    tally::open::<G>(|| {
        let inputs =
            if is_quick { "every input".to_owned() } else { format!("one input in {SLOW_ONE_IN}") };
        format!("{}, with neighbours on {inputs}", target.engines.describe())
    });
    let [case] = input.as_ref() else { return target.check_together(input.as_ref()) };
    let is_chosen = FxBuildHasher.hash_one(case).is_multiple_of(SLOW_ONE_IN);
    let scout = G::scout();
    let neighbours =
        Neighbours { seed: 0, watches_its_lane: true, second_opinion: (Role::Helper, &scout) };
    let has_neighbours = case.is_standard() && (is_quick || is_first_input || is_chosen);
    target.count(case, target.check(case, has_neighbours.then_some(neighbours)));
}

/// Whether the engine and the scout together play shuffles much quicker than the baseline does.
fn is_quick<G: Game>(engines: &Engines<G>) -> bool {
    let mut cases: Vec<_> = shuffles(0).take(GAMES_TIMED).collect();
    cases.retain(|case| engines.all_play(case));
    let time = |role, engine: &dyn Engine<G>| {
        let once = |_| {
            let started = Instant::now();
            protect(role, &cases, || engine.play_batch(&cases))
                .map_or(Duration::MAX, |_| started.elapsed())
        };
        (0..TIMINGS).map(once).min().unwrap_or_default()
    };
    let neighbours = time(Role::Checked(0), &*engines.checked[0])
        .saturating_add(time(Role::Helper, &G::scout()));
    neighbours < time(Role::Baseline, &*engines.baseline) / QUICK_FACTOR
}
