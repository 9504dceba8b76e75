//! Ends the process after an engine has tried to, once every check in it has had its say.
//!
//! A test binary runs checks side by side, and holds back what a failed test printed until all are
//! over. So the reports of other checks, running or finished, would be lost with the process.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::diff::isolate::{doom, exit_now, is_dying, lock};
use crate::report::Report;

/// More than a test binary's failures, and a bound for a program that runs checks without end.
const MAX_REPORTS_KEPT: usize = 100;
/// The other checks stop by themselves within seconds, unless the dead engine blocks them.
const MAX_WAIT: Duration = Duration::from_secs(15);

struct Checks {
    running: usize,
    failed_reports: VecDeque<String>,
}

static CHECKS: Mutex<Checks> = Mutex::new(Checks { running: 0, failed_reports: VecDeque::new() });
static ONE_ENDED: Condvar = Condvar::new();

/// Counts a check as running for as long as it lives.
pub(crate) struct OpenCheck(());

impl OpenCheck {
    pub fn start() -> Self {
        lock(&CHECKS).running += 1;
        Self(())
    }

    /// Does not return if an engine has made it impossible to go on.
    pub fn finish(self, report: &Report) {
        if !report.passed() {
            let reports = &mut lock(&CHECKS).failed_reports;
            if reports.len() == MAX_REPORTS_KEPT {
                reports.pop_front();
            }
            reports.push_back(report.to_string());
        }
        drop(self);
        if is_dying() {
            let waited =
                ONE_ENDED.wait_timeout_while(lock(&CHECKS), MAX_WAIT, |all| all.running > 0);
            let (checks, _) = waited.unwrap_or_else(PoisonError::into_inner);
            for report in &checks.failed_reports {
                // Not `eprintln!`, whose text a test harness would hold back too.
                let _ = writeln!(io::stderr(), "{report}");
            }
            exit_now(1);
        }
    }
}

/// For a way in that cannot leave a lost engine's thread behind.
pub(crate) fn end_the_process(report: &Report) -> ! {
    let check = OpenCheck::start();
    doom();
    check.finish(report);
    unreachable!("a doomed process ends when its checks do")
}

impl Drop for OpenCheck {
    fn drop(&mut self) {
        lock(&CHECKS).running -= 1;
        ONE_ENDED.notify_all();
    }
}
