//! Runs a program on some cases, telling a slow program from a hung one.

use std::time::Duration;

use anyhow::Result;

use super::layout::Layout;
use crate::isolate::lock;
use crate::judge::{self, Judged};
use crate::model::{Case, Engine, Verdict};
use crate::program::output;
use crate::program::runner::{Attempt, Runner};

/// Cases that finish apart are hung together once they take this many times as long.
const HUNG_TOGETHER_FACTOR: u32 = 8;

/// One run of the program on some cases, judged.
pub(super) struct Trial<G: Judged> {
    pub cases: Vec<Case<G>>,
    pub outcomes: Vec<G::Outcome>,
    pub layout: Layout<G>,
    pub expected: Vec<u8>,
    pub attempt: Attempt,
}

impl Runner<'_> {
    pub(super) fn trial<G: Judged>(
        &self,
        cases: &[Case<G>],
        layout: &Layout<G>,
        time: Duration,
    ) -> Result<Trial<G>> {
        let outcomes = G::scout().play_batch(cases);
        let expected = judge::answers::<G>(1, &outcomes);
        let attempt = self.attempt(&layout.input(cases), &expected, time)?;
        if attempt.verdict <= Verdict::WA {
            lock(&self.pace).learn(cases.len(), attempt.run.time, attempt.run.peak_bytes);
        }
        Ok(Trial { cases: cases.to_vec(), outcomes, layout: layout.clone(), expected, attempt })
    }

    /// The worst trial of these cases. A batch that takes too long is run again in pieces, so TLE
    /// is given only to one case alone, or to cases that finish apart and hang together.
    pub(super) fn settle<G: Judged>(
        &self,
        cases: &[Case<G>],
        layout: &Layout<G>,
    ) -> Result<Trial<G>> {
        if cases.len() == 1 {
            return self.trial(cases, layout, self.timeout);
        }
        let whole = self.trial(cases, layout, self.pace().patience(cases.len()))?;
        let may_hide_a_slow_case =
            whole.attempt.verdict <= Verdict::PE && whole.attempt.run.time > self.timeout;
        if whole.attempt.verdict != Verdict::TLE && !may_hide_a_slow_case {
            return Ok(whole);
        }
        let mut rest = cases;
        let mut apart = Duration::ZERO;
        while !rest.is_empty() {
            let size = self.pace().usual_size().min(cases.len().div_ceil(2)).min(rest.len());
            let piece = self.settle(&rest[..size], layout)?;
            if piece.attempt.verdict > Verdict::PE {
                return Ok(piece);
            }
            rest = &rest[size..];
            apart += piece.attempt.run.time;
        }
        if may_hide_a_slow_case {
            Ok(whole)
        } else {
            self.trial(cases, layout, self.timeout + HUNG_TOGETHER_FACTOR * apart)
        }
    }
}

impl<G: Judged> Trial<G> {
    pub fn difference(&self, byte_for_byte: bool) -> Option<output::Difference<'_>> {
        self.attempt.difference(&self.expected, byte_for_byte)
    }

    /// Whether `other` fails in the same way: for a wrong answer, with the same words.
    pub fn fails_like(&self, other: &Self) -> bool {
        let words = |trial: &Self| {
            let letters = |line: Option<&[u8]>| {
                line.map(|line| {
                    line.iter().copied().filter(u8::is_ascii_alphabetic).collect::<Vec<_>>()
                })
            };
            trial
                .difference(false)
                .filter(|_| trial.attempt.verdict == Verdict::WA)
                .map(|(_, expected, actual)| [expected, actual].map(letters))
        };
        self.attempt.fails_like(&other.attempt)
            && (self.cases.len() != other.cases.len() || words(self) == words(other))
    }
}
