//! The result of a run on one game. Text, JSON, JUnit and HTML are views of it.

mod coverage;
mod finding;
#[cfg(feature = "cli")]
pub(crate) mod html;
#[cfg(feature = "cli")]
pub(crate) mod junit;
#[cfg(feature = "cli")]
pub(crate) mod merge;
#[cfg(feature = "cli")]
pub(crate) mod records;
mod text;
mod timing;
mod unusual;

use std::collections::BTreeMap;

pub(crate) use coverage::Coverage;
pub(crate) use finding::FindingReport;
use serde::{Deserialize, Serialize};
pub use timing::{Change, Timing};
pub(crate) use timing::{VersionCost, WorstCase};
pub(crate) use unusual::Shuffles;

use crate::diff::StateCount;
use crate::model::{Case, Game, Shard, Verdict};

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
    pub(crate) cases: u64,
    outcomes: BTreeMap<String, u64>,
    sources: BTreeMap<String, u64>,
    events: BTreeMap<String, u64>,
    pub(crate) suite: Option<SuiteCount>,
    /// `None` where no lockstep is done.
    pub(crate) states: Option<StateCount>,
    pub(crate) replayed: u64,
    pub(crate) skipped: u64,
    /// Cases besides `cases`, compared by outcome alone with a fast engine.
    screened: u64,
    /// How many of the cases a sanitized build of the program ran too.
    pub(crate) sanitized: u64,
    /// What a program's runs took.
    pub(crate) cost: Option<Cost>,
    pub(crate) slowest: Option<TimedCase>,
    /// How many shuffles besides `cases` a program was given in its one long run.
    pub(crate) long_run: u64,
    /// What the subject was timed against.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) old: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) timing: Option<Vec<Timing>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) worst: Option<WorstCase>,
    /// Things that the user should know of, and that change no verdict.
    pub(crate) notes: Vec<String>,
    /// The longest game, and the unit of length.
    longest: Option<(u64, String)>,
    measures: Vec<Histogram>,
    /// A hunt's labelled decks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    archive: Vec<String>,
}

/// Which run a report is of.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Header {
    pub command: String,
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
    pub fn new(command: &str) -> Self {
        Self { command: command.to_owned(), ..Self::default() }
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

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cost {
    decks: u64,
    cpu_seconds: f64,
    /// 0 if it is no more than twindeck's own, which a new process starts from.
    peak_bytes: u64,
}

impl Cost {
    fn absorb(&mut self, other: Self) {
        self.decks = self.decks.saturating_add(other.decks);
        self.cpu_seconds += other.cpu_seconds;
        self.peak_bytes = self.peak_bytes.max(other.peak_bytes);
    }
}

/// A case, and the CPU time of a run on it alone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TimedCase {
    case: String,
    seconds: f64,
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

    /// The number of cases compared with the baseline, leaving out replayed findings.
    pub fn cases(&self) -> u64 {
        self.cases
    }

    /// The smallest failing cases of each finding. `G` must be the game that was checked.
    pub fn failing_cases<G: Game>(&self) -> Vec<Case<G>> {
        let cases = self.findings.iter().flat_map(|finding| &finding.cases);
        cases.filter_map(|case| case.parse().ok()).collect()
    }

    /// What a [`Comparison`](crate::Comparison) measured, for each kind of case. It is empty if the
    /// new engine is wrong.
    pub fn timing(&self) -> &[Timing] {
        self.timing.as_deref().unwrap_or_default()
    }

    pub(crate) fn new<G: Game>(header: Header) -> Self {
        let outcomes = G::OUTCOME_KINDS.iter().map(|&kind| (kind.to_owned(), 0)).collect();
        let game = G::NAME.to_owned();
        Self { format: FORMAT, game, header, outcomes, complete: true, ..Self::default() }
    }

    #[cfg(all(feature = "cli", unix))]
    pub(crate) fn of_any_problem(header: Header) -> Self {
        Self { format: FORMAT, game: ANY.to_owned(), header, complete: true, ..Self::default() }
    }

    /// Counts one input of some other problem.
    #[cfg(all(feature = "cli", unix))]
    pub(crate) fn count_input(&mut self, source: crate::model::Source) {
        if source == crate::model::Source::Saved {
            self.replayed += 1;
        } else {
            self.cases += 1;
            *self.sources.entry(source.name().to_owned()).or_default() += 1;
        }
    }

    /// Makes this the report of one run of a program. `alone` names its case, if it had only one.
    #[cfg(all(feature = "cli", unix))]
    pub(crate) fn count_run(
        &mut self,
        decks: usize,
        cpu: std::time::Duration,
        peak_bytes: u64,
        alone: Option<String>,
    ) {
        let seconds = cpu.as_secs_f64();
        self.cost = Some(Cost { decks: decks as u64, cpu_seconds: seconds, peak_bytes });
        self.slowest = alone.map(|case| TimedCase { case, seconds });
    }

    fn keep_slowest(&mut self, case: TimedCase) {
        if self.slowest.as_ref().is_none_or(|slowest| case.seconds > slowest.seconds) {
            self.slowest = Some(case);
        }
    }

    pub(crate) fn has_checked(&self) -> bool {
        self.cases > 0 || self.replayed > 0 || self.screened > 0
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
        // A report from a file may hold any numbers.
        self.cases = self.cases.saturating_add(other.cases);
        self.replayed = self.replayed.saturating_add(other.replayed);
        self.skipped = self.skipped.saturating_add(other.skipped);
        self.screened = self.screened.saturating_add(other.screened);
        if let Some(more) = other.suite {
            let suite = self.suite.get_or_insert(SuiteCount { played: 0, size: more.size });
            suite.played = suite.played.saturating_add(more.played);
        }
        if let Some(more) = other.states {
            *self.states.get_or_insert_default() += more;
        }
        self.sanitized = self.sanitized.saturating_add(other.sanitized);
        if let Some(more) = other.cost {
            self.cost.get_or_insert_default().absorb(more);
        }
        self.long_run = self.long_run.max(other.long_run);
        if let Some(case) = other.slowest {
            self.keep_slowest(case);
        }
        // Shards may run on different machines, so their timings stay apart.
        if let Some(more) = other.timing {
            self.timing.get_or_insert_default().extend(more);
        }
        self.old = self.old.take().or(other.old);
        self.worst = self.worst.take().or(other.worst);
        for note in other.notes {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
        self.seconds = self.seconds.max(other.seconds);
        self.complete &= other.complete;
        self.verdict = self.verdict.max(other.verdict);
        self.gaps.extend(other.gaps);
        self.longest = self.longest.take().max(other.longest);
        self.archive.extend(other.archive);
        add(&mut self.outcomes, other.outcomes);
        add(&mut self.sources, other.sources);
        add(&mut self.events, other.events);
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

fn add<K: Ord>(counts: &mut BTreeMap<K, u64>, more: BTreeMap<K, u64>) {
    for (key, count) in more {
        let total = counts.entry(key).or_default();
        *total = total.saturating_add(count);
    }
}
