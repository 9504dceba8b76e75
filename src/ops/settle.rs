//! What becomes of a fault: it is saved, shrunk, played again in a new process, and explained.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::finding_text::to_text;
use super::kinds::Kinds;
use super::listing::{folded, texts};
use super::play::{Comparing, Fault, play, play_until_it_fails};
use super::shrink::Shrinker;
use crate::diff::isolate::{EngineThread, Guards, NoOutcome, lock};
use crate::diff::{Detail, Label, Tries};
use crate::model::{Call, Operation, Verdict};
use crate::report::FindingReport;
use crate::run::Rerun;
use crate::store::FindingFiles;
use crate::text::{counted, grouped};

/// The shrinker plays at most this many operations, which take a few seconds.
const OPERATIONS_TO_SHRINK: u64 = 10_000_000;
/// What a play costs besides its operations. The few that a short run has left are often heavy.
const COST_OF_A_PLAY: u64 = 200;
/// Each try of a crash takes a process.
const TRIES_OF_A_CRASH: u64 = 100;
/// A smaller run must fail this many times in a row. Else the shrinker would drift to runs that
/// hardly ever do, for a structure that draws random numbers of its own.
const FAILURES_IN_A_ROW: usize = 3;
/// A longer listing shows only its end, if the finding has a file.
const MAX_LINES: usize = 100;

/// A pair, and what is done about its faults.
#[derive(Clone)]
pub(super) struct Subject {
    pub kinds: Arc<Kinds>,
    pub guards: Guards,
    /// Where new findings are saved.
    pub folder: Option<PathBuf>,
    pub rerun: Rerun,
}

impl Subject {
    pub fn settle(&self, first: Fault) -> FindingReport {
        let before = self.save(&first, &[]);
        let mut notes = Vec::new();
        let smallest = match first.cause {
            NoOutcome::Panic(_) => self.shrink_and_confirm(&first, &mut notes),
            _ => Some(self.shrink_a_loss(&first, &mut notes)),
        };
        let fault = smallest.as_ref().unwrap_or(&first);
        let mut report =
            self.explain(fault, &self.save(fault, &first.operations).in_place_of(before));
        if fault.operations != first.operations {
            let original = counted(first.operations.len() as u64, "operation");
            report.detail.field(Label::Shrunk, format!("from {original}"));
        }
        notes.into_iter().for_each(|note| report.detail.field(Label::Note, note));
        FindingReport { flaky: smallest.is_none(), ..report }
    }

    /// The smallest form that fails from a clean start, if any does. What a pair keeps from run to run
    /// may mislead the shrinker.
    fn shrink_and_confirm(&self, first: &Fault, notes: &mut Vec<String>) -> Option<Fault> {
        let shrunk = self.shrink_a_panic(&first.operations, Comparing::AtDoublings, notes);
        let fails =
            |fault: &Fault| Some(self.verdict_in_a_new_process(&fault.operations)? != Verdict::AC);
        if shrunk.as_ref().and_then(fails) == Some(true) {
            return shrunk;
        }
        let Some(fails_unshrunk) = fails(first) else { return shrunk };
        if fails_unshrunk {
            notes.push(
                "it is not shrunk, since the pair keeps something from run to run".to_owned(),
            );
        }
        fails_unshrunk.then(|| first.clone())
    }

    /// A step often hangs or crashes on contents that an earlier one has left wrong. Comparing at
    /// every step keeps the shrinker from meeting that again.
    fn shrink_a_loss(&self, first: &Fault, notes: &mut Vec<String>) -> Fault {
        if let Call::Step(count) = first.call
            && let Some(earlier) =
                self.shrink_a_panic(&first.operations[..count - 1], Comparing::AtEveryStep, notes)
        {
            notes.push(format!("the original run goes on, and {}", summary(first)));
            return earlier;
        }
        match first.cause {
            NoOutcome::Crash(..) => self.shrink_a_crash(first),
            // Each try would wait for the limit.
            _ => first.clone(),
        }
    }

