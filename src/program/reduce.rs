//! Cuts a failing batch down to one case, or to the few that fail together, then looks for a
//! simpler standard case that fails in the same way.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::explain::Shuffles;
use super::trial::{Bench, Trial};
use crate::compare::shrink::fewest;
use crate::generate::climb::Probe;
use crate::judge::Judged;
use crate::model::Case;
use crate::report::Verdict;

const CUTTING_TIME: Duration = Duration::from_secs(15);
const SIMPLIFYING_TIME: Duration = Duration::from_secs(1);
const CONFIRMING_TIME: Duration = Duration::from_millis(500);
const SLOW_TRY: Duration = Duration::from_millis(400);
const CONFIRMATIONS: usize = 8;

pub(super) struct Reduction<'a, G: Judged> {
    bench: &'a Bench<'a>,
    /// The smallest failing run so far. It stands even if reducing is interrupted.
    pub trial: Trial<G>,
    pub flaky: bool,
}

impl<'a, G: Judged> Reduction<'a, G> {
    pub fn new(bench: &'a Bench<'a>, trial: Trial<G>) -> Self {
        Self { bench, trial, flaky: false }
    }

    pub fn reduce(&mut self, shuffles: &Shuffles<G>) -> Result<()> {
        if self.trial.verdict == Verdict::TLE {
            return self.reduce_hang();
        }
        if self.trial.verdict == Verdict::MLE && self.trial.run.elapsed > SLOW_TRY {
            self.halve()?;
        } else {
            self.cut()?;
        }
        if !self.flaky && self.trial.verdict != Verdict::OLE {
            self.simplify(shuffles)?;
        }
        let (cases, started) = (self.trial.cases.clone(), Instant::now());
        for _ in 0..CONFIRMATIONS {
            self.flaky = self.flaky || !self.offer(&cases)?;
            if self.flaky || started.elapsed() > CONFIRMING_TIME {
                break;
            }
        }
        Ok(())
    }

    /// Every try costs a wait, so tries get a short one and only the result gets the full time.
    fn reduce_hang(&mut self) -> Result<()> {
        let (bench, mut error) = (self.bench, Ok(()));
        let cases = fewest(self.trial.cases.clone(), Instant::now() + CUTTING_TIME, |cases| {
            bench
                .trial(cases, bench.patience(cases.len()))
                .map_err(|cause| error = Err(cause))
                .is_ok_and(|trial| trial.verdict == Verdict::TLE)
        });
        error?;
        if cases.len() < self.trial.cases.len() {
            return self.offer(&cases).map(drop);
        }
        self.flaky = bench.trial(&cases, bench.patience(cases.len()).min(bench.timeout))?.verdict
            != Verdict::TLE;
        Ok(())
    }

    /// Takes these cases if they fail in the same way.
    fn offer(&mut self, cases: &[Case<G>]) -> Result<bool> {
        let spare = if cases.len() > 1 { self.bench.patience(cases.len()) } else { Duration::ZERO };
        let trial = self.bench.trial(cases, self.bench.timeout + spare)?;
        Ok(self.trial.fails_like(&trial).then(|| self.trial = trial).is_some())
    }

    /// Every try takes as long as filling the memory does. If neither half fails, no one case is to
    /// blame, and finer cuts would only trim a leak.
    fn halve(&mut self) -> Result<()> {
        // The batches that passed may have shown that much already.
        let size = self.trial.cases.len();
        if self.bench.leaking_batch_size().is_some_and(|needed| size.abs_diff(needed) < size / 3) {
            return Ok(());
        }
        let deadline = Instant::now() + CUTTING_TIME;
        while self.trial.cases.len() > 1 && Instant::now() < deadline {
            let cases = self.trial.cases.clone();
            let (first, second) = cases.split_at(cases.len() / 2);
            if !self.offer(first)? && !self.offer(second)? {
                break;
            }
        }
        Ok(())
    }

    fn cut(&mut self) -> Result<()> {
        let cases = self.trial.cases.clone();
        // The first wrong line usually points at the case; leaked state, at the one before too.
        let end = self
            .trial
            .difference(self.bench.byte_for_byte)
            .map_or(cases.len(), |(line, ..)| cases.len().min(line + 1));
        let mut guesses = vec![end - 1..end, end.saturating_sub(2)..end, 0..end, 0..cases.len()];
        guesses.dedup();
        for guess in guesses {
            if self.offer(&cases[guess])? {
                let mut error = Ok(());
                // A leak needs many cases however they are cut, and every try is a long run.
                let time = if self.trial.verdict == Verdict::MLE {
                    CUTTING_TIME / 8
                } else {
                    CUTTING_TIME
                };
                fewest(self.trial.cases.clone(), Instant::now() + time, |cases| {
                    error.is_ok()
                        && self.offer(cases).map_err(|cause| error = Err(cause)) == Ok(true)
                });
                return error;
            }
        }
        self.flaky = true;
        Ok(())
    }

    /// Tries simpler cases, simplest first: lower settings, then a shorter game.
    fn simplify(&mut self, shuffles: &Shuffles<G>) -> Result<()> {
        let (case, copies) = (self.trial.cases[0], self.trial.cases.len());
        if copies > 2 || self.trial.cases[copies - 1] != case {
            return Ok(());
        }
        let mut probe = Probe::new();
        let mut size = |case: Case<G>| {
            (case.settings().to_vec(), probe.measure(&case).map_or(0, |measures| measures.length()))
        };
        let lower =
            G::SETTINGS.iter().enumerate().filter(|(_, setting)| !setting.is_rule()).flat_map(
                |(index, setting)| {
                    (*setting.standard.start()..case.settings()[index])
                        .map(move |value| case.with_setting(index, value))
                },
            );
        let limit = size(case);
        let mut simpler: Vec<_> = lower.map(|case| (size(case), case)).collect();
        simpler.extend(
            shuffles.cases().map(|(case, length)| ((case.settings().to_vec(), length), case)),
        );
        simpler.retain(|(size, _)| *size < limit);
        simpler.sort_by(|one, other| one.0.cmp(&other.0));

        let simpler: Vec<_> = simpler.into_iter().map(|(_, case)| case).collect();
        let (mut rest, deadline) = (&simpler[..], Instant::now() + SIMPLIFYING_TIME);
        let mut size = 1;
        while !rest.is_empty() && Instant::now() < deadline {
            let batch = &rest[..size.min(rest.len())];
            let input: Vec<_> =
                batch.iter().flat_map(|&case| std::iter::repeat_n(case, copies)).collect();
            let trial = self.bench.trial(&input, self.bench.patience(input.len()))?;
            if trial.verdict == self.trial.verdict && batch.len() > 1 {
                size = batch.len() / 2;
            } else if batch.len() == 1 && self.trial.fails_like(&trial) {
                self.trial = trial;
                break;
            } else {
                rest = &rest[batch.len()..];
                size = (size * 2).min(self.bench.batch_size());
            }
        }
        Ok(())
    }
}
