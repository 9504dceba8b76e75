//! Measures decks with the game's quickest engine, and pushes one measure by annealing.

use std::cmp::Reverse;

use fastrand::Rng;

use crate::diff::isolate::{NoOutcome, Role, protect, record};
use crate::model::measure::Key;
use crate::model::random::{mutated, patterned, shuffle, shuffled};
use crate::model::{InPlay, Measures, Moves, PlainCase, PlainEngine, PlainGame};

/// The size of the batches that sampling plays.
pub(crate) const SAMPLE_BATCH: usize = 2048;
/// No one temperature suits all measures, so each climb draws its own share of the score.
const HEAT: [f64; 2] = [0.001, 0.05];

/// One extreme of one measure.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub key: Key,
    pub lowest: bool,
}

/// The top `kept` cards of a deck, which decide its early play.
#[derive(Clone, Copy)]
pub(crate) struct Opening {
    pub case: PlainCase,
    pub kept: usize,
}

/// A case or a batch on which the scout panicked or never stopped: the best find of all.
pub(crate) struct Crash {
    pub cases: Vec<PlainCase>,
    pub cause: NoOutcome,
}

pub(crate) struct Probe {
    game: &'static PlainGame,
    scout: PlainEngine<'static>,
    moves: Moves,
    measures: Measures,
    pub crashes: Vec<Crash>,
}

impl Probe {
    pub fn new(game: &'static PlainGame) -> Self {
        let (moves, measures, crashes) = Default::default();
        Self { game, scout: (game.scout)(), moves, measures, crashes }
    }

    /// `None` after a crash.
    pub fn measure(&mut self, case: &PlainCase) -> Option<&Measures> {
        let play = |moves: &mut Moves| self.scout.play_showing(case, moves);
        match record(Role::Scout, InPlay::games(&[*case]), &mut self.moves, play) {
            Ok(answer) => {
                (self.game.measure)(case, &answer, &self.moves, &mut self.measures);
                Some(&self.measures)
            }
            Err(cause) => {
                self.crashes.push(Crash { cases: vec![*case], cause });
                None
            }
        }
    }

    /// Plays `size` shuffles, all with the `opening` if there is one, and gives the `best` most
    /// promising; after a crash, all. `None` if the game has no [`Game::promise`](crate::Game::promise).
    pub fn sample(
        &mut self,
        rng: &mut Rng,
        opening: Option<Opening>,
        size: usize,
        best: usize,
    ) -> Option<Vec<PlainCase>> {
        let draw = |_| match opening {
            None => shuffled(self.game, rng),
            Some(Opening { mut case, kept }) => {
                shuffle(rng, &mut case.cards_mut()[kept..]);
                case
            }
        };
        let cases: Vec<_> = (0..size).map(draw).collect();
        let played = protect(Role::Scout, InPlay::games(&cases), || {
            // One game tells whether the rest can be ranked at all.
            self.scout.play(cases.first()?).promise()?;
            Some(self.scout.play_batch(&cases, None))
        });
        let outcomes = match played {
            Ok(outcomes) => outcomes?,
            Err(cause) => {
                self.crashes.push(Crash { cases: cases.clone(), cause });
                return Some(cases);
            }
        };
        let mut ranked = Vec::with_capacity(size);
        for (index, outcome) in outcomes.iter().take(size).enumerate() {
            ranked.push((Reverse(outcome.promise()?), index));
        }
        if best < ranked.len() {
            ranked.select_nth_unstable(best);
            ranked.truncate(best);
        }
        ranked.sort_unstable();
        Some(ranked.into_iter().map(|(_, index)| cases[index]).collect())
    }

    /// Plays `steps` decks, from `start` towards the goal. `visit` sees each, with its score.
    pub fn climb(
        &mut self,
        rng: &mut Rng,
        start: PlainCase,
        goal: Goal,
        steps: u64,
        mut visit: impl FnMut(&PlainCase, &Measures, f64),
    ) {
        let [coolest, hottest] = HEAT;
        let heat = coolest * (hottest / coolest).powf(rng.f64());
        let mut current = start;
        let mut current_score = f64::NEG_INFINITY;
        for step in 0..steps {
            let case = if step == 0 { start } else { mutated(rng, current) };
            let Some(measures) = self.measure(&case) else { continue };
            let signed = |value: u64| if goal.lowest { -(value as f64) } else { value as f64 };
            let score = measures.get(goal.key).map_or(f64::NEG_INFINITY, signed);
            visit(&case, measures, score);
            // Small scores move in whole steps, and a missing one must not make the heat infinite.
            let scale = score.abs().clamp(10.0, 1e12);
            let temperature = heat * scale * (1.0 - step as f64 / steps as f64);
            if score >= current_score + temperature * (1.0 - rng.f64()).ln() {
                current = case;
                current_score = score;
            }
        }
    }
}

/// A deck to start a search from: built by the game, patterned, or shuffled.
pub(crate) fn fresh_start(game: &'static PlainGame, rng: &mut Rng) -> PlainCase {
    match rng.u8(..4) {
        0 => shuffled(game, rng),
        1 => patterned(game, rng),
        _ => (game.build_case)(rng.u64(..))
            .filter(PlainCase::is_standard)
            .unwrap_or_else(|| patterned(game, rng)),
    }
}

/// Whether the scout shows more states than this. It is stopped as soon as it has.
pub(super) fn is_longer_than(max_states: usize, case: &PlainCase) -> bool {
    let (scout, moves) = ((case.game.scout)(), &mut Moves::up_to(max_states));
    let _ = record(Role::Scout, InPlay::games(&[*case]), moves, |moves| {
        scout.play_showing(case, moves)
    });
    moves.is_cut_short()
}
