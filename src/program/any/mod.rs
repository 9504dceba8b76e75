//! Any judge problem as a [`Problem`]: the user's own programs make its inputs and answers.

mod cuts;
mod helpers;
mod roles;
mod search;
mod shrink;
pub(crate) mod tests_folder;
mod tolerance;

use std::time::{Duration, Instant};

use anyhow::Result;

pub(crate) use self::helpers::{Helper, Helpers};
pub(crate) use self::roles::Roles;
use self::search::Search;
use super::output;
use super::problem::{Problem, Setting, Test, Turn, Versions, Workload};
use super::runner::{Attempt, Runner};
use crate::generate::decks::rng_for;
use crate::model::{Source, Verdict};
use crate::report::{Header, Report};
use crate::run::Budget;

/// Judges' largest tests are some tens of mebibytes.
const MOST_BYTES: usize = 256 << 20;
/// Seeds start below this, so that a run's last one still fits an `int`.
const FIRST_SEEDS: u64 = 1_000_000_000;
/// Two versions are timed on this many generated inputs, or on as many as are made in this time.
const TIMED_INPUTS: usize = 32;
const TIMED_INPUTS_TIME: Duration = Duration::from_secs(2);

pub(crate) struct AnyProblem<'a> {
    pub setting: Setting<'a>,
    pub header: Header,
    pub budget: Budget,
    pub helpers: Helpers<'a>,
    pub tolerance: Option<f64>,
    /// Names the problem's own folder of findings.
    pub key: String,
    /// These are run before any input is generated, and use up no budget.
    pub first: Vec<(Source, Test)>,
}

impl AnyProblem<'_> {
    /// For the generator, to make input number `number` of the whole run.
    fn seed(&self, number: u64) -> u64 {
        1 + rng_for(self.header.seed.unwrap_or(0), 0).u64(..FIRST_SEEDS) + number
    }

    /// `attempt`, and what the checker said of a wrong answer.
    fn judge(&self, runner: &Runner, test: &Test, time: Duration) -> Result<(Attempt, Vec<u8>)> {
        let mut checker_words = Vec::new();
        let attempt = runner.attempt_with(&test.input, test.answer.len(), time, |printed| {
            if let Some(checker) = &self.helpers.checker {
                let objection = checker.check(test, printed)?;
                let verdict = if objection.is_some() { Verdict::WA } else { Verdict::AC };
                checker_words = objection.unwrap_or_default();
                return Ok(verdict);
            }
            Ok(match self.tolerance {
                Some(tolerance) if tolerance::is_within(tolerance, &test.answer, printed) => {
                    Verdict::AC
                }
                Some(_) => Verdict::WA,
                None if runner.byte_for_byte => output::judge(&test.answer, printed, true),
                // Programs for one problem often differ in their last blank lines.
                None => {
                    output::judge(test.answer.trim_ascii_end(), printed.trim_ascii_end(), false)
                }
            })
        })?;
        Ok((attempt, checker_words))
    }
}

impl Problem for AnyProblem<'_> {
    fn open_report(&self) -> Report {
        Report::of_any_problem(self.header.clone())
    }

    fn search(&mut self, turn: Turn) -> Report {
        Search::new(self, turn).run(&self.first, self.helpers.generator.is_some())
    }

    fn workloads(&self, _: Versions) -> Result<Vec<Workload>> {
        let given = self.first.iter().filter(|(source, _)| *source != Source::Saved);
        let given = given.map(|(_, test)| test.clone()).collect();
        let mut generated = Vec::new();
        if self.helpers.generator.is_some() {
            let started = Instant::now();
            while generated.len() < TIMED_INPUTS && started.elapsed() < TIMED_INPUTS_TIME {
                generated.push(self.helpers.generated_test(self.seed(generated.len() as u64))?);
            }
        }
        let mut workloads = Vec::new();
        for (source, tests) in [(Source::Input, given), (Source::Generated, generated)] {
            let are_tests_alike = source == Source::Generated;
            workloads.push(Workload {
                name: source.name(),
                tests,
                are_tests_alike,
                start_up: None,
            });
        }
        workloads.retain(|workload| !workload.tests.is_empty());
        Ok(workloads)
    }

    fn attempt(&self, runner: &Runner, test: &Test, time: Duration) -> Result<Attempt> {
        Ok(self.judge(runner, test, time)?.0)
    }

    fn search_one(&self, runner: &Runner, test: &Test) -> Result<Report> {
        Ok(Search::new(self, Turn::whole(runner)).run(&[(Source::Input, test.clone())], false))
    }
}
