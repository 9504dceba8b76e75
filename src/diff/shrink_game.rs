//! Shrinks one game: fewer cards, lower settings and an earlier difference.

use super::{Failure, Tries};
use crate::model::PlainCase;
use crate::model::random::odd_case;

/// Common faults show within a dozen cards, and games that small take microseconds.
const MAX_TINY_DECK: usize = 14;
/// Halvings, and a suit: taking out 13 cards keeps the rest in step with a count.
const STRETCHES: [usize; 8] = [32, 16, 13, 8, 4, 3, 2, 1];
const TINY_DECKS_FOR_EACH_LENGTH: usize = 1000;
/// A difference may come twice as late as the original's, and this much more.
const SPARE_MOMENTS: u64 = 1000;

/// The simplest case found that `fails` as this one does. Each better failure is given to `keep`.
pub(super) fn shrink_game(
    case: PlainCase,
    failure: &Failure,
    tries: &Tries,
    fails: &dyn Fn(&PlainCase) -> Option<Failure>,
    keep: &mut dyn FnMut(Failure),
) -> PlainCase {
    let latest = failure.moment.saturating_mul(2).saturating_add(SPARE_MOMENTS);
    let mut descent = Descent { fails, keep, case, moment: failure.moment, latest, tries };
    for tiny in tiny_decks(case, TINY_DECKS_FOR_EACH_LENGTH) {
        if tiny.cards().len() > descent.case.cards().len() {
            break;
        }
        descent.offer(tiny);
    }
    loop {
        let before = descent.case;
        for simpler_than in [with_fewer_cards, with_a_lower_setting, with_a_lower_card] {
            descent.pass_over(simpler_than);
        }
        if descent.case == before {
            return before;
        }
    }
}

struct Descent<'a> {
    fails: &'a dyn Fn(&PlainCase) -> Option<Failure>,
    keep: &'a mut dyn FnMut(Failure),
    /// The simplest case so far, and the moment of its difference.
    case: PlainCase,
    moment: u64,
    /// Odd decks can run very long, and fewer cards are no help if the difference comes far later.
    latest: u64,
    tries: &'a Tries,
}

impl Descent<'_> {
    /// One pass over the simpler cases. After a success it goes on from the same place in the new
    /// case's list, since those before it have most likely just been refused.
    fn pass_over(&mut self, simpler_than: fn(&PlainCase) -> Vec<PlainCase>) {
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
    fn offer(&mut self, case: PlainCase) -> bool {
        let best = Size::of(&self.case, self.moment);
        if Size::of(&case, 0) >= best || self.tries.are_spent() {
            return false;
        }
        let Some(failure) = (self.fails)(&case) else { return false };
        if failure.moment > self.latest || Size::of(&case, failure.moment) >= best {
            return false;
        }
        (self.case, self.moment) = (case, failure.moment);
        (self.keep)(failure);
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
    fn of(case: &PlainCase, moment: u64) -> Self {
        let sum = |values: &[u8]| values.iter().map(|&value| u64::from(value)).sum();
        Self {
            cards: case.cards().len(),
            sum_of_settings: sum(case.settings()),
            moment,
            sum_of_cards: sum(case.cards()),
        }
    }
}

/// Tiny decks drawn afresh, shortest first, at sizes no larger than the case's.
///
/// Play is chaotic: removing one card changes the whole game, so descent from a full deck is slow
/// and stops early. Tiny decks are cheap, and get past that.
pub(crate) fn tiny_decks(
    case: PlainCase,
    for_each_length: usize,
) -> impl Iterator<Item = PlainCase> {
    let mut rng = fastrand::Rng::with_seed(0);
    let lengths = 1..=MAX_TINY_DECK.min(case.cards().len());
    let lengths = lengths.flat_map(move |length| std::iter::repeat_n(length, for_each_length));
    lengths.map(move |length| odd_case(case.game, &mut rng, length, Some(&case)))
}

/// The case less a stretch of cards, longest stretches first.
pub(crate) fn with_fewer_cards(case: &PlainCase) -> Vec<PlainCase> {
    let cards = case.cards();
    let mut cases = Vec::new();
    for stretch in STRETCHES.into_iter().filter(|&stretch| stretch < cards.len()) {
        for start in (0..=cards.len() - stretch).rev() {
            let rest = [&cards[..start], &cards[start + stretch..]].concat();
            cases.push(case.game.trusted(case.settings(), &rest));
        }
    }
    cases
}

/// The case with one size lowered.
pub(crate) fn with_a_lower_setting(case: &PlainCase) -> Vec<PlainCase> {
    let mut cases = Vec::new();
    for (index, setting) in case.game.settings.iter().enumerate().filter(|(_, s)| !s.is_rule()) {
        for value in *setting.legal.start()..case.settings()[index] {
            let mut settings = case.settings().to_vec();
            settings[index] = value;
            cases.push(case.game.wrapping(&settings, case.cards()));
        }
    }
    cases
}

/// The case with one card lowered.
pub(crate) fn with_a_lower_card(case: &PlainCase) -> Vec<PlainCase> {
    let mut cases = Vec::new();
    for (index, &card) in case.cards().iter().enumerate() {
        for value in 1..card {
            let mut lower = *case;
            lower.cards_mut()[index] = value;
            cases.push(lower);
        }
    }
    cases
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::isolate::Role;
    use crate::diff::{Engines, Place};
    use crate::games::ten_twenty_thirty::{Case, Naive, Outcome};
    use crate::model::{Engine, PlainEngine};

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
        assert_eq!([original, longer].map(|case| Naive.play(&case).deals()), [1831, 22_731]);
        let [original, longer] = [original.plain(), longer.plain()];
        let engines = Engines::new(original.game, vec![PlainEngine::new(faulty)]);
        let fails =
            |case: &PlainCase| engines.check_again(Role::Checked(0), &[*case], Place::Alone).0;
        let (tries, only_the_longer) =
            (Tries::new(u64::MAX), |case: &PlainCase| (*case == longer).then(|| fails(case))?);
        let shrunk = |failure| shrink_game(original, &failure, &tries, &only_the_longer, &mut drop);
        let failure = fails(&original).unwrap();
        assert_eq!(shrunk(failure.clone()), original);
        assert_eq!(shrunk(Failure { moment: u64::MAX, ..failure }), longer);
    }
}
