//! The checks for a user's own target or property test.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{crash, games};
use crate::diff::isolate::Role;
use crate::diff::{Among, Engines};
use crate::generate::bytes;
use crate::model::{Case, Engine, Finding, Game, PlainCase, PlainEngine, PlainGame, to_plain};
use crate::run::{Harness, Rerun};
use crate::store::finding_file;

/// To an engine that plays its games one by one, neighbours are only more shuffles, and a slow one
/// pays dearly for them. So it gets them on one input in this many.
const ONE_BY_ONE_ONE_IN: u64 = 16;

/// Checks an engine against its game's oracle, in lockstep if it shows states. If the engine has a
/// `play_batch` of its own, a standard case is also played among other standard games, whose
/// outcomes are checked too. Any other engine gets such neighbours on some inputs.
///
/// # Panics
/// On a difference, with the shrunk case and the first wrong move.
#[track_caller]
pub fn check<G: Game>(input: &impl AsRef<[Case<G>]>, engine: impl Engine<G>) {
    check_plainly(PlainGame::of::<G>(), to_plain(input.as_ref()), None, PlainEngine::new(engine));
}

/// Like [`check`], with `baseline` in place of the oracle.
///
/// # Panics
/// On a difference.
#[track_caller]
pub fn compare<G: Game>(
    input: &impl AsRef<[Case<G>]>,
    baseline: impl Engine<G>,
    engine: impl Engine<G>,
) {
    let baseline = Some(PlainEngine::new(baseline));
    check_plainly(
        PlainGame::of::<G>(),
        to_plain(input.as_ref()),
        baseline,
        PlainEngine::new(engine),
    );
}

#[track_caller]
fn check_plainly(
    game: &'static PlainGame,
    cases: Vec<PlainCase>,
    baseline: Option<PlainEngine<'static>>,
    engine: PlainEngine<'static>,
) {
    assert!(!cases.is_empty(), "an input with no case would check nothing");
    let mut engines = Engines::new(game, vec![engine]);
    engines.baseline = baseline.unwrap_or(engines.baseline);
    let harness = Harness::new(engines.clone(), Rerun::Nowhere);
    let subject = || format!("{}\n{}", engines.describe(), crash::if_it_dies());
    games::run(
        harness,
        &subject,
        Box::new(move |Harness { engines, .. }| {
            if cfg!(fuzzing) {
                crash::note_in_play(&match &cases[..] {
                    [case] => bytes::encode(case),
                    _ => finding_file::to_text(&Finding::of(&cases)).into_bytes(),
                });
            }
            let is_chosen = |case| FxBuildHasher.hash_one(case).is_multiple_of(ONE_BY_ONE_ONE_IN);
            match &cases[..] {
                [case]
                    if case.is_standard()
                        && (is_chosen(case) || engines.has_batch_code(Role::Checked(0))) =>
                {
                    games::check_among_neighbours(engines, (case, &cases), Among::all_watched(0))
                }
                _ => games::check_together(engines, &cases),
            }
        }),
    );
}
