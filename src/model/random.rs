//! Makes and changes decks at random.

use fastrand::Rng;

use super::{Block, Case, Game, PlainCase, PlainGame};

/// An independent generator for each numbered piece of a seeded run.
pub(crate) fn rng_for(seed: u64, piece: u64) -> Rng {
    Rng::with_seed(Rng::with_seed(Rng::with_seed(seed).u64(..).wrapping_add(piece)).u64(..))
}

/// The standard deck as the game lists it, at random standard sizes.
fn unshuffled(game: &'static PlainGame, rng: &mut Rng) -> PlainCase {
    let mut settings = game.standard_settings();
    for (value, setting) in settings.iter_mut().zip(game.settings) {
        *value = rng.u8(setting.standard.clone());
    }
    game.trusted(&settings, game.standard_deck)
}

/// A uniform standard deck.
pub(crate) fn shuffled(game: &'static PlainGame, rng: &mut Rng) -> PlainCase {
    let mut case = unshuffled(game, rng);
    shuffle(rng, case.cards_mut());
    case
}

/// Uniform shuffles of the standard deck, at random standard sizes, without end. They are the cases
/// that `twindeck gen` writes for the same seed, and may change between releases.
pub fn shuffles<G: Game>(seed: u64) -> impl Iterator<Item = Case<G>> {
    shuffles_of(PlainGame::of::<G>(), seed).map(|case| case.typed())
}

pub(crate) fn shuffles_of(game: &'static PlainGame, seed: u64) -> impl Iterator<Item = PlainCase> {
    (0..).flat_map(move |block| {
        let mut rng = rng_for(seed, block);
        (0..Block::SIZE).map(move |_| shuffled(game, &mut rng))
    })
}

/// Fisher-Yates, taking four positions from each random number as digits of a fraction. The bias
/// is below one in 2^40.
pub(crate) fn shuffle(rng: &mut Rng, cards: &mut [u8]) {
    let mut fraction = 0;
    for (step, last) in (1..cards.len()).rev().enumerate() {
        if step % 4 == 0 {
            fraction = rng.u64(..);
        }
        let product = u128::from(fraction) * (last as u128 + 1);
        fraction = product as u64;
        cards.swap(last, (product >> 64) as usize);
    }
}

/// A sorted, cyclic or strided standard deck, slightly disturbed.
pub(crate) fn patterned(game: &'static PlainGame, rng: &mut Rng) -> PlainCase {
    let mut case = unshuffled(game, rng);
    let cards = case.cards_mut();
    let length = cards.len();
    match rng.u8(..4) {
        0 => cards.sort_unstable(),
        1 => {
            // Some other order of the values, in which equal cards lie together.
            let salt = rng.u64(..);
            cards.sort_by_key(|&card| rng_for(salt, card.into()).u32(..));
        }
        _ => {}
    }
    if rng.bool() {
        // Deals the deck into heaps and stacks them.
        let heaps = rng.usize(1..=length.min(14));
        let dealt: Vec<u8> =
            (0..heaps).flat_map(|heap| cards[heap..].iter().step_by(heaps).copied()).collect();
        cards.copy_from_slice(&dealt);
    }
    if rng.u8(..4) == 0 {
        cards.reverse();
    }
    if rng.bool() {
        cards.rotate_left(rng.usize(..length));
    }
    (0..rng.u8(..4)).fold(case, |case, _| mutated(rng, case))
}

/// A standard case, changed a little.
pub(crate) fn mutated(rng: &mut Rng, mut case: PlainCase) -> PlainCase {
    let game = case.game;
    let cards = case.cards_mut();
    let (one, other) = (rng.usize(..cards.len()), rng.usize(..cards.len()));
    let (low, high) = (one.min(other), one.max(other));
    let near = cards.len().min(one + rng.usize(2..6));
    // Most changes are one swap, which disturbs play least.
    match rng.u8(..20) {
        0 => cards[low..=high].rotate_left(1),
        1 => cards[low..=high].rotate_right(1),
        2 => shuffle(rng, &mut cards[one..near]),
        // A deck's top decides the early play, so this keeps the opening and redraws the rest.
        3 => shuffle(rng, &mut cards[high..]),
        4 | 5 => {
            cards.swap(one, other);
            cards.swap(other, rng.usize(..cards.len()));
        }
        6 if game.settings.iter().any(|setting| setting.standard.len() > 1) => {
            return game.trusted(unshuffled(game, rng).settings(), cards);
        }
        _ => cards.swap(one, other),
    }
    case
}

/// Any legal case of `length` cards, most often of few values. With `within`, the sizes are no
/// larger than its, and the rules are its.
pub(crate) fn odd_case(
    game: &'static PlainGame,
    rng: &mut Rng,
    length: usize,
    within: Option<&PlainCase>,
) -> PlainCase {
    let is_full_size = within.is_none() && length == game.standard_deck.len() && rng.bool();
    let mut settings = game.standard_settings();
    for (index, setting) in game.settings.iter().enumerate() {
        settings[index] = match within {
            None if setting.is_rule() => 0,
            None if is_full_size => rng.u8(setting.standard.clone()),
            None => rng.u8(setting.legal.clone()),
            Some(case) if setting.is_rule() => case.settings()[index],
            Some(case) => {
                // Few cards make a game only at small sizes, so this is the least of three draws.
                let mut draw = || rng.u8(*setting.legal.start()..=case.settings()[index]);
                draw().min(draw()).min(draw())
            }
        };
    }
    let highest = (game.highest_card)(&settings);
    let kinds = if rng.bool() { rng.usize(1..=4) } else { length };
    let values: Vec<u8> = (0..kinds).map(|_| rng.u8(1..=highest)).collect();
    let cards: Vec<u8> = (0..length).map(|_| values[rng.usize(..kinds)]).collect();
    game.trusted(&settings, &cards)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{HitOrMiss, TenTwentyThirty};

    #[test]
    fn every_order_is_equally_likely() {
        let (mut rng, mut counts) = (rng_for(1, 2), std::collections::HashMap::new());
        for _ in 0..720_000 {
            let mut cards = [1, 2, 3, 4, 5, 6];
            shuffle(&mut rng, &mut cards);
            *counts.entry(cards).or_insert(0) += 1;
        }
        assert_eq!(counts.len(), 720);
        assert!(counts.values().all(|count| (850..1150).contains(count)));
    }

    #[test]
    fn patterns_and_mutations_stay_standard_and_odd_cases_legal() {
        fn check<G: Game>() {
            let rng = &mut rng_for(3, 4);
            for length in (1..=52).cycle().take(3000) {
                let case = patterned(PlainGame::of::<G>(), rng);
                assert!(case.is_standard() && mutated(rng, case).is_standard(), "{case}");
                let odd = odd_case(PlainGame::of::<G>(), rng, length, None).typed::<G>();
                assert_eq!(Case::new(odd.settings(), odd.cards()), Ok(odd));
            }
        }
        check::<TenTwentyThirty>();
        check::<HitOrMiss>();
    }
}
