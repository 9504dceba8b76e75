//! What a case holds besides its cards.

use std::ops::RangeInclusive;

/// One number that a game's cases hold besides their cards.
#[derive(Clone, Debug)]
pub struct Setting {
    pub(crate) name: &'static str,
    pub(crate) legal: RangeInclusive<u8>,
    pub(crate) standard: RangeInclusive<u8>,
    /// The names of a rule's variants; empty for a size.
    pub(crate) variants: &'static [&'static str],
}

impl Setting {
    /// A size, such as a number of piles, named by one word. Full-size games use the `standard`
    /// values; shrinking and small games use all the `legal` ones.
    pub const fn size(
        name: &'static str,
        legal: RangeInclusive<u8>,
        standard: RangeInclusive<u8>,
    ) -> Self {
        Self { name, legal, standard, variants: &[] }
    }

    /// A choice of rule, held as an index into `variants`. The first is the standard one, and
    /// shrinking never changes it.
    pub const fn rule(name: &'static str, variants: &'static [&'static str]) -> Self {
        Self { name, legal: 0..=(variants.len() - 1) as u8, standard: 0..=0, variants }
    }

    pub(crate) fn is_rule(&self) -> bool {
        !self.variants.is_empty()
    }

    pub(super) fn word_for(&self, value: u8) -> String {
        self.variants.get(usize::from(value)).map_or(value.to_string(), |&name| name.to_owned())
    }

    pub(super) fn read(&self, word: &str) -> Option<u8> {
        match self.variants {
            [] => word.parse().ok(),
            names => names.iter().position(|&name| name == word).map(|index| index as u8),
        }
    }
}
