//! One machine's share of a run.

use std::fmt;

use serde::{Deserialize, Serialize};

/// More than any cluster runs at once, and few enough for `merge` to list those missing.
const MAX_SHARDS: u64 = 100_000;

/// Share `index` of `count`, counted from 1. Written `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// The number, in the whole run, of this shard's `nth` piece of work.
    pub fn pick(self, nth: u64) -> u64 {
        nth * self.count + self.index - 1
    }

    /// How many of `total` pieces are this shard's.
    #[cfg(feature = "cli")]
    pub fn share_of(self, total: u64) -> u64 {
        total / self.count + u64::from(self.index <= total % self.count)
    }
}

impl std::str::FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) && count <= MAX_SHARDS => {
                Ok(Self { index, count })
            }
            _ => Err(format!("a shard is I/N, with I from 1 to N and N at most {MAX_SHARDS}")),
        }
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
