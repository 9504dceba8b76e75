//! The result of a run on one game. Text, JSON, JUnit and HTML are views of it.

pub(crate) mod coverage;
#[cfg(feature = "cli")]
pub(crate) mod html;
#[cfg(feature = "cli")]
pub(crate) mod junit;
mod text;

use std::collections::BTreeMap;
use std::path::Path;

pub(crate) use crate::model::Shard;
use serde::{Deserialize, Serialize};

use crate::model::{Case, Game};

pub(crate) const FORMAT: u32 = 1;

/// A judge's verdicts, least serious first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(clippy::upper_case_acronyms, reason = "these are the judges' own names")]
pub(crate) enum Verdict {
    #[default]
    AC,
    PE,
    WA,
    OLE,
    MLE,
    TLE,
    RE,
    CE,
}

/// What a run covered and found. It prints as the text that `twindeck verify` shows, and
/// serializes as its JSON.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub(crate) format: u32,
    pub(crate) game: String,
    pub(crate) seed: Option<u64>,
    pub(crate) cases: u64,
    pub(crate) outcomes: BTreeMap<String, u64>,
    pub(crate) verdict: Verdict,
    pub(crate) findings: Vec<Reported>,
    pub(crate) command: String,
    /// What was checked, or searched.
    pub(crate) subject: String,
    pub(crate) rules: String,
    /// All that decides the cases besides the seed. Shards of one run agree on it.
    pub(crate) plan: String,
    pub(crate) shard: Option<Shard>,
    /// False if the run was cut short.
    pub(crate) complete: bool,
    pub(crate) seconds: f64,
    pub(crate) sources: BTreeMap<String, u64>,
    pub(crate) events: BTreeMap<String, u64>,
    pub(crate) replayed: u64,
    pub(crate) skipped: u64,
    /// Cases besides `cases`, compared by outcome alone with the game's scout.
    pub(crate) screened: u64,
    /// The longest game, and the unit of length.
    pub(crate) longest: Option<(u64, String)>,
    pub(crate) measures: Vec<Histogram>,
    /// A hunt's labelled decks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) archive: Vec<String>,
}

/// The values that one measure took under one outcome.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Histogram {
    pub name: String,
    pub outcome: String,
    pub headline: bool,
    pub lowest: u64,
    pub highest: u64,
    /// How many values fell in each bar, by the bar's lowest value.
    pub bars: BTreeMap<u64, u64>,
    /// The highest value in the hard suite.
    #[serde(skip)]
    pub best_known: Option<u64>,
}

/// One fault, as a report tells of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Reported {
    pub verdict: Verdict,
    pub summary: String,
    pub cases: Vec<String>,
    pub original: Vec<String>,
    pub detail: String,
    /// How many times the run met it.
    pub count: u64,
    pub flaky: bool,
    pub file: Option<String>,
    pub input: Option<String>,
    pub answer: Option<String>,
    pub save_error: Option<String>,
    pub trace: Option<String>,
    pub replay: Option<String>,
    #[serde(skip)]
    pub steps: Vec<Step>,
    /// The engines whose states the steps hold.
    #[serde(skip)]
    pub columns: Vec<String>,
}

/// One move of a finding's game: for each row, a label and one engine's cell or two.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub title: String,
    pub rows: Vec<(String, Vec<String>)>,
}

impl Report {
    /// Whether nothing was found.
    pub fn passed(&self) -> bool {
        self.verdict == Verdict::AC
    }

    /// The number of cases compared with the baseline, leaving out replayed findings.
    pub fn cases(&self) -> u64 {
        self.cases
    }

    /// The smallest failing cases of each finding. `G` must be the game that was checked.
    pub fn failing_cases<G: Game>(&self) -> Vec<Case<G>> {
        self.findings
            .iter()
            .flat_map(|finding| &finding.cases)
            .filter_map(|case| case.parse().ok())
            .collect()
    }

    pub(crate) fn new<G: Game>() -> Self {
        let outcomes = G::OUTCOME_KINDS.iter().map(|&kind| (kind.to_owned(), 0)).collect();
        Self {
            format: FORMAT,
            game: G::NAME.to_owned(),
            outcomes,
            complete: true,
            ..Self::default()
        }
    }

    pub(crate) fn add_finding(&mut self, finding: Reported) {
        self.verdict = self.verdict.max(finding.verdict);
        match self
            .findings
            .iter_mut()
            .find(|known| known.cases == finding.cases && known.summary == finding.summary)
        {
            Some(known) => known.count += finding.count,
            None => self.findings.push(finding),
        }
    }

    /// Adds what another thread or shard of the same run covered and found.
    pub(crate) fn absorb(&mut self, other: Self) {
        self.cases = self.cases.saturating_add(other.cases);
        self.replayed = self.replayed.saturating_add(other.replayed);
        self.skipped = self.skipped.saturating_add(other.skipped);
        self.screened = self.screened.saturating_add(other.screened);
        self.seconds = self.seconds.max(other.seconds);
        self.complete &= other.complete;
        self.verdict = self.verdict.max(other.verdict);
        self.longest = self.longest.take().max(other.longest);
        self.archive.extend(other.archive);
        add(&mut self.outcomes, other.outcomes);
        add(&mut self.sources, other.sources);
        add(&mut self.events, other.events);
        other.findings.into_iter().for_each(|finding| self.add_finding(finding));
        self.add_measures(other.measures);
    }

    pub(crate) fn add_measures(&mut self, measures: impl IntoIterator<Item = Histogram>) {
        for more in measures {
            match self
                .measures
                .iter_mut()
                .find(|known| known.name == more.name && known.outcome == more.outcome)
            {
                Some(known) => {
                    (known.lowest, known.highest) =
                        (known.lowest.min(more.lowest), known.highest.max(more.highest));
                    add(&mut known.bars, more.bars);
                }
                None => self.measures.push(more),
            }
        }
        self.measures.sort_by_cached_key(|measure| {
            (!measure.headline, measure.name.clone(), measure.outcome.clone())
        });
    }
}

fn add<K: Ord>(counts: &mut BTreeMap<K, u64>, more: BTreeMap<K, u64>) {
    for (key, count) in more {
        let total = counts.entry(key).or_default();
        *total = total.saturating_add(count);
    }
}

impl Reported {
    pub fn new(verdict: Verdict, summary: String, detail: String) -> Self {
        Self { verdict, summary, detail, count: 1, ..Self::default() }
    }

    /// Names the finding's file and the judge files beside it, as far as they exist.
    pub fn point_at(&mut self, file: &Path) {
        [self.file, self.input, self.answer] =
            [file.to_owned(), file.with_extension("in"), file.with_extension("ans")]
                .map(|path| path.is_file().then(|| path.to_string_lossy().into_owned()));
    }
}
