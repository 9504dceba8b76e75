//! The other games of the batch in which one game is played. A fault in the lanes often needs a
//! certain kind of neighbour, or the lack of one, so batches come in several shapes.

use std::hash::BuildHasher;

use fastrand::Rng;
use rustc_hash::FxBuildHasher;

use crate::model::PlainCase;
use crate::model::random::{mutated, rng_for, shuffle, shuffled};

/// The games that a built-in engine plays at once.
const LANES: usize = 32;
/// Most of a batch waits for a lane, so a copy of the game starts at any phase of the kernels'
/// periodic events. This many copies try several phases at little cost.
const COPIES_AMONG_OTHERS: usize = 6;
/// A case that is not standard is joined by this many shorter ones too.
const SHORTER_GAMES: usize = 3;

/// A procession is played at every SIMD level, so more of them would leave too few inputs a second.
const PROCESSION_ONE_IN: u32 = 4;
/// Crowds then take about a tenth of a fuzzer's time.
const CROWD_ONE_IN: u32 = 512;
/// The games of one call, which outrun a 16-bit count of steps. Even a slow engine needs only seconds.
const CROWD: usize = 25_000;
/// A crowd goes round this many decks, since drawing one and its second opinion take longer than a lane.
const DECKS_IN_A_CROWD: usize = 2048;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// Other decks, with copies of the game among them.
    Unrelated,
    /// Other decks at the lowest settings, all before the game, so no long neighbour keeps a loop going.
    Quiet,
    /// Every lane does the same in every step.
    Copies,
    /// The lanes do the same for a while, and then part.
    NearCopies,
    /// Every other lane holds one other game, under any rule. So all but this one may end early.
    OddOneOut,
}

/// Copies are few games for their time, so they come seldom.
const SHAPES: [Shape; 10] = {
    use Shape::*;
    [
        Unrelated, Unrelated, Unrelated, Unrelated, Quiet, Quiet, Copies, NearCopies, OddOneOut,
        OddOneOut,
    ]
};

impl Shape {
    /// The number of neighbours.
    fn size(self, rng: &mut Rng) -> usize {
        match self {
            Self::Unrelated | Self::Quiet => rng.usize(LANES..3 * LANES),
            Self::Copies | Self::NearCopies | Self::OddOneOut => {
                rng.usize(LANES - 1..LANES + LANES / 4)
            }
        }
    }
}

pub(crate) struct Neighbourhood {
    pub cases: Vec<PlainCase>,
    /// The index of the game itself, or of one of its copies.
    pub at: usize,
}

impl Neighbourhood {
    /// The same case and seed give the same batch. A standard case has standard neighbours.
    pub fn of(case: &PlainCase, seed: u64, can_play: &dyn Fn(&PlainCase) -> bool) -> Self {
        let rng = &mut rng_for(seed, FxBuildHasher.hash_one(case));
        let shape = SHAPES[rng.usize(..SHAPES.len())];
        let is_standard = case.is_standard();
        let size = shape.size(rng);
        // A batch all under one rule may take a path of its own.
        let mixes_rules = shape == Shape::OddOneOut || rng.bool();
        let mut neighbour = || {
            let other = match shape {
                Shape::Copies => return *case,
                Shape::NearCopies if is_standard => mutated(rng, *case),
                Shape::NearCopies => with_its_bottom_shuffled(rng, *case),
                Shape::Unrelated | Shape::OddOneOut => unrelated(rng, case),
                Shape::Quiet => at_lowest_sizes(unrelated(rng, case)),
            };
            let is_under_its_rule = !mixes_rules || rng.bool();
            under_rule_of(other, is_under_its_rule.then_some(case))
        };
        let mut cases = match shape {
            Shape::OddOneOut => vec![neighbour(); size],
            _ => (0..size).map(|_| neighbour()).collect(),
        };
        if shape == Shape::Unrelated {
            for _ in 0..COPIES_AMONG_OTHERS {
                cases.insert(rng.usize(..cases.len()), *case);
            }
            for _ in (0..SHORTER_GAMES).filter(|_| !is_standard) {
                let cards = &case.cards()[rng.usize(..case.cards().len())..];
                cases.insert(rng.usize(..cases.len()), case.game.trusted(case.settings(), cards));
            }
        }
        cases.retain(can_play);
        let at = if shape == Shape::Quiet { cases.len() } else { rng.usize(..=cases.len()) };
        cases.insert(at, *case);
        Self { cases, at }
    }

