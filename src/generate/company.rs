//! The other games of the batch in which a fuzzer's case is played.
//!
//! They follow from the case alone, by arithmetic that is written out here so that an artifact
//! stands for the same batch in every release. Only a very long game among them is replaced.

use super::climb::is_longer_than;
use crate::model::{Case, Game};

/// Enough for every built-in engine to use its lanes.
const USUAL_SIZE: usize = 16;
/// A large batch can fill 32 lanes twice over, so that lanes are used again.
const LARGEST_SIZE: usize = 80;
/// A large batch costs several times as much to play.
const LARGE_ONE_IN: usize = 16;
/// A batch lasts as long as its longest game, so a usual one has only this many other decks.
const USUAL_DECKS: usize = 3;
/// A case that is not standard is joined by this many shorter ones too.
const SHORTER_GAMES: usize = 3;
/// Longer than any lane keeps a game. A few odd decks go on for millions of moves, and would take
/// nearly all of a fuzzer's time.
const MAX_STATES: usize = 2_000;

pub(crate) struct Company<G> {
    pub cases: Vec<Case<G>>,
    /// The index of the fuzzer's own case.
    pub at: usize,
}

impl<G: Game> Company<G> {
    /// The others have as many cards as the case, under other settings. A standard case keeps
    /// standard company.
    pub fn of(case: &Case<G>, can_play: impl Fn(&Case<G>) -> bool) -> Self {
        let mut dice = Dice::of(case);
        let is_large = dice.below(LARGE_ONE_IN) == 0;
        let size =
            USUAL_SIZE + if is_large { dice.below(LARGEST_SIZE - USUAL_SIZE + 1) } else { 0 };
        let decks = if is_large { size } else { USUAL_DECKS };
        let decks: Vec<_> = (0..decks).map(|_| other_deck(case, &mut dice)).collect();
        let companion = |deck| with_other_settings(deck, is_large, &mut dice);
        let mut cases: Vec<_> = decks.iter().cycle().take(size - 1).map(companion).collect();
        if !case.is_standard() {
            for _ in 0..SHORTER_GAMES {
                let other = cases[dice.below(cases.len())];
                let cards = &other.cards()[dice.below(other.cards().len())..];
                cases.insert(dice.below(cases.len()), Case::trusted(other.settings(), cards));
            }
        }
        cases.retain(can_play);
        for other in &mut cases {
            if !other.is_standard() && is_longer_than(MAX_STATES, other) {
                *other = *case;
            }
        }
        let at = dice.below(cases.len() + 1);
        cases.insert(at, *case);
        Self { cases, at }
    }

    /// Whether [`Company::of`] would give a large batch.
    pub fn is_large_for(case: &Case<G>) -> bool {
        Dice::of(case).below(LARGE_ONE_IN) == 0
    }
}

fn with_other_settings<G: Game>(case: &Case<G>, is_large: bool, dice: &mut Dice) -> Case<G> {
    let is_standard = case.is_standard();
    let mut other = *case;
    for (index, setting) in G::SETTINGS.iter().enumerate() {
        let value = if setting.is_rule() {
            // A batch all under the standard rule may take a path of its own.
            [0, case.settings()[index]][dice.below(2)]
        } else {
            let range = if is_standard { &setting.standard } else { &setting.legal };
            // A larger game would hold the whole batch up, so few are more than one size larger.
            let own = case.settings()[index];
            let highest =
                if is_large { *range.end() } else { own.saturating_add(1).min(*range.end()) };
            range.start() + dice.below(usize::from(highest - range.start()) + 1) as u8
        };
        other = other.with_setting_if_same_cards(index, value);
    }
    other
}

fn other_deck<G: Game>(case: &Case<G>, dice: &mut Dice) -> Case<G> {
    let mut other = *case;
    let cards = other.cards_mut();
    if !case.is_standard() {
        // Not its own cards: some shuffles of a few values play for millions of moves.
        let highest = G::highest_card(case.settings());
        cards.fill_with(|| 1 + dice.below(highest.into()) as u8);
    }
    for last in (1..cards.len()).rev() {
        cards.swap(last, dice.below(last + 1));
    }
    other
}

/// A linear congruential generator, with Knuth's constants.
struct Dice(u64);

impl Dice {
    fn of<G: Game>(case: &Case<G>) -> Self {
        let mut dice = Self(0);
        for &byte in case.settings().iter().chain(case.cards()) {
            dice.0 = dice.0.rotate_left(32) ^ u64::from(byte);
            dice.below(1);
        }
        dice
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (((self.0 >> 32) * bound as u64) >> 32) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::HitOrMiss;
    use crate::generate::bytes;

    /// A stored artifact must go on showing the fault that it was saved for.
    #[test]
    fn the_same_bytes_keep_the_same_company() {
        let mut digest = sha1_smol::Sha1::new();
        for byte in 0..=u8::MAX {
            let data = [byte, byte / 3, byte / 7, 5, byte, 9, 2, byte / 2];
            for case in [bytes::standard::<HitOrMiss>(&data), bytes::any(&data)] {
                let Company { cases, at, .. } = Company::of(&case, |_| true);
                assert!(cases[at] == case && cases.len() >= USUAL_SIZE);
                assert_eq!(cases.iter().all(Case::is_standard), case.is_standard());
                digest.update(format!("{cases:?}").as_bytes());
            }
        }
        assert_eq!(digest.digest().to_string(), "4d04351c3cf81fc81860d401e52020d9b0255804");
    }
}
