//! Makes a failing case smaller while it keeps failing in the same way.

use std::time::{Duration, Instant};

use fastrand::Rng;

use super::engines::{Engines, Failure};
use crate::generate::decks::odd_case;
use crate::model::{Case, Game};
use crate::store::finding::Finding;

/// A backstop for slow engines. Shrinking is otherwise bounded by its number of tries.
const TIME_LIMIT: Duration = Duration::from_secs(2);
const LONGEST_FRESH_DECK: usize = 14;
const FRESH_TRIES_PER_LENGTH: usize = 1000;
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
        same_failure(engines, fewer, &failure).map(|same| failure = same).is_some()
    });
    let [original] = cases[..] else { return Some((failure, Finding::of(&cases))) };

    let note = format!("in the original, {}\n", failure.summary);
    let mut shrinker = Shrinker::new(engines, original, failure, deadline);
    // Play is chaotic: removing one card changes the whole game, so descent from a full deck is
    // slow and stops early. Tiny decks drawn afresh are cheap, and get past that.
    let mut rng = Rng::with_seed(0);
    for length in 1..=LONGEST_FRESH_DECK {
        for _ in 0..FRESH_TRIES_PER_LENGTH {
            if length <= shrinker.case.cards().len() {
                shrinker.offer(Some(odd_case(&mut rng, length, Some(&original))));
            }
        }
    }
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
    (failure.family == like.family && failure.kind == like.kind).then_some(failure)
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

    /// Takes the candidate if it is simpler and fails in the same way.
    fn offer(&mut self, candidate: Option<Case<G>>) -> bool {
        let sum = |values: &[u8]| values.iter().map(|&value| u64::from(value)).sum::<u64>();
        let size = |case: &Case<G>, moment: u64| {
            (case.cards().len(), sum(case.settings()), moment, sum(case.cards()))
        };
        let best = size(&self.case, self.failure.moment);
        let Some(case) =
            candidate.filter(|case| size(case, 0) < best && Instant::now() < self.deadline)
        else {
            return false;
        };
        let failure = same_failure(self.engines, &[case], &self.failure);
        let simpler = failure
            .filter(|failure| failure.moment <= self.latest && size(&case, failure.moment) < best);
        simpler.map(|failure| (self.case, self.failure) = (case, failure)).is_some()
    }

    fn descend(&mut self) {
        while self.fewer_cards() | self.lower_settings() | self.lower_cards() {}
    }

    fn fewer_cards(&mut self) -> bool {
        let mut improved = false;
        for stretch in [32, 16, 13, 8, 4, 3, 2, 1] {
            for start in (0..self.case.cards().len()).rev() {
                let Some(tail) = self.case.cards().get(start + stretch..) else { continue };
                let cards = [&self.case.cards()[..start], tail].concat();
                improved |= self.offer(Case::new(self.case.settings(), &cards).ok());
            }
        }
        improved
    }

    fn lower_settings(&mut self) -> bool {
        let mut improved = false;
        for (index, setting) in
            G::SETTINGS.iter().enumerate().filter(|(_, setting)| !setting.is_rule())
        {
            improved |= (*setting.legal.start()..self.case.settings()[index]).any(|value| {
                let mut settings = self.case.settings().to_vec();
                settings[index] = value;
                let highest = G::highest_card(&settings);
                let cards: Vec<u8> =
                    self.case.cards().iter().map(|card| (card - 1) % highest + 1).collect();
                self.offer(Case::new(&settings, &cards).ok())
            });
        }
        improved
    }

    fn lower_cards(&mut self) -> bool {
        let mut improved = false;
        for index in 0..self.case.cards().len() {
            improved |= (1..self.case.cards()[index]).any(|value| {
                let mut case = self.case;
                case.cards_mut()[index] = value;
                self.offer(Some(case))
            });
        }
        improved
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
        let engines = Engines::<TenTwentyThirty>(vec![Box::new(Naive), Box::new(faulty)]);
        let failure = *engines.check_all(&[original]).unwrap_err();
        let mut shrinker =
            Shrinker::new(&engines, original, failure, Instant::now() + 100 * TIME_LIMIT);
        assert_eq!([original, longer].map(|case| Naive.play(&case).deals()), [1831, 22_731]);
        assert!(!shrinker.offer(Some(longer)));
        shrinker.latest = u64::MAX;
        assert!(shrinker.offer(Some(longer)));
    }
}
