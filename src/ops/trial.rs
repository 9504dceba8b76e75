//! One run of the check on a pair: its saved findings, and then fresh runs on many threads.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use super::arguments::log_uniform;
use super::draw::{MAX_LENGTH, draw};
use super::finding_text::{self, Saved, SavedRuns};
use super::fuzz_input;
use super::kinds::Kinds;
use super::pair::KindId;
use super::play::{Comparing, Fault, play, play_until_it_fails};
use super::settle::Subject;
use crate::diff::isolate::{EngineThread, NoOutcome, is_dying, lock};
use crate::model::Operation;
use crate::model::random::rng_for;
use crate::report::{Command, FindingReport, Header, Report};
use crate::run::{Budget, Rerun};
use crate::store::{FileError, FindingFiles, files, is_finding, replay};

/// Each run may be this much longer than the one before. So the first finding tends to be short, and
/// a slow pair does not spend its whole time on one run.
const LENGTH_GAINED_A_RUN: usize = 8;

pub(super) struct Trial {
    subject: Subject,
    report: Report,
    counts: Arc<Mutex<Counts>>,
    started: Instant,
}

/// What has passed.
#[derive(Default)]
struct Counts {
    runs: u64,
    longest: u64,
    /// As [`count_kinds`] gives them.
    kinds: Vec<u64>,
}

impl Counts {
    fn add(&mut self, kinds: &[u64]) {
        let length = kinds.iter().sum();
        self.runs += u64::from(length > 0);
        self.longest = self.longest.max(length);
        self.kinds.resize(kinds.len(), 0);
        self.kinds.iter_mut().zip(kinds).for_each(|(total, count)| *total += count);
    }
}

/// How many of the operations were of each of the kinds, and last how many were of no known one.
pub(super) fn count_kinds(kinds: &Kinds, done: &[KindId]) -> Vec<u64> {
    let mut counts = vec![0; kinds.all.len() + 1];
    for &id in done {
        counts[kinds.all.iter().position(|kind| kind.id == id).unwrap_or(kinds.all.len())] += 1;
    }
    counts
}

impl Trial {
    pub fn new(subject: Subject, seed: Option<u64>) -> Self {
        let report =
            Report::titled(subject.kinds.pair.name, Header { seed, ..Header::new(Command::Ops) });
        Self { subject, report, counts: Arc::default(), started: Instant::now() }
    }

    /// Plays the findings and a fuzzer's files at or under `path`, up to the first that fails. Any
    /// pair plays a finding whose operations it has, so one outlives a change of the pair's name.
    pub fn replay(&mut self, path: &Path) -> Result<(), FileError> {
        for file in replay::list(path)? {
            let Some(runs) = self.load(&file)? else { continue };
            let settled = (!runs.original.is_empty()).then(|| runs.shrunk.clone());
            let (kinds, counts) = (self.subject.kinds.clone(), self.counts.clone());
            let played = EngineThread::new(self.subject.guards).run(move || {
                for run in [runs.shrunk, runs.original] {
                    let done = play_until_it_fails(&kinds.pair, &run)?;
                    lock(&counts).add(&count_kinds(&kinds, &done));
                }
                Ok::<(), Fault>(())
            });
            let played = played.unwrap_or_else(|loss| Err(loss.into()));
            let has_passed_a_run = std::mem::take(&mut lock(&self.counts).runs) > 0;
            self.report.counts.replayed += u64::from(has_passed_a_run || played.is_err());
            if let Err(fault) = played {
                Rerun::answer(fault.verdict());
                self.report.add_finding(self.explain_saved(fault, &file, settled));
                break;
            }
        }
        Ok(())
    }

    /// `None` for a file that is not for this pair.
    fn load(&mut self, file: &Path) -> Result<Option<SavedRuns>, FileError> {
        if !is_finding(file) {
            let is_a_fuzzers = file.extension().is_none();
            let bytes = is_a_fuzzers.then(|| files::read(file)).transpose()?;
            return Ok(bytes.map(|bytes| SavedRuns {
                shrunk: fuzz_input::decode(&bytes),
                ..SavedRuns::default()
            }));
        }
        let (kinds, name) = (&self.subject.kinds, file.display());
        let saved = finding_text::read(kinds, &files::read_text(file)?);
        match saved.map_err(|cause| FileError::about(file, cause))? {
            Saved::OfAGame => {}
            Saved::Runs(runs) => {
                let note =
                    |migration| format!("{name} was saved before the enum changed, so {migration}");
                self.report.notes.extend(runs.migration.map(note));
                return Ok(Some(runs));
            }
            Saved::Changed { pair, cause } if pair == kinds.pair.name => {
                let advice = "make a test of it by hand, or delete it";
                self.report.add_gap(format!("{name} is for an earlier enum: {cause}; {advice}"));
            }
            Saved::Changed { pair, .. } => {
                let note = format!("findings for {pair} were not replayed: it has another enum");
                if !self.report.notes.contains(&note) {
                    self.report.notes.push(note);
                }
            }
        }
        Ok(None)
    }

