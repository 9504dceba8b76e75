//! How many cases a run played, and of what kinds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::diff::StateCount;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Counts {
    pub cases: u64,
    pub outcomes: BTreeMap<String, u64>,
    pub sources: BTreeMap<String, u64>,
    pub events: BTreeMap<String, u64>,
    pub suite: Option<SuiteCount>,
    /// `None` where no lockstep is done.
    pub states: Option<StateCount>,
    pub replayed: u64,
    pub skipped: u64,
    /// Cases besides `cases`, compared by outcome alone with a fast engine.
    pub screened: u64,
    /// Cases that the parser read back from text in varied layouts.
    pub parsed: u64,
    /// How many operations of each kind a data structure was given. A case is then a run of them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub operations: BTreeMap<String, u64>,
    /// The longest game, and the unit of length.
    pub longest: Option<(u64, String)>,
}

impl Counts {
    /// A report from a file may hold any numbers, so sums saturate.
    pub(super) fn absorb(&mut self, other: Self) {
        self.cases = self.cases.saturating_add(other.cases);
        self.replayed = self.replayed.saturating_add(other.replayed);
        self.skipped = self.skipped.saturating_add(other.skipped);
        self.parsed = self.parsed.saturating_add(other.parsed);
        self.screened = self.screened.saturating_add(other.screened);
        if let Some(more) = other.suite {
            let suite = self.suite.get_or_insert(SuiteCount { played: 0, size: more.size });
            suite.played = suite.played.saturating_add(more.played);
        }
        if let Some(more) = other.states {
            *self.states.get_or_insert_default() += more;
        }
        self.longest = self.longest.take().max(other.longest);
        add(&mut self.outcomes, other.outcomes);
        add(&mut self.sources, other.sources);
        add(&mut self.events, other.events);
        add(&mut self.operations, other.operations);
    }
}

/// How much of the hard suite a run played. In JSON it is `[played, size]`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(from = "[u64; 2]", into = "[u64; 2]")]
pub(crate) struct SuiteCount {
    pub played: u64,
    pub size: u64,
}

impl From<[u64; 2]> for SuiteCount {
    fn from([played, size]: [u64; 2]) -> Self {
        Self { played, size }
    }
}

impl From<SuiteCount> for [u64; 2] {
    fn from(count: SuiteCount) -> Self {
        [count.played, count.size]
    }
}

pub(super) fn add<K: Ord>(counts: &mut BTreeMap<K, u64>, more: BTreeMap<K, u64>) {
    for (key, count) in more {
        let total = counts.entry(key).or_default();
        *total = total.saturating_add(count);
    }
}
