//! Keeps the [`Lanes`] full from a batch of games, and gives up on those that they cannot finish.

use fearless_simd::Simd;

use super::lanes::{End, LANES, Lanes, each_lane};
use super::{Case, Outcome, Position, State, TenTwentyThirty};
use crate::games::watcher::Watcher;

/// A smaller batch is quicker played one game at a time.
const MIN_GAMES: usize = 12;
/// The lanes cannot see a cycle, so they drop a game after about this many deals for each card.
const DEALS_PER_CARD: u64 = 16;
/// The steps between looks for such games.
const PATROL_STEPS: u64 = 32;

#[derive(Clone, Copy, Default)]
struct LaneGame {
    index: usize,
    first_step: u64,
    last_step: u64,
}

/// The outcome of each game, or `None` where it must be played again by itself.
#[inline(always)]
pub(super) fn play<S: Simd, W: Watcher<TenTwentyThirty>>(
    simd: S,
    cases: &[Case],
    mut watcher: W,
) -> Vec<Option<Outcome>> {
    let mut outcomes = vec![None; cases.len()];
    if cases.len() < MIN_GAMES {
        return outcomes;
    }
    let mut lanes = Lanes::new();
    let mut games = [LaneGame::default(); LANES];
    let mut queue = cases.iter().enumerate();
    // A bit for each lane.
    let (mut busy, mut freed) = (0, u32::MAX);
    let mut watched = 0;
    for step in 0.. {
        busy &= !freed;
        watched &= !freed;
        for (lane, (index, case)) in each_lane(freed).zip(&mut queue) {
            lanes.start(lane, case.padded_cards(), case.cards().len(), case.piles());
            let last_step = step + DEALS_PER_CARD * case.cards().len() as u64;
            games[lane] = LaneGame { index, first_step: step, last_step };
            busy |= 1 << lane;
            watched |= u32::from(W::IS_WATCHING && watcher.watches(case)) << lane;
        }
        if busy == 0 {
            break;
        }
        freed = lanes.step(simd, busy);
        debug_assert_eq!(freed & !busy, 0, "only a lane with a game can stop");
        for lane in each_lane(watched) {
            watcher.show(&lanes.state(lane, step + 1 - games[lane].first_step));
        }
        for lane in each_lane(freed) {
            let LaneGame { index, first_step, .. } = games[lane];
            outcomes[index] = outcome(&lanes, lane, step + 1 - first_step);
        }
        if step % PATROL_STEPS == 0 {
            for lane in each_lane(busy) {
                freed |= u32::from(step >= games[lane].last_step) << lane;
            }
        }
    }
    outcomes
}

#[inline(always)]
fn outcome(lanes: &Lanes, lane: usize, deals: u64) -> Option<Outcome> {
    lanes.end(lane).map(|end| match end {
        End::Win => Outcome::Win(deals),
        End::Loss => Outcome::Loss(deals),
    })
}

/// One game from the middle, in a lane, for as long as a batch would keep it there.
#[inline(always)]
pub(super) fn play_from<S: Simd>(
    simd: S,
    position: &Position,
    show: &mut dyn FnMut(&State),
) -> Option<Outcome> {
    let mut lanes = Lanes::new();
    let lane = lanes.start_from(position);
    for deals in 1..=DEALS_PER_CARD * position.card_count() as u64 {
        let has_stopped = lanes.step(simd, 1 << lane) != 0;
        show(&lanes.state(lane, deals));
        if has_stopped {
            return outcome(&lanes, lane, deals);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::watcher::Nobody;
    use crate::simd::{Cpu, dispatch};

    fn play_in_lanes(cases: &[Case]) -> Vec<Option<Outcome>> {
        dispatch!(Cpu::default(), simd => play(simd, cases, Nobody))
    }

    #[test]
    fn only_a_large_enough_batch_gets_lanes() {
        let cases = [Case::new(&[1], &[1]).unwrap(); MIN_GAMES];
        assert_eq!(play_in_lanes(&cases), [Some(Outcome::Loss(1)); MIN_GAMES]);
        assert_eq!(play_in_lanes(&cases[1..]), [None; MIN_GAMES - 1]);
    }

    /// Dropping too many games would not show in the answers, only in the time.
    #[test]
    fn the_lanes_drop_just_draws_and_long_games() {
        let games = [
            ("piles=1 cards=1 1 1 1 1", Some(Outcome::Loss(5))),
            ("piles=1 cards=2 3 5", Some(Outcome::Win(3))),
            // A draw.
            ("piles=1 cards=1 10 10 10", None),
            (
                "piles=7 cards=10 7 10 9 10 5 10 7 2 9 6 3 2 10 3 10 1 10 8 1 6 10 7 10 2 10 3 2 5 10 10 8 1 9 6 5 7 10 9 4 8 6 10 4 10 4 5 10 3 4 8 1",
                Some(Outcome::Loss(832)),
            ),
            // Lost at deal 868, which is more than one patrol past the limit.
            (
                "piles=7 cards=6 10 9 10 4 5 1 10 9 1 7 10 4 9 8 1 6 7 2 10 8 4 10 10 6 10 5 2 10 4 10 7 3 10 5 5 10 8 3 7 10 8 6 1 3 3 10 2 9 10 2 10",
                None,
            ),
        ];
        let games = games.map(|(case, found)| (case.parse::<Case>().unwrap(), found));
        let (cases, expected): (Vec<_>, Vec<_>) = games.repeat(2 * LANES).into_iter().unzip();
        assert_eq!(play_in_lanes(&cases), expected);
    }
}