    /// Only the run that was `settled` before is known to end at its first wrong step.
    fn explain_saved(
        &self,
        fault: Fault,
        file: &Path,
        settled: Option<Vec<Operation>>,
    ) -> FindingReport {
        let files = FindingFiles::at(file);
        if settled.as_ref() == Some(&fault.operations) {
            return self.subject.explain(&fault, &files);
        }
        let mut report = self.subject.settle(fault);
        if report.file.is_none() {
            report.set_files(&files);
            report.replay = Some(self.subject.rerun.command(file));
        }
        report
    }

    /// Plays fresh runs until the budget is spent or one fails. The seed and its number decide a run.
    pub fn search(&mut self, budget: Budget, jobs: usize) {
        if !self.report.findings().is_empty() {
            return;
        }
        let (seed, clock) = (self.report.header.seed.unwrap_or(0), budget.start());
        let (next, has_stopped) = (Arc::new(AtomicU64::new(0)), Arc::new(AtomicBool::new(false)));
        let (kinds, counts, stop) =
            (self.subject.kinds.clone(), self.counts.clone(), has_stopped.clone());
        let work = move || {
            while !stop.load(SeqCst) && !clock.is_spent() && !is_dying() {
                let number = next.fetch_add(1, SeqCst);
                if budget.cases.is_some_and(|runs| number >= runs) {
                    break;
                }
                let rng = &mut rng_for(seed, number);
                let longest =
                    MAX_LENGTH.min((number as usize + 1).saturating_mul(LENGTH_GAINED_A_RUN));
                let length = log_uniform(rng, longest);
                let done = play(&kinds.pair, &draw(&kinds, rng, length), Comparing::AtDoublings)?;
                let done = count_kinds(&kinds, &done);
                lock(&counts).add(&done);
            }
            Ok(())
        };
        let (subject, report) = (&self.subject, &Mutex::new(&mut self.report));
        let watch_a_worker = || {
            let played = EngineThread::new(subject.guards).run(work.clone());
            let Err(fault) = played.unwrap_or_else(|loss| Err(Fault::from(loss))) else { return };
            // Other threads may meet the same fault before they stop. A crash ends the process, so it
            // has to be told of in any case.
            let is_first =
                !matches!(fault.cause, NoOutcome::Blocked) && !has_stopped.swap(true, SeqCst);
            if is_first || matches!(fault.cause, NoOutcome::Crash(..)) {
                let finding = subject.settle(fault);
                let report = &mut *lock(report);
                report.add_finding(finding);
                report.counts.cases += 1;
            }
        };
        thread::scope(|scope| (0..jobs).for_each(|_| _ = scope.spawn(watch_a_worker)));
    }

    /// `may_be_idle` is as for a [`Replay`](crate::run::Replay).
    pub fn finish(self, may_be_idle: bool) -> Report {
        let (mut report, counts) = (self.report, lock(&self.counts));
        let is_found = !report.findings().is_empty();
        report.counts.cases += counts.runs;
        report.counts.longest =
            (counts.longest > 0).then(|| (counts.longest, "operations".to_owned()));
        let (kinds, drawn) = (&self.subject.kinds.all, &mut report.counts.operations);
        for (kind, count) in kinds.iter().zip(&counts.kinds) {
            *drawn.entry(kind.name.clone()).or_default() += count;
        }
        if let Some(&others @ 1..) = counts.kinds.last() {
            drawn.insert("others".to_owned(), others);
        }
        if self.subject.kinds.has_refusals {
            let note = "some bytes give no operation, so a kind that is not listed was never drawn";
            report.notes.push(note.to_owned());
        }
        report.complete = !is_found && !is_dying();
        report.seconds = self.started.elapsed().as_secs_f64();
        if !report.has_checked() && !is_found && report.gaps().is_empty() {
            report.idle = may_be_idle;
            if !may_be_idle {
                report.add_gap("no operation was done, so nothing was compared");
            }
        }
        report
    }
}
