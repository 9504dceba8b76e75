//! Shrinks one game: fewer cards, lower settings and an earlier difference.

use super::Failure;
use super::simpler::{tiny_decks, with_a_lower_card, with_a_lower_setting, with_fewer_cards};
use super::tries::Tries;
use crate::model::{Case, Game};

const TINY_DECKS_FOR_EACH_LENGTH: usize = 1000;
/// A difference may come twice as late as the original's, and this much more.
const SPARE_MOMENTS: u64 = 1000;

pub(super) fn cards_in<G: Game>(cases: &[Case<G>]) -> u64 {
    cases.iter().map(|case| case.cards().len() as u64).sum()
}

/// Shrinks one game.
pub(super) struct Shrinker<'a, G> {
    /// Gives a case's failure, if it is of the right kind.
    fails: &'a dyn Fn(&Case<G>) -> Option<Failure>,
    case: Case<G>,
    failure: Failure,
    /// Odd decks can run very long, and fewer cards are no help if the difference comes far later.
    latest: u64,
    tries: &'a Tries,
}

impl<'a, G: Game> Shrinker<'a, G> {
    pub fn new(
        fails: &'a dyn Fn(&Case<G>) -> Option<Failure>,
        case: Case<G>,
        failure: Failure,
        tries: &'a Tries,
    ) -> Self {
        let latest = failure.moment.saturating_mul(2).saturating_add(SPARE_MOMENTS);
        Self { fails, case, failure, latest, tries }
    }

    pub fn shrink(mut self) -> (Failure, Case<G>) {
        let (original, summary) = (self.case, self.failure.summary.clone());
        for tiny in tiny_decks(original, TINY_DECKS_FOR_EACH_LENGTH) {
            if tiny.cards().len() > self.case.cards().len() {
                break;
            }
            self.offer(tiny);
        }
        loop {
            let before = self.case;
            for simpler_than in [with_fewer_cards, with_a_lower_setting, with_a_lower_card] {
                self.descend(simpler_than);
            }
            if self.case == before {
                break;
            }
        }
        if self.case != original {
            self.failure.detail.text(format!("in the original, {summary}"));
        }
        (self.failure, self.case)
    }

    /// One pass over the simpler cases. After a success it goes on from the same place in the new
    /// case's list, since those before it have most likely just been refused.
    fn descend(&mut self, simpler_than: fn(&Case<G>) -> Vec<Case<G>>) {
        let mut simpler = simpler_than(&self.case);
        let mut next = 0;
        while let Some(&case) = simpler.get(next) {
            if self.offer(case) {
                simpler = simpler_than(&case);
            } else {
                next += 1;
            }
        }
    }

    /// Takes the case if it is simpler, and fails in the same way.
    fn offer(&mut self, case: Case<G>) -> bool {
        let best = Size::of(&self.case, self.failure.moment);
        if Size::of(&case, 0) >= best || self.tries.are_spent() {
            return false;
        }
        let Some(failure) = (self.fails)(&case) else { return false };
        if failure.moment > self.latest || Size::of(&case, failure.moment) >= best {
            return false;
        }
        self.case = case;
        self.failure = failure;
        true
    }
}

/// How hard a failing case is to read. Earlier fields count for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Size {
    cards: usize,
    sum_of_settings: u64,
    moment: u64,
    sum_of_cards: u64,
}

impl Size {
    fn of<G: Game>(case: &Case<G>, moment: u64) -> Self {
        let sum = |values: &[u8]| values.iter().map(|&value| u64::from(value)).sum();
        Self {
            cards: case.cards().len(),
            sum_of_settings: sum(case.settings()),
            moment,
            sum_of_cards: sum(case.cards()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::{Engines, batch};
    use crate::games::TenTwentyThirty;
    use crate::games::ten_twenty_thirty::{Case, Naive, Outcome};
    use crate::model::Engine;

    #[test]
    fn a_few_cards_are_not_traded_for_a_far_longer_game() {
        let top = "6 9 9 8 8 7 4 10 3 3 9 9 1 1 2 8 8 3 3 5 5 4 2 2 1 10 4 5 5 10";
        let [original, longer]: [Case; 2] =
            ["10 10 10 10 10 2 7 6 10 7 10 10 6", ""].map(|middle| {
                format!("piles=7 cards={top} {middle} 6 7 10 10 4 1 10 10 10").parse().unwrap()
            });
        let faulty = |case: &Case| match Naive.play(case) {
            Outcome::Draw(deals) => Outcome::Draw(deals + 1),
            right => right,
        };
        let engines = Engines::<TenTwentyThirty>::pair(Naive, faulty);
        let fails =
            |case: &Case| batch::check_all(&engines, &[*case]).err().map(|failure| *failure);
        let failure = fails(&original).unwrap();
        let tries = Tries::new(u64::MAX);
        let mut shrinker = Shrinker::new(&fails, original, failure, &tries);
        assert_eq!([original, longer].map(|case| Naive.play(&case).deals()), [1831, 22_731]);
        assert!(!shrinker.offer(longer));
        shrinker.latest = u64::MAX;
        assert!(shrinker.offer(longer));
    }
}
