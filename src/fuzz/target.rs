//! What every target does with one input: checks it, counts it, and crashes on a difference.

use super::crash;
use super::{hang, tally};
use crate::diff::isolate::{Role, install_panic_hook, protect};
use crate::diff::{Caught, Engines, LaneScreen, StateCount, batch, one_game, shrink};
use crate::generate::neighbours::Neighbourhood;
use crate::model::{Case, Engine, Finding, Game};
use crate::report::Owner;

pub(super) struct Target<G> {
    /// One engine is checked.
    pub engines: Engines<G>,
    owner: Owner,
}

/// How a game is played among neighbours.
pub(super) struct Neighbours<'a, G> {
    pub seed: u64,
    pub watches_its_lane: bool,
    /// A quick engine whose outcomes the neighbours' are held to, and the part that it plays.
    pub second_opinion: (Role, &'a dyn Engine<G>),
}

/// How much one input has checked.
#[derive(Default)]
pub(super) struct Checked {
    /// False if the case was declined, or was too long for the baseline.
    pub is_compared: bool,
    pub has_shown_states: bool,
    pub neighbours: u64,
}

impl<G: Game> Target<G> {
    pub fn new(engines: Engines<G>, owner: Owner) -> Self {
        install_panic_hook();
        hang::watch::<G>(owner);
        Self { engines, owner }
    }

    /// Checks each case in lockstep, and then all as a batch.
    pub fn check_together(&self, cases: &[Case<G>]) {
        let games = batch::check_all(&self.engines, cases)
            .unwrap_or_else(|failure| self.crash(Caught { failure, cases: cases.to_vec() }));
        tally::add(|tally| {
            tally.baseline = self.engines.baseline.name();
            games.iter().for_each(|(case, count)| tally.count(case, count.compared > 0));
        });
    }

    /// Checks one game in lockstep, and then in a batch whose other outcomes are checked too.
    pub fn check(&self, case: &Case<G>, neighbours: Option<Neighbours<G>>) -> Checked {
        self.try_check(case, neighbours).unwrap_or_else(|caught| self.crash(caught))
    }

    pub fn count(&self, case: &Case<G>, checked: Checked) {
        tally::add(|tally| {
            tally.baseline = self.engines.baseline.name();
            tally.games += checked.neighbours;
            if checked.is_compared {
                tally.count(case, checked.has_shown_states);
            }
        });
    }

    fn try_check(
        &self,
        case: &Case<G>,
        neighbours: Option<Neighbours<G>>,
    ) -> Result<Checked, Caught<G>> {
        let engines = &self.engines;
        let alone = |failure| Caught { failure, cases: vec![*case] };
        let (mut states, mut count) = (Vec::new(), StateCount::default());
        let Some(expected) = engines.expect(case, &mut states).map_err(alone)? else {
            return Ok(Checked::default());
        };
        one_game::check(engines, &expected, &mut count).map_err(alone)?;
        let mut checked =
            Checked { is_compared: true, has_shown_states: count.compared > 0, neighbours: 0 };
        let Some(Neighbours { seed, watches_its_lane, second_opinion: (role, other) }) = neighbours
        else {
            batch::check_outcomes(engines, &[*case], &[expected.outcome]).map_err(alone)?;
            return Ok(checked);
        };

        let Neighbourhood { cases, at } = Neighbourhood::of(case, seed, |it| engines.all_play(it));
        let lanes = LaneScreen { engines, index: 0, cases: &cases };
        let in_lanes =
            if watches_its_lane { lanes.play_watching(at, &expected)? } else { lanes.play()? };
        lanes.compare(in_lanes, |game| {
            if game == case {
                return Ok(expected.outcome.clone());
            }
            checked.neighbours += 1;
            protect(role, &[*game], || other.play(game))
        })?;
        Ok(checked)
    }

    fn crash(&self, Caught { failure, cases }: Caught<G>) -> ! {
        let shrunk = shrink(&self.engines, &failure, &cases);
        let (failure, finding) = shrunk.unwrap_or((*failure, Finding::of(&cases)));
        tally::close();
        panic!("{}", crash::report(&failure, &finding, self.owner));
    }
}
