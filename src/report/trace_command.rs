//! The `twindeck trace` command that shows a failing game. Only the built-in games have one.

use std::path::Path;

use crate::diff::isolate::Role;
use crate::diff::{Failure, Symptom};
use crate::model::{Case, Game};
use crate::text::{shell_path, shell_word};

/// Whose engines were checked. The command has only our own in it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Owner {
    Twindeck,
    User,
}

/// For a deck that is in no file.
pub(crate) fn trace_of_deck<G: Game>(case: &Case<G>) -> Option<String> {
    G::JUDGE_FORMAT
        .map(|_| format!("twindeck trace {} --deck {}", G::NAME, shell_word(case.to_string())))
}

/// `finding` is the file that holds just these `cases`, if there is one.
pub(crate) fn trace_of_failure<G: Game>(
    failure: &Failure,
    cases: &[Case<G>],
    finding: Option<&Path>,
    owner: Owner,
) -> Option<String> {
    let at = failure.place.lane().unwrap_or(0);
    let mut command = trace_of_deck(cases.get(at)?)?;
    if let Some(path) = finding {
        command = format!("twindeck trace {} {}", G::NAME, shell_path(path));
        command.extend(failure.place.lane().map(|at| format!(" --case {}", at + 1)));
    }
    // An engine that hangs or crashes would take the command with it.
    let is_fatal = matches!(failure.symptom, Symptom::Hang | Symptom::Crash);
    if owner == Owner::Twindeck && matches!(failure.engine, Role::Checked(_)) && !is_fatal {
        command += " --side-by-side";
    }
    Some(command)
}
