//! What every check shares that a test or a program calls, be it of an engine or of a data structure.

use std::cell::Cell;
use std::path::PathBuf;

use super::{OpenCheck, Rerun};
use crate::model::Verdict;
use crate::report::Report;
use crate::store::{FileError, replay};

thread_local! {
    /// How many checks this thread has run, for as long as all have passed. A new process can pass
    /// over such checks, and so come to the next one as this process did.
    static CHECKS_PASSED: Cell<Option<u32>> = const { Cell::new(Some(0)) };
}

/// Why a check could not run: a saved finding cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct CheckError(String);

/// Runs `check`, which is told how to come to itself again. It does not return in a process that was
/// started to try a finding, or that an engine has tried to end.
pub(crate) fn run_in_turn(
    check: &mut dyn FnMut(Rerun) -> Result<Report, FileError>,
) -> Result<Report, CheckError> {
    let checks_before = CHECKS_PASSED.get();
    let report = if checks_before < Rerun::checks_to_pass_over() {
        Report::passed_over()
    } else {
        let open = OpenCheck::start();
        let report = check(Rerun::of_this_thread(checks_before))
            .map_err(|cause| CheckError(cause.to_string()))?;
        Rerun::answer(Verdict::AC);
        open.finish(&report);
        report
    };
    CHECKS_PASSED.set(checks_before.filter(|_| report.passed()).map(|count| count + 1));
    Ok(report)
}

/// A pass says what it checked, which a test shows under `--nocapture`.
#[track_caller]
pub(crate) fn assert_passed(run: Result<Report, CheckError>) {
    match run {
        Ok(report) if report.passed() => eprint!("{report}"),
        Ok(report) => panic!("{report}"),
        Err(error) => panic!("{error}"),
    }
}

/// What a check is to play in place of fresh cases.
pub(crate) struct Replay {
    pub path: PathBuf,
    /// `TWINDECK_REPLAY` reaches every check in the test binary, so its findings may be another's.
    pub may_be_idle: bool,
}

impl Replay {
    /// `own_path` is the one that the caller has given to this check.
    pub fn asked_for(own_path: Option<PathBuf>) -> Result<Option<Self>, FileError> {
        if let Some(path) = own_path
            && Rerun::checks_to_pass_over().is_none()
        {
            return Ok(Some(Self { path, may_be_idle: false }));
        }
        let Some(path) = Rerun::asked_path() else { return Ok(None) };
        Ok(Some(Self { may_be_idle: replay::has_findings(&path)?, path }))
    }
}