    /// For some seeds, a batch in which the game first fills every lane, so that all of them agree and
    /// then end alike, and each lane then goes on to other decks. A few such are a [`CROWD`].
    pub(super) fn procession(
        case: &PlainCase,
        seed: u64,
        can_play: &dyn Fn(&PlainCase) -> bool,
    ) -> Option<Self> {
        let rng = &mut rng_for(!seed, FxBuildHasher.hash_one(case));
        if rng.u32(..PROCESSION_ONE_IN) > 0 {
            return None;
        }
        // Odd decks can be a hundred times as long as standard ones.
        let is_a_crowd = rng.u32(..CROWD_ONE_IN) == 0 && case.is_standard();
        // Some engines have twice as many lanes as ours.
        let mut cases = vec![*case; if rng.u8(..8) == 0 { 2 * LANES } else { LANES }];
        let followers = if is_a_crowd { DECKS_IN_A_CROWD } else { Shape::Unrelated.size(rng) };
        let followers = (0..followers).map(|_| under_rule_of(unrelated(rng, case), Some(case)));
        cases.extend(followers.filter(can_play));
        if is_a_crowd {
            cases = cases.into_iter().cycle().take(CROWD).collect();
        }
        Some(Self { cases, at: rng.usize(..LANES) })
    }

    /// A batch of the same shapes, as far as they can be made of a `pool` of games whose outcomes are
    /// known already; and the game's index in it.
    pub(super) fn among<T: Copy>(game: T, pool: &[T], rng: &mut Rng) -> (Vec<T>, usize) {
        let shape = SHAPES[rng.usize(..SHAPES.len())];
        let size = shape.size(rng);
        let mut other = || pool[rng.usize(..pool.len())];
        let mut games = match shape {
            Shape::Unrelated | Shape::Quiet => (0..size).map(|_| other()).collect(),
            Shape::Copies | Shape::NearCopies => vec![game; size],
            Shape::OddOneOut => vec![other(); size],
        };
        let at = rng.usize(..=size);
        games.insert(at, game);
        (games, at)
    }
}

fn unrelated(rng: &mut Rng, case: &PlainCase) -> PlainCase {
    if case.is_standard() { shuffled(case.game, rng) } else { of_the_same_size(rng, case) }
}

fn with_its_bottom_shuffled(rng: &mut Rng, mut case: PlainCase) -> PlainCase {
    let kept = rng.usize(..case.cards().len());
    shuffle(rng, &mut case.cards_mut()[kept..]);
    case
}

/// Any cards that the case could hold, under any settings that allow just those.
fn of_the_same_size(rng: &mut Rng, case: &PlainCase) -> PlainCase {
    let mut other = *case;
    let highest = case.highest_card();
    other.cards_mut().fill_with(|| rng.u8(1..=highest));
    for (index, setting) in case.game.settings.iter().enumerate() {
        other = other.with_setting_if_same_cards(index, rng.u8(setting.legal.clone()));
    }
    other
}

fn at_lowest_sizes(mut case: PlainCase) -> PlainCase {
    for (index, lowest) in case.game.standard_settings().into_iter().enumerate() {
        case = case.with_setting_if_same_cards(index, lowest);
    }
    case
}

/// With no `model`, the rule is the standard one.
fn under_rule_of(mut case: PlainCase, model: Option<&PlainCase>) -> PlainCase {
    for (index, _) in case.game.settings.iter().enumerate().filter(|(_, setting)| setting.is_rule())
    {
        case = case.with_setting(index, model.map_or(0, |model| model.settings()[index]));
    }
    case
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashSet;

    use super::*;
    use crate::games::HitOrMiss;
    use crate::generate::bytes;

    #[test]
    fn neighbours_are_legal_and_come_in_every_shape() {
        let game = crate::model::PlainGame::of::<HitOrMiss>();
        let data = [9, 5, 1, 3, 3, 9, 2, 7];
        for case in [bytes::standard(game, &data), bytes::any(game, &data)] {
            let (mut has_copies, mut has_quiet, mut has_all_lanes_apart) = (false, false, false);
            let mut has_odd_one_out = false;
            for seed in 0..100 {
                let Neighbourhood { cases, at } = Neighbourhood::of(&case, seed, &|_| true);
                assert!(cases[at] == case && cases.len() >= LANES);
                for other in &cases {
                    assert_eq!(game.parse(&other.to_string()), Ok(*other));
                    assert_eq!(other.is_standard(), case.is_standard());
                }
                let different = FxHashSet::from_iter(&cases).len();
                has_copies |= different == 1;
                has_odd_one_out |= different == 2;
                has_all_lanes_apart |= different > LANES;
                has_quiet |= cases.iter().filter(|other| other.settings()[0] > 1).count() == 1;
            }
            assert!(has_copies && has_odd_one_out && has_quiet && has_all_lanes_apart);
        }
    }
}
