//! Tests a program on a problem: its plain build, and then a sanitized one.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;
use std::time::Instant;

use anyhow::{Result, bail};

use super::build::Recipe;
use super::problem::{Problem, Turn};
use super::runner::Runner;
use super::sanitizer;
use crate::isolate::interrupted;
use crate::model::Verdict;
use crate::report::Report;

const SANITIZED_SHARE: f64 = 0.25;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Sanitize {
    /// Where the compiler can
    Auto,
    /// Or else stop with an error
    On,
    Off,
}

pub(crate) fn test(
    problem: &mut dyn Problem,
    runner: &Runner,
    sanitize: Sanitize,
) -> Result<Report> {
    let mut report = match &runner.program.recipe {
        Some(recipe) if sanitize != Sanitize::Off => both_builds(problem, runner, recipe, sanitize),
        None if sanitize == Sanitize::On => bail!("--sanitize on needs a C or C++ source"),
        _ => problem.search(Turn::whole(runner)),
    };
    report.notes.extend(runner.program.notes.iter().cloned());
    Ok(report)
}

/// The plain build goes first, while the other is compiled, so undefined behaviour hides no WA.
fn both_builds(
    problem: &mut dyn Problem,
    plain: &Runner,
    recipe: &Recipe,
    sanitize: Sanitize,
) -> Report {
    let started = Instant::now();
    let is_needless = AtomicBool::new(false);
    let (mut report, built) = thread::scope(|scope| {
        let building = scope.spawn(|| sanitizer::build(recipe, &is_needless));
        let report = problem.search(Turn { share: 1.0 - SANITIZED_SHARE, ..Turn::whole(plain) });
        let has_failed = report.findings().iter().any(|finding| finding.verdict > Verdict::PE);
        is_needless.store(has_failed || report.idle || !report.gaps().is_empty(), SeqCst);
        (report, building.join().unwrap_or_else(|_| Err("the build panicked".to_owned())))
    });
    if is_needless.load(SeqCst) || interrupted() {
        return report;
    }
    let sanitized = built.and_then(|program| {
        let runner = &plain.for_sanitized(&program).map_err(|error| error.to_string())?;
        Ok(problem.search(Turn { runner, plain: Some(plain), share: SANITIZED_SHARE }))
    });
    match sanitized {
        Ok(sanitized) => {
            report.sanitized = sanitized.cases;
            for finding in sanitized.findings() {
                report.add_finding(finding.clone());
            }
            for gap in sanitized.gaps() {
                let stop = format!("the search for undefined behaviour stopped: {gap}");
                if sanitize == Sanitize::On {
                    report.add_gap(stop);
                } else {
                    report.notes.push(stop);
                }
            }
        }
        Err(cause) if sanitize == Sanitize::On => {
            report.add_gap(format!("no sanitized build: {cause}"))
        }
        Err(cause) => report.notes.push(format!(
            "undefined behaviour was not looked for, with no sanitized build: {cause}"
        )),
    }
    report.complete &= !interrupted();
    report.seconds = started.elapsed().as_secs_f64();
    report
}
