//! Measures decks with the game's quickest engine, and pushes one measure by annealing.

use fastrand::Rng;

use super::decks::{mutated, patterned, shuffle, shuffled};
use crate::isolate::guard::{self, HELPER};
use crate::isolate::record::record;
use crate::model::measure::Key;
use crate::model::{Case, Engine, Game, Measures};

/// The size of the batches that sampling plays.
pub(crate) const SAMPLE_BATCH: usize = 2048;

/// One extreme of one measure.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub key: Key,
    pub lowest: bool,
}

pub(crate) struct Probe<G: Game> {
    scout: Box<dyn Engine<G>>,
    states: Vec<G::State>,
    measures: Measures,
    /// Cases on which the scout panicked or never stopped. They are the best finds of all.
    pub mishaps: Vec<Case<G>>,
}

impl<G: Game> Probe<G> {
    pub fn new() -> Self {
        Self {
            scout: Box::new(G::scout()),
            states: Vec::new(),
            measures: Measures::default(),
            mishaps: Vec::new(),
        }
    }

    pub fn measure(&mut self, case: &Case<G>) -> Option<&Measures> {
        let Ok(outcome) = record(HELPER, &*self.scout, case, &mut self.states) else {
            self.mishaps.push(*case);
            return None;
        };
        self.measures.take(case, &outcome, &self.states);
        Some(&self.measures)
    }

    /// Plays `size` decks that keep the top `kept` cards of `parent`, and gives the `best` most
    /// promising. `None` if the game has no [`Game::promise`].
    pub fn sample(
        &mut self,
        rng: &mut Rng,
        parent: Option<(Case<G>, usize)>,
        size: usize,
        best: usize,
    ) -> Option<Vec<Case<G>>> {
        let draw = |_| match parent {
            None => shuffled(rng),
            Some((mut case, kept)) => {
                shuffle(rng, &mut case.cards_mut()[kept..]);
                case
            }
        };
        let cases: Vec<_> = (0..size).map(draw).collect();
        // One game tells whether the rest can be ranked at all.
        let play =
            || G::promise(&self.scout.play(cases.first()?)).map(|_| self.scout.play_batch(&cases));
        let Ok(outcomes) = guard::protect(HELPER, &cases, play) else { return Some(cases) };
        let rank = |(outcome, index): (&G::Outcome, usize)| {
            Some((std::cmp::Reverse(G::promise(outcome)?), index))
        };
        let mut ranked: Vec<_> = outcomes?.iter().zip(0..size).map(rank).collect::<Option<_>>()?;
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
        start: Case<G>,
        goal: Goal,
        steps: u64,
        mut visit: impl FnMut(&Case<G>, &Measures, f64),
    ) {
        // No one temperature suits all measures, so each climb draws its own: 0.1% to 5%.
        let heat = 0.001 * 50f64.powf(rng.f64());
        let (mut current, mut current_score) = (start, f64::NEG_INFINITY);
        for step in 0..steps {
            let case = if step == 0 { start } else { mutated(rng, current) };
            let Some(measures) = self.measure(&case) else { continue };
            let signed = |value: u64| if goal.lowest { -(value as f64) } else { value as f64 };
            let score = measures.get(goal.key).map_or(f64::NEG_INFINITY, signed);
            visit(&case, measures, score);
            let temperature =
                heat * score.abs().clamp(10.0, 1e12) * (1.0 - step as f64 / steps as f64);
            if score >= current_score + temperature * (1.0 - rng.f64()).ln() {
                (current, current_score) = (case, score);
            }
        }
    }
}

/// A deck to start a search from: built by the game, patterned, or shuffled.
pub(crate) fn fresh_start<G: Game>(rng: &mut Rng) -> Case<G> {
    match rng.u8(..4) {
        0 => shuffled(rng),
        1 => patterned(rng),
        _ => G::build_case(rng.u64(..)).filter(Case::is_standard).unwrap_or_else(|| patterned(rng)),
    }
}
