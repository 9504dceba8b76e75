//! Tells a person what went wrong in a run, and what is unusual about the game.

use anyhow::{Result, bail};

use super::batch::Batch;
use super::moves;
use crate::diff::isolate::play_out;
use crate::diff::{Detail, Label, Stepper};
use crate::generate::climb::Probe;
use crate::judge::{self, Judged};
use crate::model::{Case, Engine, Finding, Rules, State, Verdict};
use crate::report::{FindingReport, Shuffles};
use crate::store::FindingFiles;
use crate::stress::runner::Trial;
use crate::stress::shrinker::Shrinker;
use crate::stress::{excerpt, output};
use crate::text::{counted, shell_path};

const LINES_SHOWN: usize = 8;
/// A finding may hold 250,000 games, and the naive engine plays a few thousand a second.
const MAX_CONFIRMED: usize = 1000;

pub(super) fn summary<G: Judged>(Trial { test, attempt }: &Trial<Batch<G>>) -> String {
    format!("the program {} on {}", attempt.cause, counted(test.decks.len() as u64, "case"))
}

pub(super) fn explain<G: Judged>(
    shrunk: &Shrinker<Batch<G>>,
    shuffles: &Shuffles<G>,
    files: &FindingFiles,
) -> Result<FindingReport> {
    let (trial, runner) = (&shrunk.best, shrunk.runner);
    let Trial { test: batch, attempt } = trial;
    let at = trial.wrong_deck(runner.judge.byte_for_byte);
    let case = batch.decks[at].case;

    let mut detail = Detail::default();
    detail.field(Label::Input, excerpt::first_lines(&batch.files.input, LINES_SHOWN));
    detail.append(excerpt::describe(attempt, trial.difference(runner.judge.byte_for_byte), runner));
    if let Some(measures) = Probe::new().measure(&case) {
        detail.append(shuffles.describe(measures));
    }
    if attempt.verdict == Verdict::WA {
        match excerpt::silence(attempt) {
            Some(cause) => detail.field(Label::Note, cause),
            None => detail.append(moves::describe(runner, &case)),
        }
    }
    let variant = variant_followed(trial);
    if !shrunk.is_flaky {
        notes(trial, variant).into_iter().for_each(|note| detail.field(Label::Note, note));
    }
    confirm_answers(batch, at, &mut detail)?;

    let mut report = FindingReport::new(attempt.verdict, summary(trial), detail);
    report.set_cases(&Finding::of(&batch.cases()));
    if let Some(path) = files.input.as_ref().or(files.finding.as_ref()) {
        let mut words = vec![format!("twindeck trace {} {}", G::NAME, shell_path(path))];
        words.extend((at > 0).then(|| format!("--case {}", at + 1)));
        let rules = other_rules(variant.unwrap_or(case));
        words.extend(rules.iter().map(|(name, value)| format!("--{name} {value}")));
        report.trace = Some(words.join(" "));
    }
    if let Ok((outcome, mut states)) = play_out(&G::scout(), &case) {
        states.sort_by_key(State::moment);
        states.truncate(G::states_played(&outcome));
        report.stepper = Stepper::alone("right play".to_owned(), &states);
    }
    Ok(report)
}

/// The likely causes that the shrinking points to.
fn notes<G: Judged>(trial: &Trial<Batch<G>>, variant: Option<Case<G>>) -> Vec<String> {
    let mut notes = Vec::new();
    if trial.test.has_own_layout() && trial.attempt.verdict != Verdict::TLE {
        notes.push("with each case on one line it does not fail so, but the judge's line breaks may fall anywhere".to_owned());
    }
    if trial.test.decks.len() > 1 {
        notes.push("no fewer cases were seen to fail: state may leak from one case to the next, or a buffer may fill; --batch limits the cases in a run".to_owned());
    }
    if let Some(variant) = variant {
        let mut rules: Vec<_> = other_rules(variant)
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

/// The naive engine bears out the fast one's answers, for the deck at `last` and those before it.
fn confirm_answers<G: Judged>(batch: &Batch<G>, last: usize, detail: &mut Detail) -> Result<()> {
    let mut too_long = None;
    for at in (0..=last).rev().take(MAX_CONFIRMED) {
        let (case, fast) = (batch.decks[at].case, &batch.outcomes[at]);
        match play_out(&G::oracle(), &case) {
            Ok((naive, _)) if naive == *fast => {}
            Ok((naive, _)) => bail!(
                "twindeck's own engines disagree, so there is no verdict: {naive} or {fast} for {case:?}"
            ),
            Err(cause) => too_long = Some(cause),
        }
    }
    if let Some(cause) = too_long {
        detail.field(Label::Note, format!("only the fast engine gives this answer: {cause}"));
    }
    Ok(())
}

/// The one case under another rule, by which the program's wrong answer would be right.
fn variant_followed<G: Judged>(Trial { test, attempt }: &Trial<Batch<G>>) -> Option<Case<G>> {
    let ([deck], Verdict::WA) = (&test.decks[..], attempt.verdict) else { return None };
    Rules::All.apply(deck.case).into_iter().skip(1).find(|variant| {
        let answer = judge::answers::<G>(1, &[G::oracle().play(variant)]);
        output::judge(&answer, &attempt.run.stdout, false) != Verdict::WA
    })
}

/// The name and variant of each rule that is not the standard one.
fn other_rules<G: Judged>(case: Case<G>) -> Vec<(&'static str, &'static str)> {
    let changed = G::SETTINGS.iter().zip(case.settings()).filter(|&(_, &value)| value > 0);
    changed
        .filter_map(|(setting, &value)| {
            Some((setting.name, *setting.variants.get(value as usize)?))
        })
        .collect()
}
