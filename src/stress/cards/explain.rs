//! Tells a person what went wrong in a run, and what is unusual about the game.

use super::batch::Batch;
use super::moves;
use crate::diff::{Detail, Label, Stepper, play_out};
use crate::generate::climb::Probe;
use crate::judge::{self, BuiltIn};
use crate::model::{Finding, PlainCase, Rules, Verdict};
use crate::report::{FindingReport, Shuffles};
use crate::store::FindingFiles;
use crate::stress::runner::Trial;
use crate::stress::shrinker::Shrinker;
use crate::stress::{excerpt, output};
use crate::text::{counted, shell_path};

const LINES_SHOWN: usize = 8;

pub(super) fn summary(Trial { test, attempt }: &Trial<Batch>) -> String {
    format!("the program {} on {}", attempt.cause, counted(test.decks.len() as u64, "case"))
}

pub(super) fn explain(
    built_in: &BuiltIn,
    shrunk: &Shrinker<Batch>,
    shuffles: &Shuffles,
    files: &FindingFiles,
) -> FindingReport {
    let (trial, runner) = (&shrunk.best, shrunk.runner);
    let Trial { test: batch, attempt } = trial;
    let at = trial.wrong_deck(runner.judge.byte_for_byte);
    let (case, game) = (batch.decks[at].case, built_in.game);

    let mut detail = Detail::default();
    detail.field(Label::Input, excerpt::first_lines(&batch.files.input, LINES_SHOWN));
    detail.append(excerpt::describe(attempt, trial.difference(runner.judge.byte_for_byte), runner));
    if let Some(measures) = Probe::new(game).measure(&case) {
        detail.append(shuffles.describe(game, measures));
    }
    if attempt.verdict == Verdict::WA {
        match excerpt::silence(attempt) {
            Some(cause) => detail.field(Label::Note, cause),
            None => detail.append(moves::describe(built_in, runner, &case)),
        }
    }
    let variant = variant_followed(trial);
    if !shrunk.is_flaky {
        notes(trial, variant).into_iter().for_each(|note| detail.field(Label::Note, note));
    }
    if attempt.verdict == Verdict::WA && !batch.rights[at].is_naives {
        detail.field(
            Label::Note,
            "only the fast engine gives this answer: the game is too long for the naive one",
        );
    }

    let mut report = FindingReport::new(attempt.verdict, summary(trial), detail);
    report.set_cases(&Finding::of(&batch.cases()));
    if let Some(path) = files.input.as_ref().or(files.finding.as_ref()) {
        let mut words = vec![format!("twindeck trace {} {}", game.name, shell_path(path))];
        words.extend((at > 0).then(|| format!("--case {}", at + 1)));
        let rules = variant.unwrap_or(case).other_rules();
        words.extend(rules.iter().map(|(name, value)| format!("--{name} {value}")));
        report.trace = Some(words.join(" "));
    }
    if let Ok((_, moves)) = play_out(&case) {
        report.stepper = Stepper::alone("right play".to_owned(), &moves);
    }
    report
}

/// The likely causes that the shrinking points to.
fn notes(trial: &Trial<Batch>, variant: Option<PlainCase>) -> Vec<String> {
    let mut notes = Vec::new();
    if trial.test.has_own_layout() && trial.attempt.verdict != Verdict::TLE {
        notes.push("with each case on one line it does not fail so, but the judge's line breaks may fall anywhere".to_owned());
    }
    if trial.test.decks.len() > 1 {
        notes.push("no fewer cases were seen to fail: state may leak from one case to the next, or a buffer may fill; --batch limits the cases in a run".to_owned());
    }
    if let Some(variant) = variant {
        let mut rules: Vec<_> = variant
            .other_rules()
            .iter()
            .map(|(name, value)| format!("the {value} rule (--{name} {value})"))
            .collect();
        if rules.is_empty() {
            rules.push("the standard rule".to_owned());
        }
        notes.push(format!("that is the answer of {}", rules.join(" and ")));
    }
    notes
}

/// The one case under another rule, by which the program's wrong answer would be right.
fn variant_followed(Trial { test, attempt }: &Trial<Batch>) -> Option<PlainCase> {
    let ([deck], Verdict::WA) = (&test.decks[..], attempt.verdict) else { return None };
    Rules::All.apply(deck.case).into_iter().skip(1).find(|variant| {
        let answer = judge::answers(&Vec::from_iter(play_out(variant).map(|(answer, _)| answer)));
        output::judge(&answer, &attempt.run.stdout, false) != Verdict::WA
    })
}
