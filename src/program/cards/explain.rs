//! Tells a person what went wrong in a run, and what is unusual about the game.

use rayon::prelude::*;

use super::moves;
use super::reduce::Reduction;
use super::trial::Trial;
use crate::compare::Stepper;
use crate::generate::climb::Probe;
use crate::isolate::play_out;
use crate::judge::{self, Judged};
use crate::model::{Case, Engine, Rules, State, Verdict};
use crate::program::runner::Runner;
use crate::program::{excerpt, output};
use crate::report::{FindingReport, Shuffles};
use crate::text::counted;

const LINES_SHOWN: usize = 8;

/// Has the naive engine bear out the expected answers. `Ok` holds a note, if it cannot play a case.
pub(super) fn confirm<G: Judged>(trial: &Trial<G>) -> Result<Option<String>, String> {
    // A leak's finding can hold thousands of long games.
    let play = |case| play_out(&G::oracle(), case).map(|(outcome, _)| outcome);
    let confirmed: Vec<_> = trial.cases.par_iter().map(play).collect();
    let mut note = None;
    for ((case, fast), naive) in trial.cases.iter().zip(&trial.outcomes).zip(confirmed) {
        match naive {
            Ok(naive) if naive == *fast => {}
            Ok(naive) => {
                return Err(format!(
                    "twindeck's own engines disagree, so there is no verdict: {naive} or {fast} for {case:?}"
                ));
            }
            Err(cause) => note = Some(format!("only the fast engine gives this answer: {cause}")),
        }
    }
    Ok(note)
}

/// The report's entry, and the options for `trace` that show the wrong case under the rule which
/// the program seems to follow.
pub(super) fn explain<G: Judged>(
    Reduction { trial, flaky, .. }: &Reduction<G>,
    shuffles: &Shuffles<G>,
    runner: &Runner,
) -> (FindingReport, String) {
    let byte_for_byte = runner.byte_for_byte;
    let input = trial.layout.input(&trial.cases);
    let mut detail = excerpt::block("input:", &input, LINES_SHOWN);
    let difference = trial.difference(byte_for_byte);
    let at = difference.map_or(usize::MAX, |(line, ..)| line).min(trial.cases.len() - 1);
    detail += &excerpt::describe(&trial.attempt, difference, runner);
    let case = trial.cases[at];
    if let Some(measures) = Probe::new().measure(&case) {
        detail += &shuffles.describe(measures);
    }

    if trial.attempt.verdict == Verdict::WA {
        detail += &match excerpt::silence(&trial.attempt) {
            Some(cause) => format!("note:     {cause}\n"),
            None => moves::describe(runner, &case),
        };
    }
    if input != judge::input(&trial.cases) && trial.attempt.verdict != Verdict::TLE && !flaky {
        detail += "note:     with each case on one line it does not fail so, but the judge's line breaks may fall anywhere\n";
    }

    let mut trace_option = if at > 0 { format!(" --case {}", at + 1) } else { String::new() };
    let mut traced = case;
    if trial.cases.len() > 1 && !flaky {
        detail += "note:     no fewer cases were seen to fail: state may leak from one case to the next\n";
    } else if let Some(variant) = variant_followed(trial) {
        let rules: Vec<_> = rules_of(&variant)
            .map(|(name, value)| format!("the {value} rule (--{name} {value})"))
            .collect();
        let rules =
            if rules.is_empty() { "the standard rule".to_owned() } else { rules.join(" and ") };
        detail += &format!("note:     that is the answer of {rules}\n");
        traced = variant;
    }
    trace_option.extend(rules_of(&traced).map(|(name, value)| format!(" --{name} {value}")));
    let summary = format!(
        "the program {} on {}",
        trial.attempt.cause,
        counted(trial.cases.len() as u64, "case")
    );
    let mut report = FindingReport::new(trial.attempt.verdict, summary, detail);
    report.flaky = *flaky;
    if let Ok((outcome, mut states)) = play_out(&G::scout(), &case) {
        states.sort_by_key(State::moment);
        states.truncate(G::states_played(&outcome));
        report.stepper = Stepper::alone("right play".to_owned(), &states);
    }
    (report, trace_option)
}

/// The case under another rule, by which the program's wrong answer would be right.
fn variant_followed<G: Judged>(trial: &Trial<G>) -> Option<Case<G>> {
    Rules::All.apply(trial.cases[0]).into_iter().skip(1).find(|variant| {
        let answer = judge::answers::<G>(1, &[G::oracle().play(variant)]);
        trial.attempt.verdict == Verdict::WA
            && output::judge(&answer, &trial.attempt.run.stdout, false) != Verdict::WA
    })
}

/// The name and variant of each rule that is not the standard one.
fn rules_of<G: Judged>(case: &Case<G>) -> impl Iterator<Item = (&'static str, &'static str)> {
    let changed = G::SETTINGS.iter().zip(case.settings()).filter(|&(_, &value)| value > 0);
    changed.filter_map(|(setting, &value)| {
        Some((setting.name, *setting.variants.get(usize::from(value))?))
    })
}
