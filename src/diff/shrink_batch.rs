//! Shrinks a batch that fails as one: finds the wrong game, drops or simplifies the others, and
//! then shrinks that game among them.

use super::batch;
use super::shrink_game::{Shrinker, cards_in};
use super::tries::{Tries, delta_debug};
use super::{Engines, Failure, Place};
use crate::model::{Case, Finding, Game};

/// One place in a batch. All but the last kind follow the wrong game as it shrinks.
#[derive(Clone, Copy, PartialEq)]
enum Slot<G> {
    Wrong,
    /// The smallest game there is.
    Smallest,
    /// The plainest game of the wrong one's size, since lanes may need games of one size.
    Blank,
    Copy,
    Other(Case<G>),
}

impl<G: Game> Slot<G> {
    fn case(self, wrong: &Case<G>) -> Case<G> {
        let lowest: Vec<u8> = G::SETTINGS.iter().map(|setting| *setting.legal.start()).collect();
        match self {
            Self::Wrong | Self::Copy => *wrong,
            Self::Smallest => Case::trusted(&lowest, &[1]),
            Self::Blank => {
                let mut blank = Case::trusted(wrong.settings(), &vec![1; wrong.cards().len()]);
                for (index, value) in lowest.into_iter().enumerate() {
                    blank = blank.with_setting_if_same_cards(index, value);
                }
                blank
            }
            Self::Other(case) => case,
        }
    }
}

pub(super) fn shrink_batch<G: Game>(
    engines: &Engines<G>,
    cases: &[Case<G>],
    mut failure: Failure,
    tries: &Tries,
) -> (Failure, Finding<G>) {
    let mut cases = cases.to_vec();
    let at = match failure.place {
        Place::Lane(at) if !failure.is_panic() => Some(at),
        _ => blame(engines, &mut cases, &failure, tries),
    };
    let Some(at) = at else {
        failure = batch::check_all(engines, &cases).err().map_or(failure, |again| *again);
        return (failure, Finding::of(&cases));
    };
    let symptom = failure.symptom.clone();
    let fails = |slots: &[Slot<G>], wrong: &Case<G>| {
        let at = slots.iter().position(|&slot| slot == Slot::Wrong)?;
        let batch = filled(slots, wrong);
        // The oracle plays only the wrong game, and the others cost little beside it.
        tries.spend(cards_in(&[*wrong]) + batch.len() as u64);
        if !batch.iter().all(|case| engines.all_play(case)) {
            return None;
        }
        let failure = *tries.spend_on(|| batch::check_lane(engines, &batch, at)).err()?;
        (failure.symptom == symptom && failure.place.lane().is_none_or(|lane| lane == at))
            .then_some(failure)
    };

    let original = cases[at];
    let mut slots: Vec<_> = cases.iter().map(|&case| Slot::Other(case)).collect();
    slots[at] = Slot::Wrong;
    slots = delta_debug(slots, tries, |slots| fails(slots, &original).is_some());
    let fewer = filled(&slots, &original);
    simplify(&mut slots, tries, |slots| fails(slots, &original).is_some());
    let Some(failure) = fails(&slots, &original) else { return (failure, Finding::of(&cases)) };

    let fails_here = |wrong: &Case<G>| fails(&slots, wrong);
    let (failure, wrong) = Shrinker::new(&fails_here, original, failure, tries).shrink();
    let cases = filled(&slots, &wrong);
    let original = if cases == fewer { Vec::new() } else { fewer };
    (failure, Finding { cases, original })
}

fn filled<G: Game>(slots: &[Slot<G>], wrong: &Case<G>) -> Vec<Case<G>> {
    slots.iter().map(|slot| slot.case(wrong)).collect()
}

/// A panic points at no game. This drops those that it does not need, and gives the index of one
/// that brings it about among copies of itself.
fn blame<G: Game>(
    engines: &Engines<G>,
    cases: &mut Vec<Case<G>>,
    failure: &Failure,
    tries: &Tries,
) -> Option<usize> {
    let engine = engines.get(failure.engine)?;
    let fails = |cases: &[Case<G>]| {
        tries.spend(cases.len() as u64);
        let played = engines.play_batch(failure.engine, engine, cases);
        played.is_err_and(|again| again.symptom == failure.symptom)
    };
    if !fails(cases) {
        // Only watched play fails, so the watched game is the one.
        return failure.place.lane();
    }
    *cases = delta_debug(cases.clone(), tries, fails);
    let is_to_blame = |&case: &Case<G>| !tries.are_spent() && fails(&vec![case; cases.len()]);
    // Nothing else is the fault of one game among others.
    cases.iter().position(is_to_blame).filter(|_| failure.is_panic() && cases.len() > 1)
}

/// Puts the simplest kind of game in each other slot, as far as the batch still `fails`.
fn simplify<G: Game>(slots: &mut [Slot<G>], tries: &Tries, fails: impl Fn(&[Slot<G>]) -> bool) {
    for simpler in [Slot::Smallest, Slot::Blank, Slot::Copy] {
        // Games that must be of one size can only change together.
        let replace = |&slot| if matches!(slot, Slot::Other(_)) { simpler } else { slot };
        let all: Vec<_> = slots.iter().map(replace).collect();
        if fails(&all) {
            return slots.copy_from_slice(&all);
        }
        for index in 0..slots.len() {
            let before = slots[index];
            slots[index] = all[index];
            if tries.are_spent() || !fails(slots) {
                slots[index] = before;
            }
        }
    }
}
