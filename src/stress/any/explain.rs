//! Tells a person what went wrong on an input, and where the input came from.

use super::checker::Opinion;
use super::helpers::{HelperRole, Helpers, Test};
use super::shrink::MAX_EDITED_BYTES;
use super::tokens::token_count;
use crate::diff::{Detail, Label};
use crate::model::Verdict;
use crate::report::FindingReport;
use crate::stress::excerpt::{self, first_lines};
use crate::stress::runner::Trial;
use crate::stress::shrinker::Shrinker;
use crate::text::counted;

/// A small input is shown whole.
const LINES_SHOWN: usize = 20;

pub(super) fn explain(
    shrunk: &Shrinker<Test>,
    helpers: &Helpers,
    generates: bool,
) -> FindingReport {
    let Trial { test, attempt } = &shrunk.best;
    let (input, answer) = (&test.files.input, &test.files.answer);
    let is_wrong_answer = attempt.verdict == Verdict::WA;
    let mut detail = Detail::default();
    let mut notes = Vec::new();
    detail.field(Label::Input, first_lines(input, LINES_SHOWN));
    if is_wrong_answer && (helpers.word_rules().is_some() || helpers.has(HelperRole::Checker)) {
        // Lines may differ and still be right.
        detail.field(Label::Answer, first_lines(answer, LINES_SHOWN));
        detail.field(Label::Output, first_lines(&attempt.run.stdout, LINES_SHOWN));
        if let Ok(Some(words)) = helpers.objection(test, &attempt.run.stdout)
            && !words.is_empty()
        {
            detail.field(Label::Checker, first_lines(&words, LINES_SHOWN));
        }
        if let Ok(Opinion::Wrong(_)) = helpers.opinion(test, answer) {
            notes.push(
                "the checker refuses the answer file as an output too, so that must be a hint",
            );
        }
    } else {
        let difference = attempt.difference(answer, shrunk.runner.judge.byte_for_byte);
        detail.append(excerpt::describe(attempt, difference, shrunk.runner));
    }
    detail.field(Label::From, &test.origin);
    let (tokens, first_tokens) = (token_count(input), token_count(&shrunk.original.files.input));
    if tokens < first_tokens {
        detail.field(Label::Shrunk, format!("from {}", counted(first_tokens, "token")));
    }
    notes.extend(excerpt::silence(attempt).filter(|_| is_wrong_answer));
    if input.len() > MAX_EDITED_BYTES {
        notes.push("the input is over 1 MiB, which is too large to shrink by editing");
    } else if generates && !helpers.has(HelperRole::Validator) {
        notes.push("with a --validator, the input's text is shrunk too");
    }
    notes.into_iter().for_each(|note| detail.field(Label::Note, note));
    let summary =
        format!("the program {} on an input of {}", attempt.cause, counted(tokens, "token"));
    FindingReport::new(attempt.verdict, summary, detail)
}
