//! Writes inputs and answers as the judges do.

use super::format;
use crate::diff::isolate::play_out;
use crate::model::{Case, Finding, Game};

/// What comes before `count` cases in an input.
pub(crate) fn head<G: Game>(count: u64) -> String {
    if format::<G>().is_counted { format!("{count}\n") } else { String::new() }
}

/// What comes after the cases.
pub(crate) fn tail<G: Game>() -> &'static str {
    if format::<G>().is_counted { "" } else { "0\n" }
}

/// Appends a full-size case as one line.
pub(crate) fn write_case<G: Game>(out: &mut Vec<u8>, case: &Case<G>) {
    let settings = &case.settings()[..format::<G>().written_settings];
    write_small_numbers(out, settings.iter().chain(case.cards()));
}

/// Appends a line of numbers below 100.
pub(crate) fn write_small_numbers<'a>(
    out: &mut Vec<u8>,
    numbers: impl IntoIterator<Item = &'a u8>,
) {
    let mut line = [0; 256];
    let mut end = 0;
    for &number in numbers {
        // A one-digit number overwrites its own zero: a branch here would be mispredicted.
        line[end] = b'0' + number / 10;
        end += usize::from(number >= 10);
        line[end] = b'0' + number % 10;
        line[end + 1] = b' ';
        end += 2;
    }
    out.extend_from_slice(&line[..end.saturating_sub(1)]);
    out.push(b'\n');
}

/// A whole input file of full-size cases.
pub(crate) fn input<G: Game>(cases: &[Case<G>]) -> Vec<u8> {
    let mut out = head::<G>(cases.len() as u64).into_bytes();
    for case in cases {
        write_case(&mut out, case);
    }
    out.extend_from_slice(tail::<G>().as_bytes());
    out
}

/// The answer lines for cases numbered from `first`.
pub(crate) fn answers<G: Game>(first: u64, outcomes: &[G::Outcome]) -> Vec<u8> {
    const TYPICAL_LINE_BYTES: usize = 32;
    let mut out = Vec::with_capacity(outcomes.len() * TYPICAL_LINE_BYTES);
    for (number, outcome) in (first..).zip(outcomes) {
        (format::<G>().write_answer)(&mut out, number, outcome);
    }
    out
}

/// One of a judge's tests.
#[derive(Clone)]
pub(crate) struct TestFiles {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
}

impl TestFiles {
    /// The test of a finding's cases, or failing that, of its original.
    pub fn for_finding<G: Game>(finding: &Finding<G>) -> Option<Self> {
        Self::answered_by_oracle(&finding.cases)
            .or_else(|| Self::answered_by_oracle(&finding.original))
    }

    /// `None` unless a judge's format can hold the cases, and the oracle answers them all.
    pub fn answered_by_oracle<G: Game>(cases: &[Case<G>]) -> Option<Self> {
        if G::JUDGE_FORMAT.is_none() || cases.is_empty() || !cases.iter().all(Case::is_full_size) {
            return None;
        }
        let mut outcomes = Vec::new();
        for case in cases {
            let (outcome, _) = play_out(&G::oracle(), case).ok()?;
            outcomes.push(outcome);
        }
        Some(Self { input: input(cases), answer: answers::<G>(1, &outcomes) })
    }
}
