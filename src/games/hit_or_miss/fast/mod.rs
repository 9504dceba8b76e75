//! The optimized Hit or Miss engine: [`pipeline`] plays one game, and [`batch`] many at once.
//!
//! Nothing flows back to an earlier player, so both play each player to the end before the next.
//! Whatever is generic over `Simd` is `#[inline(always)]`, since only code inlined into a
//! `dispatch!` is compiled with that level's instructions.

mod batch;
mod first_player;
mod hand;
mod later_hand;
mod later_player;
mod next_hit;
mod one_player;
mod pipeline;
mod row;
mod tape;
mod transpose;

use super::position::Position;
use super::{Case, HitOrMiss, Outcome, State};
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

    /// Plays, one at a time, the games that the lanes left without an outcome.
    fn finish(self, cases: &[Case], outcomes: Vec<Option<Outcome>>) -> Vec<Outcome> {
        let finish = |(outcome, case): (Option<_>, _)| outcome.unwrap_or_else(|| self.play(case));
        outcomes.into_iter().zip(cases).map(finish).collect()
    }
}

impl Engine<HitOrMiss> for Fast {
    fn play(&self, case: &Case) -> Outcome {
        dispatch!(self.0, simd => pipeline::play(simd, case, None))
    }

    fn play_showing(&self, case: &Case, show: &mut dyn FnMut(&State)) -> Outcome {
        dispatch!(self.0, simd => pipeline::play(simd, case, Some(show)))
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
                batch::play(self.0, cases, &mut OneGame { case: &cases[at], show })
            }
            None => batch::play(self.0, cases, &mut Nobody),
        }
    }

    fn name(&self) -> String {
        format!("fast ({})", self.0.simd)
    }
}
