//! Makes a failing case smaller while it keeps failing in the same way.

use std::time::{Duration, Instant};

use fastrand::Rng;

use super::compare::{Engines, Failure};
use super::finding::Finding;
use crate::search::decks::odd_case;
use crate::{Case, Game};

/// A backstop for slow engines. Shrinking is otherwise bounded by its number of tries.
const TIME_LIMIT: Duration = Duration::from_secs(2);
const LONGEST_FRESH_DECK: usize = 14;
const FRESH_TRIES_PER_LENGTH: usize = 1000;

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
    let mut shrinker = Shrinker { engines, case: original, failure, deadline };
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
    deadline: Instant,
}

impl<G: Game> Shrinker<'_, G> {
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
        let simpler = failure.filter(|failure| size(&case, failure.moment) < best);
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
