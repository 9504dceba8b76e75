//! The optimized 10-20-30 engine: [`one_game`] plays one game, and [`batch`] many at once.
//!
//! Whatever is generic over `Simd` is `#[inline(always)]`, since only code inlined into a
//! `dispatch!` is compiled with that level's instructions.

mod batch;
mod lanes;
mod one_game;
mod pick_up;
mod table;

use super::position::Position;
use super::{Case, Outcome, State, TenTwentyThirty};
use crate::games::watcher::{Nobody, OneGame};
use crate::model::{Engine, WatchedLane};
use crate::simd::{Cpu, Simd, dispatch};

/// The optimized engine. The default runs at the best level of this CPU.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fast(Cpu);

impl Fast {
    /// The engine at one level, if this CPU has it.
    pub fn at(level: Simd) -> Option<Self> {
        Cpu::at(level).map(Self)
    }

    pub(crate) fn on(cpu: Cpu) -> Self {
        Self(cpu)
    }

    pub(super) fn play_from(self, position: &Position, show: &mut dyn FnMut(&State)) -> Outcome {
        let start = State::new(0, &position.deck, &position.piles, position.next_pile);
        dispatch!(self.0, simd => one_game::play_from(simd, &start, show))
    }

    pub(super) fn play_in_a_lane_from(
        self,
        position: &Position,
        show: &mut dyn FnMut(&State),
    ) -> Option<Outcome> {
        dispatch!(self.0, simd => batch::play_from(simd, position, show))
    }

    /// Plays, one at a time, the games that the lanes left without an outcome.
    fn finish(self, cases: &[Case], outcomes: Vec<Option<Outcome>>) -> Vec<Outcome> {
        let finish = |(outcome, case): (Option<_>, _)| outcome.unwrap_or_else(|| self.play(case));
        outcomes.into_iter().zip(cases).map(finish).collect()
    }
}

impl Engine<TenTwentyThirty> for Fast {
    fn play(&self, case: &Case) -> Outcome {
        dispatch!(self.0, simd => one_game::play(simd, case, |_| {}))
    }

    fn play_showing(&self, case: &Case, show: &mut dyn FnMut(&State)) -> Outcome {
        dispatch!(self.0, simd => one_game::play(simd, case, show))
    }

    fn play_batch(&self, cases: &[Case]) -> Vec<Outcome> {
        self.finish(cases, self.play_in_lanes(cases, None))
    }

    fn play_batch_showing(
        &self,
        cases: &[Case],
        at: usize,
        show: &mut dyn FnMut(&State),
    ) -> Vec<Outcome> {
        self.finish(cases, self.play_in_lanes(cases, Some(WatchedLane { at, show })))
    }

    fn play_in_lanes(
        &self,
        cases: &[Case],
        watched: Option<WatchedLane<State>>,
    ) -> Vec<Option<Outcome>> {
        match watched {
            Some(WatchedLane { at, show }) => {
                let watcher = OneGame { case: &cases[at], show };
                dispatch!(self.0, simd => batch::play(simd, cases, watcher))
            }
            None => dispatch!(self.0, simd => batch::play(simd, cases, Nobody)),
        }
    }

    fn name(&self) -> String {
        format!("fast ({})", self.0.simd)
    }
}
