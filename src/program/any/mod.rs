//! Any judge problem as a [`Problem`]: the user's own programs make its inputs and answers.

mod cuts;
mod explain;
mod helpers;
mod search;
mod shrink;
pub(crate) mod tests_folder;
mod tokens;
mod tolerance;

use std::time::{Duration, Instant};

use anyhow::Result;

pub(crate) use self::helpers::{Helper, Helpers, Role};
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
const TIMED_INPUTS: u64 = 32;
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

    fn generated_test(&self, number: u64) -> Result<Test> {
        let seed = self.seed(number);
        self.helpers.test_of_generated(self.helpers.generate(seed)?, seed)
    }

    fn judge(&self, test: &Test, printed: &[u8], byte_for_byte: bool) -> Result<Verdict> {
        let is_right = if self.helpers.has(Role::Checker) {
            self.helpers.check(test, printed)?.is_none()
        } else if let Some(tolerance) = self.tolerance {
            tolerance::is_within(tolerance, &test.answer, printed)
        } else if byte_for_byte {
            return Ok(output::judge(&test.answer, printed, true));
        } else {
            // Programs for one problem often differ in their last blank lines.
            let (answer, printed) = (test.answer.trim_ascii_end(), printed.trim_ascii_end());
            return Ok(output::judge(answer, printed, false));
        };
        Ok(if is_right { Verdict::AC } else { Verdict::WA })
    }
}

impl Problem for AnyProblem<'_> {
    fn open_report(&self) -> Report {
        Report::of_any_problem(self.header.clone())
    }

    fn search(&mut self, turn: Turn) -> Report {
        Search::run(self, turn, &self.first, self.helpers.has(Role::Generator))
    }

    fn workloads(&self, _: Versions) -> Result<Vec<Workload>> {
        let given = self.first.iter().filter(|(source, _)| *source != Source::Saved);
        let given = given.map(|(_, test)| test.clone()).collect();
        let started = Instant::now();
        let may_go_on =
            || self.helpers.has(Role::Generator) && started.elapsed() < TIMED_INPUTS_TIME;
        let numbers = (0..TIMED_INPUTS).take_while(|_| may_go_on());
        let generated = numbers.map(|number| self.generated_test(number)).collect::<Result<_>>()?;
        let mut workloads = Vec::new();
        for (source, tests) in [(Source::Input, given), (Source::Generated, generated)] {
            let (name, are_tests_alike) = (source.name(), source == Source::Generated);
            workloads.push(Workload { name, tests, are_tests_alike, start_up: None });
        }
        workloads.retain(|workload| !workload.tests.is_empty());
        Ok(workloads)
    }

    fn attempt(&self, runner: &Runner, test: &Test, time: Duration) -> Result<Attempt> {
        let judge = |printed: &[u8]| self.judge(test, printed, runner.byte_for_byte);
        runner.attempt_with(&test.input, test.answer.len(), time, judge)
    }

    fn search_one(&self, runner: &Runner, test: &Test) -> Result<Report> {
        Ok(Search::run(self, Turn::whole(runner), &[(Source::Input, test.clone())], false))
    }
}
