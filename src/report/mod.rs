//! The result of a run on one game. Text, JSON, JUnit and HTML are views of it.

mod counts;
mod coverage;
mod finding;
mod header;
#[cfg(feature = "cli")]
pub(crate) mod html;
#[cfg(feature = "cli")]
pub(crate) mod junit;
#[cfg(feature = "cli")]
pub(crate) mod merge;
mod program;
#[cfg(feature = "cli")]
pub(crate) mod records;
mod text;
mod timing;
mod unusual;

use std::collections::BTreeMap;

pub(crate) use counts::SuiteCount;
use counts::{Counts, add};
pub(crate) use coverage::Coverage;
pub(crate) use finding::{FindingReport, trace_of_deck};
pub(crate) use header::{Command, Header};
pub(crate) use program::ProgramRuns;
use serde::{Deserialize, Serialize};
use timing::Timed;
pub use timing::{Change, Timing};
pub(crate) use timing::{VersionCost, WorstCase};
pub(crate) use unusual::Shuffles;

use crate::model::{Case, Game, PlainGame, Verdict};

const FORMAT: u32 = 1;
/// What stands for the game in a report on some other problem.
pub(crate) const ANY: &str = "any";

/// What a run covered and found. It prints as the text that `twindeck verify` shows, and
/// serializes as its JSON.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    format: u32,
    pub(crate) game: String,
    #[serde(flatten)]
    pub(crate) header: Header,
    verdict: Verdict,
    findings: Vec<FindingReport>,
    /// Why the run did not check what it was meant to.
    gaps: Vec<String>,
    /// Whether the run was rightly given no case, as a spare shard is.
    pub(crate) idle: bool,
    /// False if the run was cut short.
    pub(crate) complete: bool,
    pub(crate) seconds: f64,
    #[serde(flatten)]
    pub(crate) counts: Counts,
    #[serde(flatten)]
    pub(crate) program: ProgramRuns,
    #[serde(flatten)]
    pub(crate) timed: Timed,
    /// Things that the user should know of, and that change no verdict.
    pub(crate) notes: Vec<String>,
    measures: Vec<Histogram>,
    /// A hunt's labelled decks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    archive: Vec<String>,
}

/// The values that one measure took under one outcome.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Histogram {
    name: String,
    outcome: String,
    headline: bool,
    lowest: u64,
    highest: u64,
    /// How many values fell in each bar, by the bar's lowest value.
    bars: BTreeMap<u64, u64>,
}

impl Report {
    /// Whether cases were checked and nothing was found. A run that checked nothing has not passed,
    /// unless `TWINDECK_REPLAY` gave it only another game's findings.
    pub fn passed(&self) -> bool {
        self.verdict == Verdict::AC && (self.has_checked() || self.idle)
    }

    /// The number of cases compared with the baseline, or of runs of operations. It leaves out
    /// replayed findings.
    pub fn cases(&self) -> u64 {
        self.counts.cases
    }

    /// The smallest failing cases of each finding. `G` must be the game that was checked.
    pub fn failing_cases<G: Game>(&self) -> Vec<Case<G>> {
        let cases = self.findings.iter().flat_map(|finding| &finding.cases);
        cases.filter_map(|case| case.parse().ok()).collect()
    }

    /// The text of each operation in the first finding of an [`ops::Search`](crate::ops::Search), up
    /// to the first wrong one.
    pub fn failing_operations(&self) -> &[String] {
        self.findings.first().map_or(&[], |finding| &finding.operations)
    }

    /// What a [`Comparison`](crate::Comparison) measured, for each kind of case. It is empty if the
    /// new engine is wrong.
    pub fn timing(&self) -> &[Timing] {
        self.timed.timing.as_deref().unwrap_or_default()
    }

    pub(crate) fn new(game: &PlainGame, header: Header) -> Self {
        let outcomes = game.outcome_kinds.iter().map(|&kind| (kind.to_owned(), 0)).collect();
        let counts = Counts { outcomes, ..Counts::default() };
        Self { counts, ..Self::titled(game.name, header) }
    }

    /// A report on something that is no card game.
    pub(crate) fn titled(title: &str, header: Header) -> Self {
        Self { format: FORMAT, game: title.to_owned(), header, complete: true, ..Self::default() }
    }

    /// What a check gives in a process that was started for a later one.
    pub(crate) fn passed_over() -> Self {
        Self { idle: true, ..Self::default() }
    }

    /// Counts one input of some other problem.
    #[cfg(all(feature = "cli", unix))]
    pub(crate) fn count_input(&mut self, source: crate::model::Source) {
        if source == crate::model::Source::Saved {
            self.counts.replayed += 1;
        } else {
            self.counts.cases += 1;
            *self.counts.sources.entry(source.name().to_owned()).or_default() += 1;
        }
    }

    pub(crate) fn has_checked(&self) -> bool {
        // Screening alone is no pass, since the oracle may have had no part in it.
        self.counts.cases > 0 || self.counts.replayed > 0
    }

    pub(crate) fn findings(&self) -> &[FindingReport] {
        &self.findings
    }

    pub(crate) fn gaps(&self) -> &[String] {
        &self.gaps
    }

    pub(crate) fn add_gap(&mut self, cause: impl ToString) {
        self.verdict = self.verdict.max(Verdict::NONE);
        self.gaps.push(cause.to_string());
    }

    pub(crate) fn add_finding(&mut self, finding: FindingReport) {
        self.verdict = self.verdict.max(finding.verdict);
        for known in &mut self.findings {
            if known.cases == finding.cases
                && known.summary == finding.summary
                && (!known.cases.is_empty() || known.detail == finding.detail)
            {
                known.count = known.count.saturating_add(finding.count);
                return;
            }
        }
        self.findings.push(finding);
    }

    /// Adds what another thread or shard of the same run covered and found.
    pub(crate) fn absorb(&mut self, other: Self) {
        self.counts.absorb(other.counts);
        self.program.absorb(other.program);
        self.timed.absorb(other.timed);
        for note in other.notes {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
        self.seconds = self.seconds.max(other.seconds);
        self.complete &= other.complete;
        self.verdict = self.verdict.max(other.verdict);
        self.gaps.extend(other.gaps);
        self.archive.extend(other.archive);
        for finding in other.findings {
            self.add_finding(finding);
        }
        self.add_measures(other.measures);
    }

    fn add_measures(&mut self, measures: Vec<Histogram>) {
        for more in measures {
            let is_same =
                |known: &&mut Histogram| known.name == more.name && known.outcome == more.outcome;
            if let Some(known) = self.measures.iter_mut().find(is_same) {
                known.lowest = known.lowest.min(more.lowest);
                known.highest = known.highest.max(more.highest);
                add(&mut known.bars, more.bars);
            } else {
                self.measures.push(more);
            }
        }
        self.measures.sort_by_cached_key(|measure| {
            (!measure.headline, measure.name.clone(), measure.outcome.clone())
        });
    }
}
