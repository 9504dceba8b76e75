//! Which run a report is of.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::Shard;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Header {
    pub command: Command,
    pub seed: Option<u64>,
    pub shard: Option<Shard>,
    /// What was checked, or searched.
    pub subject: String,
    pub rules: String,
    /// All that decides the cases besides the seed. Shards of one run agree on it.
    pub plan: String,
    /// The other games that the same call reports on, so that `merge` can miss one.
    pub other_games: Vec<String>,
}

impl Header {
    pub fn new(command: Command) -> Self {
        Self { command, ..Self::default() }
    }
}

/// What made the report. Its name in lower case is in the JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Command {
    /// The library's `Check` or `Comparison`.
    #[default]
    Check,
    /// The library's `ops::Search`.
    Ops,
    Verify,
    Exhaust,
    Replay,
    Hunt,
    Stress,
    Compare,
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
