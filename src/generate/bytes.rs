//! Cases from a fuzzer's bytes: one byte for each setting, then one for each card.
//!
//! Users keep corpora, so the same bytes must give the same cases in every release.

use std::ops::RangeInclusive;

use crate::model::{PlainCase, PlainGame, Setting};

/// The bytes before a batch's case.
pub(crate) const BATCH_HEADER: usize = 2;

/// The most bytes that one case uses.
pub(crate) fn max_size(game: &PlainGame) -> usize {
    game.settings.len() + game.standard_deck.len()
}

/// The bytes that decode to this case, as a standard one or as any.
pub(crate) fn encode(case: &PlainCase) -> Vec<u8> {
    [case.settings(), case.cards()].concat()
}

/// A standard deck at standard sizes, under the standard rules.
pub(crate) fn standard(game: &'static PlainGame, bytes: &[u8]) -> PlainCase {
    let settings = settings(game, bytes, |setting| &setting.standard);
    let values = 1..=(game.highest_card)(&settings);
    let mut left = game.standard_deck.to_vec();
    let mut cards = Vec::new();
    for &byte in bytes.iter().skip(settings.len()).take(left.len()) {
        // When a value has run out, the next one up that is left stands in for it.
        let wanted = within(&values, byte);
        if let Some(nearest) = (0..left.len()).min_by_key(|&at| left[at].wrapping_sub(wanted)) {
            cards.push(left.remove(nearest));
        }
    }
    cards.append(&mut left);
    game.trusted(&settings, &cards)
}

/// The number after a standard case, which chooses its neighbours and its path. Missing bytes are 0.
pub(crate) fn seed(game: &'static PlainGame, bytes: &[u8]) -> u64 {
    let mut seed = [0; size_of::<u64>()];
    seed.iter_mut().zip(bytes.iter().skip(max_size(game))).for_each(|(own, &byte)| *own = byte);
    u64::from_le_bytes(seed)
}

/// Any legal case.
pub(crate) fn any(game: &'static PlainGame, bytes: &[u8]) -> PlainCase {
    let settings = settings(game, bytes, |setting| &setting.legal);
    let values = 1..=(game.highest_card)(&settings);
    let card_bytes = bytes.iter().skip(settings.len()).take(game.standard_deck.len());
    let mut cards: Vec<u8> = card_bytes.map(|&byte| within(&values, byte)).collect();
    if cards.is_empty() {
        cards.push(1);
    }
    game.trusted(&settings, &cards)
}

/// Two bytes say how many cases come before and after. Those are three cuts of the same deck.
pub(crate) fn batch(game: &'static PlainGame, bytes: &[u8]) -> Vec<PlainCase> {
    let (&[before, after], rest) = bytes.split_first_chunk().unwrap_or((&[0, 0], &[]));
    let case = any(game, rest);
    let at = |place: usize| {
        let mut cut = case;
        if place != usize::from(before) {
            cut.cards_mut().rotate_left((place % 3 + 1) % case.cards().len());
        }
        cut
    };
    (0..=usize::from(before) + usize::from(after)).map(at).collect()
}

fn settings(
    game: &PlainGame,
    bytes: &[u8],
    range_of: fn(&Setting) -> &RangeInclusive<u8>,
) -> Vec<u8> {
    let mut values = Vec::new();
    for (index, setting) in game.settings.iter().enumerate() {
        let range = range_of(setting);
        values.push(bytes.get(index).map_or(*range.start(), |&byte| within(range, byte)));
    }
    values
}

/// A byte that is in range stands for itself.
fn within(range: &RangeInclusive<u8>, byte: u8) -> u8 {
    range.start() + (usize::from(byte.wrapping_sub(*range.start())) % range.len()) as u8
}
