//! The faults that a campaign has met. Each is saved at once, and then again when it is shrunk.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use super::{Campaign, Statistics};
use crate::diff::isolate::{Role, lock, play_out};
use crate::diff::{Detail, Failure, Stepper, Symptom, shrink};
use crate::judge::TestFiles;
use crate::model::{Case, Finding, Game, Measures, Rules, take_measures};
use crate::report::{FindingReport, Shuffles, trace_of_failure};
use crate::store::{FindingFiles, FindingStore};

pub(super) struct FindingLog<G> {
    entries: Mutex<Vec<Entry<G>>>,
    /// Made when the first finding needs them.
    shuffles: OnceLock<Shuffles<G>>,
}

#[derive(Clone)]
struct Entry<G> {
    failure: Failure,
    finding: Finding<G>,
    /// The file that was being replayed.
    file: Option<PathBuf>,
    count: u64,
    /// `None` until it is saved, which shrinking may prevent by meeting a hang or a crash.
    report: Option<FindingReport>,
}

impl<G: Game> FindingLog<G> {
    pub fn new() -> Self {
        Self { entries: Mutex::default(), shuffles: OnceLock::new() }
    }

    /// Counts a failure; if it is the first of its kind, shrinks and saves it. `file` is the one
    /// that the cases were replayed from, and each file is a fault of its own.
    pub fn record(
        &self,
        campaign: &Campaign<G>,
        failure: Failure,
        cases: &[Case<G>],
        file: Option<&Path>,
    ) {
        // Playing the case again would lose this thread too.
        let is_fatal = matches!(failure.symptom, Symptom::Hang | Symptom::Crash);
        let mut entries = lock(&self.entries);
        let is_same = |entry: &&mut Entry<G>| match file {
            Some(file) if !is_fatal => entry.file.as_deref() == Some(file),
            _ => entry.failure.is_like(&failure),
        };
        if let Some(entry) = entries.iter_mut().find(is_same) {
            entry.count += 1;
            return;
        }
        let finding = Finding::of(cases);
        let mut entry =
            Entry { failure, finding, file: file.map(Path::to_owned), count: 1, report: None };
        let index = entries.len();
        entries.push(entry.clone());
        drop(entries);
        if is_fatal {
            return;
        }

        let mut is_flaky = false;
        let mut before = FindingFiles::default();
        if file.is_none() || campaign.shrinks_replays {
            entry.file = None;
            // With no judge's test, since the oracle would have to play every game of a batch.
            let save =
                |store: &FindingStore| store.save(&entry.finding, &entry.failure.summary, || None);
            before = campaign.store.as_ref().map(save).unwrap_or_default();
            match shrink(&campaign.engines, &entry.failure, cases) {
                Some(shrunk) => (entry.failure, entry.finding) = shrunk,
                None => is_flaky = true,
            }
        }
        let mut report = FindingReport { flaky: is_flaky, ..entry.save(campaign, before) };
        lock(&self.entries)[index].report = Some(report.clone());
        // These play the engines again, so they come after the finding is safe.
        report.stepper =
            Stepper::of_failure(&campaign.engines, &entry.failure, &entry.finding.cases);
        if matches!(campaign.statistics, Statistics::Measures) {
            report.detail.append(self.what_is_unusual(&entry).unwrap_or_default());
        }
        lock(&self.entries)[index].report = Some(report);
    }

    /// Lines on the game that was first seen to fail, if it is one that a shuffle could give.
    fn what_is_unusual(&self, Entry { failure, finding, .. }: &Entry<G>) -> Option<Detail> {
        let cases = if finding.original.is_empty() { &finding.cases } else { &finding.original };
        let case = cases.get(failure.place.lane().or((cases.len() == 1).then_some(0))?)?;
        if !case.is_standard() || failure.engine == Role::Baseline {
            return None;
        }
        let (outcome, states) = play_out(&G::oracle(), case).ok()?;
        let mut measures = Measures::default();
        take_measures(case, &outcome, &states, &mut measures);
        Some(self.shuffles.get_or_init(|| Shuffles::new(Rules::AsGiven)).describe(&measures))
    }

    /// Every finding so far. Those that are not yet saved are saved as they stand.
    pub fn reports(&self, campaign: &Campaign<G>) -> Vec<FindingReport> {
        let entries = lock(&self.entries).clone();
        let mut reports = Vec::new();
        for mut entry in entries {
            let report = entry
                .report
                .take()
                .unwrap_or_else(|| entry.save(campaign, FindingFiles::default()));
            reports.push(FindingReport { count: entry.count, ..report });
        }
        reports
    }
}

impl<G: Game> Entry<G> {
    /// `before` is where it was saved before it was shrunk.
    fn save(&self, campaign: &Campaign<G>, before: FindingFiles) -> FindingReport {
        let Self { failure, finding, .. } = self;
        let files = match (&self.file, &campaign.store) {
            (Some(file), _) => FindingFiles::at(file),
            (None, Some(store)) => {
                store.save(finding, &failure.summary, || self.test_files()).in_place_of(before)
            }
            (None, None) => FindingFiles::default(),
        };
        let mut report = FindingReport::of_failure(failure, finding);
        report.set_files(&files);
        // A file that was replayed may hold other cases too.
        let saved = files.finding.as_deref().filter(|_| self.file.is_none());
        report.trace = trace_of_failure(failure, &finding.cases, saved, campaign.owner);
        report.replay = files.finding.map(|path| (campaign.replay_command)(&path));
        report
    }

    fn test_files(&self) -> Option<TestFiles> {
        // The baseline is most often the oracle, and would fail again.
        if self.failure.engine == Role::Baseline {
            return None;
        }
        TestFiles::for_finding(&self.finding)
    }
}