    /// `None` if the run does not fail on a fresh thread.
    fn shrink_a_panic(
        &self,
        run: &[Operation],
        comparing: Comparing,
        notes: &mut Vec<String>,
    ) -> Option<Fault> {
        let best = Arc::new(Mutex::new(None));
        let (kinds, run, shared) = (self.kinds.clone(), run.to_vec(), best.clone());
        let shrunk = EngineThread::new(self.guards).run(move || {
            let Err(again) = play_until_it_fails(&kinds.pair, &run) else { return };
            let (tries, found) = (&Tries::new(OPERATIONS_TO_SHRINK), &|fault: &Fault| {
                *lock(&shared) = Some(fault.clone())
            });
            let fails = &|run: &[Operation]| {
                let mut fault = None;
                for _ in 0..FAILURES_IN_A_ROW {
                    tries.spend(COST_OF_A_PLAY + run.len() as u64);
                    fault = Some(play(&kinds.pair, run, comparing).err()?);
                }
                fault
            };
            found(&again);
            Shrinker { kinds: &kinds, tries, fails, found, best: again }.run();
        });
        if let Err(loss) = shrunk {
            let lost = Fault::from(loss);
            let file =
                self.save(&lost, &[]).finding.map(|file| format!(", as {} shows", file.display()));
            notes.push(format!(
                "shrinking was cut short, since {}{}",
                summary(&lost),
                file.unwrap_or_default()
            ));
        }
        lock(&best).take()
    }

    /// A new process tells only that a run crashes, so the crash is put down to its last operation.
    fn shrink_a_crash(&self, first: &Fault) -> Fault {
        let tries = &Tries::new(TRIES_OF_A_CRASH);
        let fails = &|run: &[Operation]| {
            tries.spend(1);
            let call = match first.call {
                Call::Step(_) => Call::Step(run.len()),
                Call::Compare(_) => Call::Compare(run.len()),
                other => other,
            };
            let fault = || Fault { operations: run.to_vec(), call, cause: first.cause.clone() };
            (self.verdict_in_a_new_process(run)? == Verdict::RE).then(fault)
        };
        Shrinker { kinds: &self.kinds, tries, fails, found: &|_| {}, best: first.clone() }.run()
    }

    fn verdict_in_a_new_process(&self, run: &[Operation]) -> Option<Verdict> {
        self.rerun.verdict_in_a_new_process(&to_text(&self.kinds.pair, run, &[]))
    }

    fn save(&self, fault: &Fault, original: &[Operation]) -> FindingFiles {
        let Some(folder) = &self.folder else { return FindingFiles::default() };
        let text = to_text(&self.kinds.pair, &fault.operations, original);
        FindingFiles::save_text(folder, &text, &summary(fault))
    }

    pub fn explain(&self, fault: &Fault, files: &FindingFiles) -> FindingReport {
        let mut report = FindingReport::new(fault.verdict(), summary(fault), Detail::default());
        report.operations = texts(&self.kinds.pair, &fault.operations);
        if let Some((last, earlier)) = report.operations.split_last() {
            let mut lines = folded(earlier);
            if lines.len() > MAX_LINES && files.finding.is_some() {
                lines.splice(..lines.len() - MAX_LINES, ["...".to_owned()]);
            }
            if !lines.is_empty() {
                report.detail.field(Label::Case, lines.join("\n"));
            }
            report.detail.text(format!("WRONG:    {}  {last}", earlier.len() + 1));
        }
        if let NoOutcome::Panic(panic) | NoOutcome::Crash(_, Some(panic)) = &fault.cause {
            report.detail.field(Label::Message, &panic.message);
            report.add_backtrace(&panic.backtrace);
        }
        report.set_files(files);
        report.replay = files.finding.as_ref().map(|path| self.rerun.command(path));
        report
    }
}

fn summary(Fault { operations, call, cause }: &Fault) -> String {
    let count = grouped(operations.len() as u64);
    let call = match call {
        Call::Default => "`default`".to_owned(),
        Call::Step(_) => format!("at operation {count}, `step`"),
        Call::Compare(0) => "before any operation, `compare`".to_owned(),
        Call::Compare(_) => format!("after operation {count}, `compare`"),
        Call::Drop => format!("after operation {count}, `drop`"),
    };
    match cause {
        // The message has a field of its own.
        NoOutcome::Panic(panic) => format!("{call} panics at {}", panic.location),
        _ => format!("{call} {cause}"),
    }
}
