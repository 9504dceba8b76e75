//! Writes inputs and answers as the judges do.

use crate::diff::play_out;
use crate::model::{Answer, Finding, Game, JudgeLayout, PlainCase, PlainGame};

/// Code that takes any game looks for one before it reads or writes.
#[inline(always)]
pub(crate) fn layout(game: &PlainGame) -> JudgeLayout {
    game.judge_layout.expect("the game has a judge's format")
}

/// What comes before `count` cases in an input.
pub(crate) fn head(game: &PlainGame, count: u64) -> String {
    if layout(game).is_counted { format!("{count}\n") } else { String::new() }
}

/// What comes after the cases.
pub(crate) fn tail(game: &PlainGame) -> &'static str {
    if layout(game).is_counted { "" } else { "0\n" }
}

/// Appends a full-size case as one line.
pub(crate) fn write_case(out: &mut Vec<u8>, case: &PlainCase) {
    let settings = &case.settings()[..layout(case.game).written_settings];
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
pub(crate) fn input(game: &PlainGame, cases: &[PlainCase]) -> Vec<u8> {
    let mut out = head(game, cases.len() as u64).into_bytes();
    for case in cases {
        write_case(&mut out, case);
    }
    out.extend_from_slice(tail(game).as_bytes());
    out
}

/// The judge's output.
pub(crate) fn answers(answers: &[Answer]) -> Vec<u8> {
    let mut out = Vec::new();
    (1..).zip(answers).for_each(|(number, answer)| answer.write_line(&mut out, number));
    out
}

/// The same for cases numbered from `first`, at the speed that `solve` needs.
pub(crate) fn typed_answers<G: Game>(first: u64, outcomes: &[G::Outcome]) -> Vec<u8> {
    const TYPICAL_LINE_BYTES: usize = 32;
    let mut out = Vec::with_capacity(outcomes.len() * TYPICAL_LINE_BYTES);
    let format = G::JUDGE_FORMAT.expect("the game has a judge's format");
    for (number, outcome) in (first..).zip(outcomes) {
        (format.write_answer)(&mut out, number, outcome);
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
    pub fn for_finding(finding: &Finding) -> Option<Self> {
        Self::answered_by_oracle(&[&finding.earlier[..], &finding.cases].concat())
            .or_else(|| Self::answered_by_oracle(&finding.original))
    }

    /// `None` unless a judge's format can hold the cases, and the oracle answers them all.
    pub fn answered_by_oracle(cases: &[PlainCase]) -> Option<Self> {
        let game = cases.first()?.game;
        if game.judge_layout.is_none() || !cases.iter().all(PlainCase::is_full_size) {
            return None;
        }
        let mut outcomes = Vec::new();
        for case in cases {
            let (outcome, _) = play_out(case).ok()?;
            outcomes.push(outcome);
        }
        Some(Self { input: input(game, cases), answer: answers(&outcomes) })
    }
}
