//! Makes a failing case smaller while it keeps failing in the same way.

use std::time::{Duration, Instant};

use fastrand::Rng;

use super::{Engines, Failure};
use crate::generate::decks::odd_case;
use crate::model::{Case, Finding, Game};

/// A backstop for slow engines. Shrinking is otherwise bounded by its number of tries.
const TIME_LIMIT: Duration = Duration::from_secs(2);
/// Common faults show within a dozen cards, and games that small take microseconds.
const LONGEST_FRESH_DECK: usize = 14;
const FRESH_TRIES_PER_LENGTH: usize = 1000;
/// Halvings, and a suit: taking out 13 cards keeps the rest in step with a count.
const STRETCHES: [usize; 8] = [32, 16, 13, 8, 4, 3, 2, 1];
/// A difference may come twice as late as the original's, and this much more.
const SPARE_MOMENTS: u64 = 1000;

/// The smallest finding that fails as `cases` do, and its failure. `None` if `cases` pass when they
/// are played again.
pub(crate) fn shrink<G: Game>(
    engines: &Engines<G>,
    cases: &[Case<G>],
) -> Option<(Failure, Finding<G>)> {
    let mut failure = *engines.check_all(cases).err()?;
    let deadline = Instant::now() + TIME_LIMIT;
    let cases = fewest(cases.to_vec(), deadline, |fewer| {
        let Some(same) = same_failure(engines, fewer, &failure) else { return false };
        failure = same;
        true
    });
    let [original] = cases[..] else { return Some((failure, Finding::of(&cases))) };

    let note = format!("in the original, {}\n", failure.summary);
    let mut shrinker = Shrinker::new(engines, original, failure, deadline);
    shrinker.try_tiny_decks();
    shrinker.descend();
    let Shrinker { case, mut failure, .. } = shrinker;
    if case == original {
        return Some((failure, Finding::of(&cases)));
    }
    failure.detail += &note;
    Some((failure, Finding { cases: vec![case], original: cases }))
}

fn same_failure<G: Game>(
    engines: &Engines<G>,
    cases: &[Case<G>],
    like: &Failure,
) -> Option<Failure> {
    let failure = *engines.check_all(cases).err()?;
    (failure.symptom == like.symptom).then_some(failure)
}

/// Drops ever smaller stretches of `items` for as long as the rest still `fails`.
pub(crate) fn fewest<T: Clone>(
    mut items: Vec<T>,
    deadline: Instant,
    mut fails: impl FnMut(&[T]) -> bool,
) -> Vec<T> {
    let mut stretch = items.len();
    while stretch > 1 {
        stretch = stretch.div_ceil(2);
        let mut start = 0;
        while start < items.len() && Instant::now() < deadline {
            let rest = [&items[..start], &items[items.len().min(start + stretch)..]].concat();
            if !rest.is_empty() && fails(&rest) {
                items = rest;
            } else {
                start += stretch;
            }
        }
    }
    items
}

struct Shrinker<'a, G> {
    engines: &'a Engines<G>,
    case: Case<G>,
    failure: Failure,
    /// Odd decks can run very long, and fewer cards are no help if the difference comes far later.
    latest: u64,
    deadline: Instant,
}

impl<'a, G: Game> Shrinker<'a, G> {
    fn new(engines: &'a Engines<G>, case: Case<G>, failure: Failure, deadline: Instant) -> Self {
        let latest = failure.moment.saturating_mul(2).saturating_add(SPARE_MOMENTS);
        Self { engines, case, failure, latest, deadline }
    }

    /// Takes the case if it is legal, simpler, and fails in the same way.
    fn offer(&mut self, settings: &[u8], cards: &[u8]) -> bool {
        let Ok(case) = Case::new(settings, cards) else { return false };
        let best = Size::of(&self.case, self.failure.moment);
        if Size::of(&case, 0) >= best || Instant::now() >= self.deadline {
            return false;
        }
        let Some(failure) = same_failure(self.engines, &[case], &self.failure) else {
            return false;
        };
        if failure.moment > self.latest || Size::of(&case, failure.moment) >= best {
            return false;
        }
        self.case = case;
        self.failure = failure;
        true
    }

    /// Play is chaotic: removing one card changes the whole game, so descent from a full deck is
    /// slow and stops early. Tiny decks drawn afresh are cheap, and get past that.
    fn try_tiny_decks(&mut self) {
        let original = self.case;
        let mut rng = Rng::with_seed(0);
        for length in 1..=LONGEST_FRESH_DECK {
            for _ in 0..FRESH_TRIES_PER_LENGTH {
                if length <= self.case.cards().len() {
                    let tiny = odd_case(&mut rng, length, Some(&original));
                    self.offer(tiny.settings(), tiny.cards());
                }
            }
        }
    }

    fn descend(&mut self) {
        loop {
            let before = self.case;
            self.drop_cards();
            self.lower_settings();
            self.lower_cards();
            if self.case == before {
                return;
            }
        }
    }

    fn drop_cards(&mut self) {
        for stretch in STRETCHES {
            for start in (0..self.case.cards().len()).rev() {
                let case = self.case;
                if let Some(tail) = case.cards().get(start + stretch..) {
                    self.offer(case.settings(), &[&case.cards()[..start], tail].concat());
                }
            }
        }
    }

    fn lower_settings(&mut self) {
        for (index, setting) in G::SETTINGS.iter().enumerate() {
            if setting.is_rule() {
                continue;
            }
            for value in *setting.legal.start()..self.case.settings()[index] {
                let mut settings = self.case.settings().to_vec();
                settings[index] = value;
                let highest = G::highest_card(&settings);
                let cards: Vec<u8> =
                    self.case.cards().iter().map(|card| (card - 1) % highest + 1).collect();
                if self.offer(&settings, &cards) {
                    break;
                }
            }
        }
    }

    fn lower_cards(&mut self) {
        for index in 0..self.case.cards().len() {
            let mut case = self.case;
            for value in 1..case.cards()[index] {
                case.cards_mut()[index] = value;
                if self.offer(case.settings(), case.cards()) {
                    break;
                }
            }
        }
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
        let failure = *engines.check_all(&[original]).unwrap_err();
        let mut shrinker =
            Shrinker::new(&engines, original, failure, Instant::now() + 100 * TIME_LIMIT);
        assert_eq!([original, longer].map(|case| Naive.play(&case).deals()), [1831, 22_731]);
        assert!(!shrinker.offer(longer.settings(), longer.cards()));
        shrinker.latest = u64::MAX;
        assert!(shrinker.offer(longer.settings(), longer.cards()));
    }
}
