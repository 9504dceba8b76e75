//! Cases that are simpler than a given one, for a shrinker to try.

use crate::model::random::odd_case;
use crate::model::{Case, Game};

/// Common faults show within a dozen cards, and games that small take microseconds.
const MAX_TINY_DECK: usize = 14;
/// Halvings, and a suit: taking out 13 cards keeps the rest in step with a count.
const STRETCHES: [usize; 8] = [32, 16, 13, 8, 4, 3, 2, 1];

/// Tiny decks drawn afresh, shortest first, at sizes no larger than the case's.
///
/// Play is chaotic: removing one card changes the whole game, so descent from a full deck is slow
/// and stops early. Tiny decks are cheap, and get past that.
pub(crate) fn tiny_decks<G: Game>(
    case: Case<G>,
    for_each_length: usize,
) -> impl Iterator<Item = Case<G>> {
    let mut rng = fastrand::Rng::with_seed(0);
    let lengths = 1..=MAX_TINY_DECK.min(case.cards().len());
    let lengths = lengths.flat_map(move |length| std::iter::repeat_n(length, for_each_length));
    lengths.map(move |length| odd_case(&mut rng, length, Some(&case)))
}

/// The case less a stretch of cards, longest stretches first.
pub(crate) fn with_fewer_cards<G: Game>(case: &Case<G>) -> Vec<Case<G>> {
    let cards = case.cards();
    let mut cases = Vec::new();
    for stretch in STRETCHES.into_iter().filter(|&stretch| stretch < cards.len()) {
        for start in (0..=cards.len() - stretch).rev() {
            let rest = [&cards[..start], &cards[start + stretch..]].concat();
            cases.push(Case::trusted(case.settings(), &rest));
        }
    }
    cases
}

/// The case with one size lowered.
pub(crate) fn with_a_lower_setting<G: Game>(case: &Case<G>) -> Vec<Case<G>> {
    let mut cases = Vec::new();
    for (index, setting) in G::SETTINGS.iter().enumerate().filter(|(_, s)| !s.is_rule()) {
        for value in *setting.legal.start()..case.settings()[index] {
            let mut settings = case.settings().to_vec();
            settings[index] = value;
            cases.push(Case::wrapping(&settings, case.cards()));
        }
    }
    cases
}

/// The case with one card lowered.
pub(crate) fn with_a_lower_card<G: Game>(case: &Case<G>) -> Vec<Case<G>> {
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
