//! Takes a failing run to its entry in the report: saved as it is, then shrunk, then explained.

use anyhow::Error;

use super::problem::{Context, Problem};
use super::runner::{Interrupted, Runner, Trial};
use super::shrinker::{Shrinker, TRIES};
use crate::diff::{Label, Tries};
use crate::model::Verdict;
use crate::report::Report;
use crate::store::{FindingFiles, FindingStore};

/// A failure that is on disk, so that even `SIGKILL` cannot lose it.
pub(super) struct Found<T> {
    trial: Trial<T>,
    files: FindingFiles,
}

impl<T: Clone> Found<T> {
    pub fn save(trial: Trial<T>, problem: &impl Problem<Test = T>, context: &Context) -> Self {
        let files = problem.save(&trial, &context.store);
        let next = match trial.attempt.verdict {
            Verdict::PE => "looking for worse until the budget ends, or Ctrl-C",
            _ => "shrinking the case",
        };
        (context.notify)(&format!("found {:?}; {next}", trial.attempt.verdict));
        Self { trial, files }
    }

    /// `plain` is the plain build, if the runner's is sanitized.
    pub fn report(
        self,
        problem: &impl Problem<Test = T>,
        context: &Context,
        (runner, plain): (&Runner, Option<&Runner>),
        report: &mut Report,
    ) {
        let tries = Tries::new(TRIES);
        let mut shrinker = Shrinker::new(runner, &tries, self.trial);
        if let Some(error) = problem.shrink(&mut shrinker).err().or(shrinker.error.take()) {
            add_error(error, &context.store, report);
        }
        let files = problem.save(&shrinker.best, &context.store).in_place_of(self.files);
        let mut entry = match problem.explain(&shrinker, &files) {
            Ok(entry) => entry,
            Err(error) => return add_error(error, &context.store, report),
        };
        if let Some(plain) = plain
            && let Ok(again) = problem.trial(plain, shrinker.best.test)
        {
            entry.detail.field(Label::Note, plain_build_note(again.attempt.verdict, entry.verdict));
        }
        entry.flaky = shrinker.is_flaky;
        entry.set_files(&files);
        entry.replay = files.input.or(files.finding).map(|path| (context.replay_command)(&path));
        report.add_finding(entry);
    }
}

/// What the plain build makes of an input on which the sanitized one fails.
fn plain_build_note(plain: Verdict, sanitized: Verdict) -> String {
    let cause = match (plain, sanitized) {
        (Verdict::AC | Verdict::PE, Verdict::WA) => {
            "the sanitized one fills uninitialized variables with a pattern"
        }
        (Verdict::AC | Verdict::PE, _) => "only by luck",
        _ => return "the plain build fails on this input too".to_owned(),
    };
    format!("the plain build answers this rightly, but {cause}; --sanitize off skips this check")
}

/// There can be no verdict on this input, and the user will want to see why.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub(super) struct Unjudged {
    /// A sentence, which a colon and a program's own lines may follow.
    pub cause: String,
    pub input: Vec<u8>,
}

/// An error during a run is a gap, so that it cannot lose a finding. Being interrupted is no error.
pub(super) fn add_error(error: Error, store: &FindingStore, report: &mut Report) {
    report.complete = false;
    if let Some(Unjudged { cause, input }) = error.downcast_ref() {
        let place = match store.save_unjudged(input) {
            Ok(path) => format!("the input is saved as {}", path.display()),
            Err(error) => format!("the input is not saved: {error}"),
        };
        report.add_gap(match cause.split_once(":\n") {
            Some((sentence, words)) => format!("{sentence} ({place}):\n{words}"),
            None => format!("{cause} ({place})"),
        });
    } else if !error.is::<Interrupted>() {
        report.add_gap(format!("{error:#}"));
    }
}
