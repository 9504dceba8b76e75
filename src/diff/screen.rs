//! Screening: holds an engine's lanes to a quick second opinion, and troubles the baseline only with
//! a difference.

use rustc_hash::FxHashMap;

use super::isolate::{NoOutcome, Role, protect};
use super::lockstep::Lockstep;
use super::referee::Lane;
use super::{Engines, Expected, Failure, batch};
use crate::model::{Case, Game, WatchedLane};

/// A failure, and the games that were being played.
pub(crate) struct Caught<G> {
    pub failure: Box<Failure>,
    pub cases: Vec<Case<G>>,
}

/// One batch in the lanes of one checked engine.
pub(crate) struct LaneScreen<'a, G: Game> {
    pub engines: &'a Engines<G>,
    /// Which of the checked engines plays.
    pub index: usize,
    pub cases: &'a [Case<G>],
}

/// What became of a batch's games. Copies of one game count once.
pub(crate) struct Screened<G> {
    pub compared: u64,
    /// The games that the lanes left to the one-game path, and so gave no outcome for.
    pub fell_back: Vec<Case<G>>,
}

impl<G: Game> LaneScreen<'_, G> {
    pub fn play(&self) -> Result<Vec<Option<G::Outcome>>, Caught<G>> {
        self.play_with(None)
    }

    /// The same, with the game at index `at` in lockstep with the baseline.
    pub fn play_watching(
        &self,
        at: usize,
        expected: &Expected<G>,
    ) -> Result<Vec<Option<G::Outcome>>, Caught<G>> {
        let mut lockstep = Lockstep::new(expected.states);
        let played =
            self.play_with(Some(WatchedLane { at, show: &mut |state| lockstep.see(state) }));
        if lockstep.difference.is_some() || lockstep.is_misnumbered() {
            self.ask_the_baseline(at)?;
            return Err(self.unrepeated(at));
        }
        // A panic may need the watching.
        played.or_else(|caught| self.ask_the_baseline(at).and(Err(caught)))
    }

    /// Holds each outcome of the lanes to the `second_opinion`, which is asked once for each game.
    pub fn compare(
        &self,
        in_lanes: Vec<Option<G::Outcome>>,
        mut second_opinion: impl FnMut(&Case<G>) -> Result<G::Outcome, NoOutcome>,
    ) -> Result<Screened<G>, Caught<G>> {
        let mut opinions = FxHashMap::with_capacity_and_hasher(self.cases.len(), <_>::default());
        let mut fell_back = Vec::new();
        for (at, (case, in_lane)) in self.cases.iter().zip(in_lanes).enumerate() {
            if in_lane.is_none() {
                if !fell_back.contains(case) {
                    fell_back.push(*case);
                }
                continue;
            }
            let opinion = opinions.entry(case).or_insert_with(|| second_opinion(case).ok());
            if *opinion != in_lane {
                // If the baseline blames no checked engine, only a steadily wrong outsider explains it.
                let right = self.ask_the_baseline(at)?;
                if right.is_some() && right != in_lane || second_opinion(case).ok() != *opinion {
                    return Err(self.unrepeated(at));
                }
            }
        }
        Ok(Screened { compared: opinions.len() as u64, fell_back })
    }

    fn play_with(
        &self,
        watched: Option<WatchedLane<G::State>>,
    ) -> Result<Vec<Option<G::Outcome>>, Caught<G>> {
        let Self { engines, index, cases } = *self;
        let role = Role::Checked(index);
        match protect(role, cases, || engines.checked[index].play_in_lanes(cases, watched)) {
            Ok(outcomes) if outcomes.len() == cases.len() => Ok(outcomes),
            Ok(outcomes) => {
                Err(self.caught(engines.referee(role).wrong_count(outcomes.len(), cases.len())))
            }
            Err(cause) => Err(self.caught(engines.referee(role).no_outcomes(cause))),
        }
    }

    /// Checks one game alone and in its lane, and gives its right outcome if the baseline has one.
    fn ask_the_baseline(&self, at: usize) -> Result<Option<G::Outcome>, Caught<G>> {
        let Self { engines, cases, .. } = *self;
        let alone = |failure| Caught { failure, cases: vec![cases[at]] };
        batch::check_all(engines, &cases[at..=at]).map_err(alone)?;
        batch::check_lane(engines, cases, at).map_err(|failure| self.caught(*failure))?;
        let mut states = Vec::new();
        Ok(engines.expect(&cases[at], &mut states).map_err(alone)?.map(|it| it.outcome))
    }

    fn unrepeated(&self, at: usize) -> Caught<G> {
        let referee = self.engines.referee(Role::Checked(self.index));
        self.caught(referee.unrepeated(Lane { at, of: self.cases.len() }))
    }

    fn caught(&self, failure: Failure) -> Caught<G> {
        Caught { failure: failure.into(), cases: self.cases.to_vec() }
    }
}
