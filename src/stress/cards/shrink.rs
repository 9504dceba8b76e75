//! Shrinks a failing batch to one deck, or to the few that fail together, and then looks for a
//! simpler standard deck that fails in the same way.

use std::time::Duration;

use super::batch::{Batch, Deck};
use crate::diff::delta_debug;
use crate::generate::climb::Probe;
use crate::model::{PlainCase, Verdict};
use crate::report::Shuffles;
use crate::stress::runner::Trial;
use crate::stress::shrinker::Shrinker;

/// If neither half of more decks than this fills the memory, finer cuts would only trim a leak.
const MAX_DECKS_SHORT_OF_A_LEAK: usize = 16;
/// Simpler decks are tried until they have taken this much of the program's own time.
const SIMPLIFYING_WORK: Duration = Duration::from_secs(2);
/// The result is run again this many times, or until that has taken so much of the program's time.
const CONFIRMATIONS: usize = 8;
const CONFIRMING_WORK: Duration = Duration::from_millis(500);

impl Shrinker<'_, Batch> {
    pub(super) fn shrink(&mut self, shuffles: &Shuffles) {
        if self.verdict() == Verdict::TLE {
            return self.shrink_hang();
        }
        if !self.cut_at_the_wrong_deck() {
            self.is_flaky = self.error.is_none();
            return;
        }
        self.halve();
        if self.verdict() != Verdict::MLE || self.decks().len() <= MAX_DECKS_SHORT_OF_A_LEAK {
            delta_debug(self.decks(), self.tries, |decks| self.offer(decks));
        }
        if self.verdict() != Verdict::OLE && self.put_each_deck_on_a_line() {
            self.simplify(shuffles);
        }
        self.confirm();
    }

    fn verdict(&self) -> Verdict {
        self.best.attempt.verdict
    }

    fn decks(&self) -> Vec<Deck> {
        self.best.test.decks.clone()
    }

    fn try_batch(&mut self, batch: Batch) -> Option<Trial<Batch>> {
        let mut time = self.runner.judge.timeout;
        if batch.decks.len() > 1 {
            time += self.runner.sizer().patience(batch.decks.len());
        }
        self.spend(batch.run(self.runner, time))
    }

    /// Takes the batch if it fails in the same way.
    fn offer_batch(&mut self, batch: Batch) -> bool {
        let Some(trial) = self.try_batch(batch).filter(|trial| self.best.fails_like(trial)) else {
            return false;
        };
        self.best = trial;
        true
    }

    fn offer(&mut self, decks: &[Deck]) -> bool {
        self.offer_batch(Batch::new(&self.best.test.answers, decks.to_vec()))
    }

    /// The first wrong line usually points at the deck; leaked state, at the one before too. False
    /// if not even the whole batch fails again.
    fn cut_at_the_wrong_deck(&mut self) -> bool {
        let decks = self.decks();
        let end = 1 + self.best.wrong_deck(self.runner.judge.byte_for_byte);
        let mut starts = vec![end - 1, end.saturating_sub(2), 0];
        starts.dedup();
        starts.retain(|&start| end - start < decks.len());
        starts.into_iter().any(|start| self.offer(&decks[start..end]))
            || self.offer_batch(self.best.test.clone())
    }

    /// Finds one deck that fails by itself in few tries, and tells soon when there is none.
    fn halve(&mut self) {
        while self.best.test.decks.len() > 1 && !self.tries.are_spent() {
            let decks = self.decks();
            let (first, second) = decks.split_at(decks.len() / 2);
            if !self.offer(first) && !self.offer(second) {
                return;
            }
        }
    }

    /// Every try costs a wait, so tries get a short one and only the result gets the full time.
    fn shrink_hang(&mut self) {
        let (runner, tries, all) = (self.runner, self.tries, self.decks());
        let answers = self.best.test.answers.clone();
        let mut hangs = |batch: Batch| {
            let mut time = runner.sizer().patience(batch.decks.len());
            if batch.decks.len() == 1 {
                time = time.min(runner.judge.timeout);
            }
            let trial = self.spend(batch.run(runner, time));
            trial.is_some_and(|trial| trial.attempt.verdict == Verdict::TLE)
        };
        let fewer =
            delta_debug(all.clone(), tries, |decks| hangs(Batch::new(&answers, decks.to_vec())));
        if fewer.len() < all.len() {
            self.offer(&fewer);
        } else if !hangs(Batch::new(&answers, fewer)) {
            self.is_flaky = self.error.is_none();
        }
    }

    /// False if the layout is what the program fails on.
    fn put_each_deck_on_a_line(&mut self) -> bool {
        !self.best.test.has_own_layout()
            || self.offer_batch(Batch::of_cases(&self.best.test.answers, &self.best.test.cases()))
    }

    /// Runs simpler decks in ever larger groups, and halves a group that fails.
    fn simplify(&mut self, shuffles: &Shuffles) {
        let cases = self.best.test.cases();
        let (case, copies) = (cases[0], cases.len());
        if copies > 2 || cases[copies - 1] != case {
            return;
        }
        let simpler = simpler_than(case, shuffles);
        let (mut rest, mut size, mut work) = (&simpler[..], 1, Duration::ZERO);
        while !rest.is_empty() && work < SIMPLIFYING_WORK && !self.tries.are_spent() {
            let group = &rest[..size.min(rest.len())];
            let cases: Vec<_> = group.iter().flat_map(|&case| vec![case; copies]).collect();
            let Some(trial) = self.try_batch(Batch::of_cases(&self.best.test.answers, &cases))
            else {
                return;
            };
            work += trial.attempt.run.judged_time();
            if group.len() == 1 && self.best.fails_like(&trial) {
                self.best = trial;
                return;
            } else if group.len() > 1 && trial.attempt.verdict == self.verdict() {
                size = group.len() / 2;
            } else {
                rest = &rest[group.len()..];
                size *= 2;
            }
        }
    }

    fn confirm(&mut self) {
        let mut work = self.best.attempt.run.judged_time();
        for _ in 0..CONFIRMATIONS {
            if work > CONFIRMING_WORK || self.error.is_some() || self.is_flaky {
                return;
            }
            self.is_flaky = !self.offer_batch(self.best.test.clone()) && self.error.is_none();
            work += self.best.attempt.run.judged_time();
        }
    }
}

/// Simplest first: lower settings, then a shorter game.
fn simpler_than(case: PlainCase, shuffles: &Shuffles) -> Vec<PlainCase> {
    let mut probe = Probe::new(case.game);
    let mut length = |case: &PlainCase| probe.measure(case).map_or(0, |measures| measures.length());
    let mut games = Vec::new();
    for (index, setting) in case.game.settings.iter().enumerate().filter(|(_, it)| !it.is_rule()) {
        for lower in *setting.standard.start()..case.settings()[index] {
            let case = case.with_setting(index, lower);
            games.push((case, length(&case)));
        }
    }
    games.extend(shuffles.0.iter().map(|(case, measures)| (*case, measures.length())));
    let size = |&(case, length): &(PlainCase, u64)| (case.settings().to_vec(), length);
    let own_size = size(&(case, length(&case)));
    games.retain(|game| size(game) < own_size);
    games.sort_by_cached_key(size);
    games.into_iter().map(|(case, _)| case).collect()
}
