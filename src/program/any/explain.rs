//! Tells a person what went wrong on an input, and where the input came from.

use super::shrink::{Counterexample, Shrinker};
use super::tokens::token_count;
use super::{AnyProblem, Role};
use crate::model::Verdict;
use crate::program::excerpt;
use crate::program::problem::{Problem, Turn};
use crate::report::FindingReport;
use crate::text::counted;

/// A small input is shown whole.
const LINES_SHOWN: usize = 20;

pub(super) fn explain(
    problem: &AnyProblem,
    turn: Turn,
    shrunk: &Shrinker,
    generates: bool,
) -> FindingReport {
    let (Counterexample { test, attempt }, helpers) = (&shrunk.best, &problem.helpers);
    let is_wrong_answer = attempt.verdict == Verdict::WA;
    let mut detail = excerpt::block("input:", &test.input, LINES_SHOWN);
    if is_wrong_answer && (helpers.has(Role::Checker) || problem.tolerance.is_some()) {
        // Lines may differ and still be right.
        detail += &excerpt::block("answer:", &test.answer, LINES_SHOWN);
        detail += &excerpt::block("output:", &attempt.run.stdout, LINES_SHOWN);
        if let Ok(Some(words)) = helpers.check(test, &attempt.run.stdout)
            && !words.is_empty()
        {
            detail += &excerpt::block("checker:", &words, LINES_SHOWN);
        }
    } else {
        let difference = attempt.difference(&test.answer, turn.runner.byte_for_byte);
        detail += &excerpt::describe(attempt, difference, turn.runner);
    }
    detail += &format!("from:     {}\n", test.origin);
    let tokens = token_count(&test.input);
    if tokens < shrunk.first_tokens {
        detail += &format!("shrunk:   from {}\n", counted(shrunk.first_tokens, "token"));
    }
    if is_wrong_answer && let Some(cause) = excerpt::silence(attempt) {
        detail += &format!("note:     {cause}\n");
    }
    if generates && !helpers.has(Role::Validator) {
        detail += "note:     with a --validator, the input's text is shrunk too\n";
    }
    if let Some(plain) = turn.plain {
        let again = problem.attempt(plain, test, plain.timeout);
        let is_right = again.is_ok_and(|again| again.verdict <= Verdict::PE);
        detail += &excerpt::plain_build_note(is_right, attempt.verdict);
    }
    let summary =
        format!("the program {} on an input of {}", attempt.cause, counted(tokens, "token"));
    let mut entry = FindingReport::new(attempt.verdict, summary, detail);
    entry.flaky = shrunk.is_flaky;
    entry
}
