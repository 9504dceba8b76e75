//! Keeps the [`Lanes`] full from a batch of games, and gives up on those that they cannot finish.

use fearless_simd::Simd;

use super::lanes::{LANES, Lanes, each_lane};
use super::{Case, Outcome};

/// A smaller batch is quicker played one game at a time.
const FEWEST_GAMES: usize = 12;
/// The lanes cannot see a cycle, so they drop a game after about this many deals for each card.
const DEALS_PER_CARD: u64 = 16;
/// The steps between looks for such games.
const PATROL_STEPS: u64 = 32;

#[derive(Clone, Copy, Default)]
struct Seat {
    index: usize,
    first_step: u64,
    last_step: u64,
}

/// The outcome of each game, or `None` where it must be played again by itself.
#[inline(always)]
pub(super) fn play<S: Simd>(simd: S, cases: &[Case]) -> Vec<Option<Outcome>> {
    let mut outcomes = vec![None; cases.len()];
    if cases.len() < FEWEST_GAMES {
        return outcomes;
    }
    let mut lanes = Lanes::new();
    let mut seats = [Seat::default(); LANES];
    let mut queue = cases.iter().enumerate();
    // A bit for each lane.
    let (mut busy, mut freed) = (0, u32::MAX);
    for step in 0.. {
        busy &= !freed;
        for (lane, (index, case)) in each_lane(freed).zip(&mut queue) {
            lanes.start(lane, case);
            let last_step = step + DEALS_PER_CARD * case.cards().len() as u64;
            seats[lane] = Seat { index, first_step: step, last_step };
            busy |= 1 << lane;
        }
        if busy == 0 {
            break;
        }
        freed = lanes.step(simd, busy);
        for lane in each_lane(freed) {
            let Seat { index, first_step, .. } = seats[lane];
            outcomes[index] = lanes.outcome(lane, step + 1 - first_step);
        }
        if step % PATROL_STEPS == 0 {
            for lane in each_lane(busy) {
                freed |= u32::from(step >= seats[lane].last_step) << lane;
            }
        }
    }
    outcomes
}
