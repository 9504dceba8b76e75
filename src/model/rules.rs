//! Which variants of a game's rules a run plays.

use super::{PlainCase, PlainGame};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rules {
    /// Each case as it comes.
    AsGiven,
    /// Only the variant with this index.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only a flag chooses a variant"))]
    Only(u8),
    /// Each case as it comes, which is the one counted, and then under every other variant.
    All,
}

impl Rules {
    /// The variant that this case is under.
    #[cfg(all(feature = "cli", unix))]
    pub fn of(case: &PlainCase) -> Self {
        let index = case.game.settings.iter().position(|setting| setting.is_rule());
        index.map_or(Self::AsGiven, |index| Self::Only(case.settings()[index]))
    }

    /// The case that is counted.
    pub fn first(self, mut case: PlainCase) -> PlainCase {
        if let Self::Only(variant) = self {
            for (index, setting) in case.game.settings.iter().enumerate() {
                if setting.is_rule() {
                    case = case.with_setting(index, variant);
                }
            }
        }
        case
    }

    /// Every case that is played for this one, starting with the one that is counted.
    pub fn apply(self, case: PlainCase) -> Vec<PlainCase> {
        let mut cases = vec![self.first(case)];
        for (index, setting) in case.game.settings.iter().enumerate() {
            if self == Self::All && setting.is_rule() {
                let others = setting.legal.clone().filter(|&other| other != case.settings()[index]);
                cases.extend(others.map(|variant| case.with_setting(index, variant)));
            }
        }
        cases
    }

    /// Such as `give-up exact and stall`; empty for a game with no choice of rules.
    pub fn describe(self, game: &PlainGame) -> String {
        let mut parts = Vec::new();
        for setting in game.settings.iter().filter(|setting| setting.is_rule()) {
            let variants = match self {
                Self::AsGiven => continue,
                Self::Only(variant) => setting.word_for(variant),
                Self::All => setting.variants.join(" and "),
            };
            parts.push(format!("{} {variants}", setting.name));
        }
        parts.join(", ")
    }
}
