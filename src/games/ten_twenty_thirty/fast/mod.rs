//! The optimized 10-20-30 engine: [`table`] plays one game, and [`batch`] many at once.
//!
//! Whatever is generic over `Simd` is `#[inline(always)]`, since only code inlined into a
//! `dispatch!` is compiled with that level's instructions.

mod batch;
mod lanes;
mod pick_up;
mod table;

use fearless_simd::dispatch;

use super::{Case, Outcome, State, TenTwentyThirty};
use crate::model::Engine;
use crate::simd::Cpu;
use crate::simd::Simd;

/// The optimized engine. The default runs at the best level of this CPU.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fast(Cpu);

impl Fast {
    /// The engine at one level, if this CPU has it.
    pub fn at(level: Simd) -> Option<Self> {
        Cpu::at(level).map(Self)
    }
}

impl Engine<TenTwentyThirty> for Fast {
    fn play(&self, case: &Case) -> Outcome {
        dispatch!(self.0.proof, simd => table::play(simd, case, |_| {}))
    }

    fn play_showing(&self, case: &Case, show: &mut dyn FnMut(&State)) -> Outcome {
        dispatch!(self.0.proof, simd => table::play(simd, case, show))
    }

    fn play_batch(&self, cases: &[Case]) -> Vec<Outcome> {
        let outcomes = dispatch!(self.0.proof, simd => batch::play(simd, cases));
        let finish = |(outcome, case): (Option<_>, _)| outcome.unwrap_or_else(|| self.play(case));
        outcomes.into_iter().zip(cases).map(finish).collect()
    }

    fn name(&self) -> String {
        format!("fast ({})", self.0.simd)
    }
}
