//! The stall rule for a later player, one game to a byte lane.
//!
//! It gives up on a miss that follows `ranks * size` others. That does not fit a byte, so the lanes
//! count misses in whole laps of the count, from the card last hit back to it.

use fearless_simd::{mask8x32 as Mask, prelude::*};

use super::row::{Lanes, one_if};

#[derive(Clone, Copy)]
pub(super) struct StallRule<S: Simd> {
    pub(super) last_hit: Lanes<S>,
    pub(super) idle_laps: Lanes<S>,
    pub(super) stalled: Mask<S>,
}

impl<S: Simd> StallRule<S> {
    /// Until the first hit, the rule counts as if the first move had been one.
    #[inline(always)]
    pub(super) fn new(count: Lanes<S>) -> Self {
        let idle_laps = Lanes::splat(count.simd, u8::MAX);
        Self { last_hit: count, idle_laps, stalled: Mask::splat(count.simd, false) }
    }

    /// Follows one round, in which a hand of `size` cards says `count`. For one lane, that is:
    ///
    /// ```text
    /// if hit { steps = 0 }
    /// if hit || miss { stalled |= steps > ranks * hand.len(); steps += 1 }
    /// ```
    #[inline(always)]
    pub(super) fn after(
        self,
        count: Lanes<S>,
        size: Lanes<S>,
        hit: Mask<S>,
        miss: Mask<S>,
    ) -> Self {
        let patient = self.idle_laps.cast_signed().simd_lt(size.cast_signed());
        let laps = self.idle_laps + one_if(count.simd_eq(self.last_hit) & miss);
        Self {
            last_hit: hit.select(count, self.last_hit),
            idle_laps: hit.select(Lanes::splat(laps.simd, 0), laps),
            stalled: self.stalled | miss & !patient,
        }
    }
}
