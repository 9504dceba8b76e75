//! Measures decks with the game's quickest engine, and pushes one measure by annealing.

use std::cmp::Reverse;

use fastrand::Rng;

use crate::diff::isolate::{NoOutcome, Role, cut_short, protect, record};
use crate::model::measure::Key;
use crate::model::random::{mutated, patterned, shuffle, shuffled};
use crate::model::{Case, Engine, Game, Measures, take_measures};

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
pub(crate) struct Opening<G> {
    pub case: Case<G>,
    pub kept: usize,
}

/// A case or a batch on which the scout panicked or never stopped: the best find of all.
pub(crate) struct Crash<G> {
    pub cases: Vec<Case<G>>,
    pub cause: NoOutcome,
}

pub(crate) struct Probe<G: Game> {
    scout: Box<dyn Engine<G>>,
    states: Vec<G::State>,
    measures: Measures,
    pub crashes: Vec<Crash<G>>,
}

impl<G: Game> Probe<G> {
    pub fn new() -> Self {
        Self {
            scout: Box::new(G::scout()),
            states: Vec::new(),
            measures: Measures::default(),
            crashes: Vec::new(),
        }
    }

    /// `None` after a crash.
    pub fn measure(&mut self, case: &Case<G>) -> Option<&Measures> {
        match record(Role::Helper, &*self.scout, case, &mut self.states) {
            Ok(outcome) => {
                take_measures(case, &outcome, &self.states, &mut self.measures);
                Some(&self.measures)
            }
            Err(cause) => {
                self.crashes.push(Crash { cases: vec![*case], cause });
                None
            }
        }
    }

    /// Plays `size` shuffles, all with the `opening` if there is one, and gives the `best` most
    /// promising; after a crash, all. `None` if the game has no [`Game::promise`].
    pub fn sample(
        &mut self,
        rng: &mut Rng,
        opening: Option<Opening<G>>,
        size: usize,
        best: usize,
    ) -> Option<Vec<Case<G>>> {
        let draw = |_| match opening {
            None => shuffled(rng),
            Some(Opening { mut case, kept }) => {
                shuffle(rng, &mut case.cards_mut()[kept..]);
                case
            }
        };
        let cases: Vec<_> = (0..size).map(draw).collect();
        let played = protect(Role::Helper, &cases, || {
            // One game tells whether the rest can be ranked at all.
            G::promise(&self.scout.play(cases.first()?))?;
            Some(self.scout.play_batch(&cases))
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
            ranked.push((Reverse(G::promise(outcome)?), index));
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
        start: Case<G>,
        goal: Goal,
        steps: u64,
        mut visit: impl FnMut(&Case<G>, &Measures, f64),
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
pub(crate) fn fresh_start<G: Game>(rng: &mut Rng) -> Case<G> {
    match rng.u8(..4) {
        0 => shuffled(rng),
        1 => patterned(rng),
        _ => G::build_case(rng.u64(..)).filter(Case::is_standard).unwrap_or_else(|| patterned(rng)),
    }
}

/// Whether the scout shows more states than this. It is stopped as soon as it has.
pub(super) fn is_longer_than<G: Game>(max_states: usize, case: &Case<G>) -> bool {
    let mut states = 0;
    let mut count = |_: &G::State| {
        states += 1;
        if states > max_states {
            cut_short();
        }
    };
    let played = protect(Role::Helper, &[*case], || G::scout().play_showing(case, &mut count));
    matches!(played, Err(NoOutcome::TooLong))
}
