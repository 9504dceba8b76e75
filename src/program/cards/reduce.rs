//! Cuts a failing batch down to one case, or to the few that fail together, then looks for a
//! simpler standard case that fails in the same way.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::layout::Layout;
use super::trial::Trial;
use crate::compare::fewest;
use crate::generate::climb::Probe;
use crate::judge::{self, Judged};
use crate::model::{Case, Verdict};
use crate::program::runner::Runner;
use crate::report::Shuffles;

const CUTTING_TIME: Duration = Duration::from_secs(15);
const SIMPLIFYING_TIME: Duration = Duration::from_secs(1);
const CONFIRMING_TIME: Duration = Duration::from_millis(500);
const SLOW_TRY: Duration = Duration::from_millis(400);
const CONFIRMATIONS: usize = 8;

pub(super) struct Reduction<'a, G: Judged> {
    runner: &'a Runner<'a>,
    /// The smallest failing run so far. It stands even if reducing is interrupted.
    pub trial: Trial<G>,
    pub flaky: bool,
}

impl<'a, G: Judged> Reduction<'a, G> {
    pub fn new(runner: &'a Runner<'a>, trial: Trial<G>) -> Self {
        Self { runner, trial, flaky: false }
    }

    pub fn reduce(&mut self, shuffles: &Shuffles<G>) -> Result<()> {
        if self.trial.attempt.verdict == Verdict::TLE {
            return self.reduce_hang();
        }
        if self.trial.attempt.verdict == Verdict::MLE && self.trial.attempt.run.time > SLOW_TRY {
            self.halve()?;
        } else {
            self.cut()?;
        }
        if !self.flaky && self.trial.attempt.verdict != Verdict::OLE {
            self.use_the_usual_layout()?;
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

    /// Unless the layout is what the program fails on.
    fn use_the_usual_layout(&mut self) -> Result<()> {
        let cases = self.trial.cases.clone();
        if self.trial.layout.input(&cases) != judge::input(&cases) {
            let own = std::mem::replace(&mut self.trial.layout, Layout::CaseToALine);
            let fails = self.offer(&cases);
            if !matches!(fails, Ok(true)) {
                self.trial.layout = own;
            }
            fails?;
        }
        Ok(())
    }

    /// Every try costs a wait, so tries get a short one and only the result gets the full time.
    fn reduce_hang(&mut self) -> Result<()> {
        let runner = self.runner;
        let layout = self.trial.layout.clone();
        let cases = fewest_failing(self.trial.cases.clone(), CUTTING_TIME, |cases| {
            Ok(runner.trial(cases, &layout, runner.pace().patience(cases.len()))?.attempt.verdict
                == Verdict::TLE)
        })?;
        if cases.len() < self.trial.cases.len() {
            return self.offer(&cases).map(drop);
        }
        self.flaky = runner
            .trial(&cases, &layout, runner.pace().patience(cases.len()).min(runner.timeout))?
            .attempt
            .verdict
            != Verdict::TLE;
        Ok(())
    }

    /// Takes these cases if they fail in the same way.
    fn offer(&mut self, cases: &[Case<G>]) -> Result<bool> {
        let spare =
            if cases.len() > 1 { self.runner.pace().patience(cases.len()) } else { Duration::ZERO };
        let trial = self.runner.trial(cases, &self.trial.layout, self.runner.timeout + spare)?;
        if !self.trial.fails_like(&trial) {
            return Ok(false);
        }
        self.trial = trial;
        Ok(true)
    }

    /// Every try takes as long as filling the memory does. If neither half fails, no one case is to
    /// blame, and finer cuts would only trim a leak.
    fn halve(&mut self) -> Result<()> {
        // The batches that passed may have shown that much already.
        let size = self.trial.cases.len();
        if self.runner.pace().leaking_size().is_some_and(|needed| size.abs_diff(needed) < size / 3)
        {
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
            .difference(self.runner.byte_for_byte)
            .map_or(cases.len(), |(line, ..)| cases.len().min(line + 1));
        let mut guesses = vec![end - 1..end, end.saturating_sub(2)..end, 0..end, 0..cases.len()];
        guesses.dedup();
        for guess in guesses {
            if self.offer(&cases[guess])? {
                // A leak needs many cases however they are cut, and every try is a long run.
                let time = if self.trial.attempt.verdict == Verdict::MLE {
                    CUTTING_TIME / 8
                } else {
                    CUTTING_TIME
                };
                fewest_failing(self.trial.cases.clone(), time, |cases| self.offer(cases))?;
                return Ok(());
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
            shuffles
                .0
                .iter()
                .map(|(case, game)| ((case.settings().to_vec(), game.length()), *case)),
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
            let trial = self.runner.trial(
                &input,
                &self.trial.layout,
                self.runner.pace().patience(input.len()),
            )?;
            if trial.attempt.verdict == self.trial.attempt.verdict && batch.len() > 1 {
                size = batch.len() / 2;
            } else if batch.len() == 1 && self.trial.fails_like(&trial) {
                self.trial = trial;
                break;
            } else {
                rest = &rest[batch.len()..];
                size = (size * 2).min(self.runner.pace().usual_size());
            }
        }
        Ok(())
    }
}

/// [`fewest`] for a test that may itself go wrong, which ends the search.
fn fewest_failing<T: Clone>(
    items: Vec<T>,
    time: Duration,
    mut fails: impl FnMut(&[T]) -> Result<bool>,
) -> Result<Vec<T>> {
    let mut error = None;
    let items = fewest(items, Instant::now() + time, |fewer| {
        if error.is_some() {
            return false;
        }
        fails(fewer).unwrap_or_else(|cause| {
            error = Some(cause);
            false
        })
    });
    error.map_or(Ok(items), Err)
}
