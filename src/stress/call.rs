//! One use of `stress` or `compare`: build the program, test its plain and sanitized builds, and
//! time it against the old version.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::exec::{BuildError, Built, Executor, Program, Subject, Unsanitized};
use super::finding::add_error;
use super::problem::{Context, Problem};
use super::runner::{Judge, Purpose, Runner};
use super::search::Search;
use super::timed::TimedPrograms;
use crate::diff::isolate::interrupted;
use crate::model::Verdict;
use crate::report::{FindingReport, Report};
use crate::timing::Benchmark;

/// The sanitized build's part of a budget in time. Under a count of cases it runs them all.
const SANITIZED_SHARE: f64 = 0.25;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Sanitize {
    /// Where the compiler can
    Auto,
    /// Or else stop with an error
    On,
    Off,
}

/// The version to time the program against.
pub(crate) struct OldVersion<'a> {
    pub subject: &'a Subject,
    pub program: Arc<Program>,
    pub benchmark: Benchmark,
}

pub(crate) struct Call<'a> {
    pub judge: Judge,
    pub sanitize: Sanitize,
    pub context: Context<'a>,
}

/// Gives the sanitized build or why there is none, and gives up once its argument is set.
pub(super) type Sanitizing<'a> =
    &'a (dyn Fn(&AtomicBool) -> Result<Arc<dyn Executor>, Unsanitized> + Sync);

impl Call<'_> {
    pub fn run(
        &self,
        problem: &impl Problem,
        subject: &Subject,
        old: Option<&OldVersion>,
    ) -> Result<Report> {
        let mut report = problem.open_report();
        match subject.build() {
            Ok(built) => report = self.test_and_time(problem, built, old)?,
            Err(_) if interrupted() => {
                report.complete = false;
                report
                    .add_gap("no case was compared: the run was interrupted before its first case");
            }
            Err(BuildError::SetUp(error)) => return Err(error),
            Err(BuildError::Compile(words) | BuildError::Endless(words)) => {
                let summary = format!("{} does not compile", subject.words());
                report.add_finding(FindingReport::new(Verdict::CE, summary, words.into()));
            }
        }
        if let Some(OldVersion { subject, benchmark, .. }) = old {
            let Subject { compiler, flags, .. } = subject;
            report.header.plan += &format!(" {compiler:?} {flags:?}, gate {:?}", benchmark.gate);
            report.timed.old = Some(subject.words());
            report.timed.timing.get_or_insert_default();
        }
        Ok(report)
    }

    fn test_and_time(
        &self,
        problem: &impl Problem,
        Built { program, recipe }: Built,
        old: Option<&OldVersion>,
    ) -> Result<Report> {
        let started = Instant::now();
        ensure!(
            recipe.is_some() || self.sanitize != Sanitize::On,
            "--sanitize on needs a C or C++ source"
        );
        // A program may change its own files as it runs.
        let mut programs = format!(", program {}", program.fingerprint());
        programs.extend(old.map(|old| format!(", old {}", old.program.fingerprint())));
        let program = Arc::new(program);
        let sanitizing = recipe.filter(|_| self.sanitize != Sanitize::Off).map(|recipe| {
            move |cancelled: &AtomicBool| -> Result<Arc<dyn Executor>, Unsanitized> {
                Ok(Arc::new(recipe.sanitized(cancelled)?))
            }
        });

        let mut report = problem.open_report();
        match problem.given_tests() {
            Ok(given) => {
                let sanitizing = sanitizing.as_ref().map(|build| build as Sanitizing);
                report = self.test(problem, &given, program.clone(), sanitizing);
                if let Some(old) = old.filter(|_| report.passed() && !report.idle) {
                    let notes = old.program.notes.iter();
                    report.notes.extend(notes.map(|note| format!("old version: {note}")));
                    let timed = |program| Runner::new(program, self.judge, Purpose::Timed);
                    TimedPrograms::new(problem, timed(old.program.clone()), timed(program.clone()))
                        .time(old.benchmark, given, &self.context, &mut report);
                }
            }
            Err(error) => add_error(error, &self.context.store, &mut report),
        }
        report.notes.extend(program.notes.iter().cloned());
        report.header.plan += &programs;
        report.seconds = started.elapsed().as_secs_f64();
        Ok(report)
    }

    /// The plain build goes first, while the other is compiled, so undefined behaviour hides no WA.
    pub(super) fn test<P: Problem>(
        &self,
        problem: &P,
        given: &[P::Test],
        program: Arc<dyn Executor>,
        sanitizing: Option<Sanitizing>,
    ) -> Report {
        let plain = &Runner::new(program, self.judge, Purpose::Plain);
        let search = |runner| Search::new(problem, &self.context, runner);
        let Some(sanitizing) = sanitizing else { return search(plain).run(given, 1.0, None) };
        let is_needless = AtomicBool::new(false);
        let (mut report, built) = thread::scope(|scope| {
            let building = scope.spawn(|| sanitizing(&is_needless));
            let report = search(plain).run(given, 1.0 - SANITIZED_SHARE, None);
            let has_failed = report.findings().iter().any(|finding| finding.verdict > Verdict::PE);
            is_needless.store(has_failed || report.idle || !report.gaps().is_empty(), SeqCst);
            (
                report,
                building
                    .join()
                    .unwrap_or_else(|_| Err(Unsanitized::Failed("the build panicked".to_owned()))),
            )
        });
        if is_needless.load(SeqCst) {
            return report;
        }
        match built {
            _ if interrupted() => {}
            Ok(program) => {
                let runner = Runner::new(program, self.judge, Purpose::Sanitized);
                let sanitized = Search::new(problem, &self.context, &runner);
                let sanitized = sanitized.run(given, SANITIZED_SHARE, Some(plain));
                report.program.sanitized = sanitized.cases();
                sanitized.findings().iter().for_each(|found| report.add_finding(found.clone()));
                sanitized.gaps().iter().for_each(|gap| report.add_gap(gap));
            }
            Err(Unsanitized::Unsupported(cause)) if self.sanitize != Sanitize::On => {
                report.notes.push(format!(
                    "undefined behaviour was not looked for, with no sanitized build: {cause}"
                ))
            }
            Err(Unsanitized::Unsupported(cause) | Unsanitized::Failed(cause)) => {
                report.add_gap(format!(
                    "no sanitized build, which only --sanitize off does without: {cause}"
                ));
            }
        }
        report.complete &= !interrupted();
        report
    }
}
