//! Runs a program on a test, and judges its output as the problem asks.

use anyhow::Result;

use super::helpers::{Conventions, HelperRole, Helpers, Test};
use super::words::WordRules;
use crate::judge::TestFiles;
use crate::model::Verdict;
use crate::stress::output;
use crate::stress::runner::{Runner, Trial};

impl Helpers {
    pub(super) fn trial(&self, runner: &Runner, test: Test) -> Result<Trial<Test>> {
        let TestFiles { input, answer } = &test.files;
        let judge = |printed: &[u8]| self.verdict(&test, printed, runner.judge.byte_for_byte);
        let attempt = runner.attempt(input, answer, runner.judge.timeout, judge)?;
        Ok(Trial { test, attempt })
    }

    /// `None` if outputs are compared line by line.
    pub(super) fn word_rules(&self) -> Option<WordRules> {
        let (tolerance, ignores_case) = (self.tolerance, self.conventions == Conventions::Kattis);
        (ignores_case || tolerance.is_some()).then_some(WordRules { tolerance, ignores_case })
    }

    /// AC, PE or WA.
    pub(super) fn verdict(
        &self,
        test: &Test,
        printed: &[u8],
        byte_for_byte: bool,
    ) -> Result<Verdict> {
        let answer = &test.files.answer;
        let is_right = if self.has(HelperRole::Checker) {
            self.objection(test, printed)?.is_none()
        } else if byte_for_byte {
            return Ok(output::judge(answer, printed, true));
        } else if let Some(rules) = self.word_rules() {
            rules.accept(answer, printed)
        } else {
            // Programs for one problem often differ in their last blank lines.
            return Ok(output::judge(answer.trim_ascii_end(), printed.trim_ascii_end(), false));
        };
        Ok(if is_right { Verdict::AC } else { Verdict::WA })
    }
}
