//! Looks for a smaller input that fails in the same way: among further seeds, and then, if a
//! validator can tell which edits are legal, by editing the text.

use std::time::{Duration, Instant};

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use sha1_smol::{Digest, Sha1};

use super::cuts::{self, Cut};
use super::tokens::{Number, Text, token_count};
use super::{AnyProblem, Role};
use crate::compare::fewest;
use crate::isolate::interrupted;
use crate::model::Shard;
use crate::program::problem::{Problem, Test};
use crate::program::runner::{Attempt, Runner};

const SEEDS_TIME: Duration = Duration::from_secs(3);
/// Editing gains more than seeds do, so where it can follow they get less.
const SEEDS_TIME_BEFORE_EDITS: Duration = Duration::from_secs(1);
const EDITING_TIME: Duration = Duration::from_secs(14);
/// A longer cut is passed over unless the validator lets its first, middle or last item go.
const FEW_ITEMS: usize = 4;
/// Listing the cuts of a long word takes some 300 times its size.
const MOST_EDITED_BYTES: usize = 1 << 20;
const EDITED: &str = ", edited";

pub(super) struct Counterexample {
    pub test: Test,
    pub attempt: Attempt,
}

pub(super) struct Shrinker<'a> {
    problem: &'a AnyProblem<'a>,
    runner: &'a Runner<'a>,
    /// The smallest so far. It stands even if shrinking is interrupted.
    pub best: Counterexample,
    pub first_tokens: u64,
    pub is_flaky: bool,
    deadline: Instant,
    validated: FxHashMap<Digest, bool>,
    /// No edit is tried twice, so shrinking cannot go round.
    tried: FxHashSet<Digest>,
}

impl<'a> Shrinker<'a> {
    pub fn new(problem: &'a AnyProblem<'a>, runner: &'a Runner<'a>, best: Counterexample) -> Self {
        let (first_tokens, deadline) = (token_count(&best.test.input), Instant::now());
        let (validated, tried) = (FxHashMap::default(), FxHashSet::default());
        Self { problem, runner, best, first_tokens, is_flaky: false, deadline, validated, tried }
    }

    /// The generator's inputs from number `next` on have not been tried.
    pub fn shrink(&mut self, next: Option<u64>) -> Result<()> {
        self.is_flaky = !self.offer(self.best.test.clone())?;
        if self.is_flaky {
            return Ok(());
        }
        let helpers = &self.problem.helpers;
        let can_edit = helpers.has(Role::Validator) && helpers.has(Role::Reference);
        if let Some(next) = next {
            self.try_seeds(next, if can_edit { SEEDS_TIME_BEFORE_EDITS } else { SEEDS_TIME })?;
        }
        self.deadline = Instant::now() + EDITING_TIME;
        // A smaller number may allow a further cut, so cuts are tried again after them.
        let can_edit = can_edit && self.best.test.input.len() <= MOST_EDITED_BYTES;
        while can_edit && (self.cut_something() || self.lower_numbers()) {}
        Ok(())
    }

    /// Takes the test if the program fails on it in the same way.
    fn offer(&mut self, test: Test) -> Result<bool> {
        let attempt = self.problem.attempt(self.runner, &test, self.runner.timeout)?;
        let is_same = attempt.fails_like(&self.best.attempt);
        if is_same {
            self.best = Counterexample { test, attempt };
        }
        Ok(is_same)
    }

    fn try_seeds(&mut self, next: u64, time: Duration) -> Result<()> {
        let (helpers, started) = (&self.problem.helpers, Instant::now());
        let shard = self.problem.header.shard.unwrap_or(Shard::WHOLE);
        let size = |input: &[u8]| (token_count(input), input.len());
        for nth in (next..).take_while(|_| started.elapsed() < time) {
            let seed = self.problem.seed(shard.pick(nth));
            let input = helpers.generate(seed)?;
            if size(&input) < size(&self.best.test.input) {
                self.offer(helpers.test_of_generated(input, seed)?)?;
            }
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        Instant::now() >= self.deadline || interrupted()
    }

    /// Anything but a validator's acceptance is a refusal.
    fn is_legal(&mut self, input: &[u8]) -> bool {
        let helpers = &self.problem.helpers;
        let validate =
            || helpers.has(Role::Validator) && helpers.validate(input, "an edit").is_ok();
        !self.is_over()
            && *self.validated.entry(Sha1::from(input).digest()).or_insert_with(validate)
    }

    /// The only way in which an edited input becomes the best. Anything that goes wrong with a
    /// helper here only rules the edit out.
    fn try_edit(&mut self, input: Vec<u8>) -> bool {
        if !self.tried.insert(Sha1::from(&input).digest()) || !self.is_legal(&input) {
            return false;
        }
        let origin = format!("{}{EDITED}", self.best.test.origin.trim_end_matches(EDITED));
        let test = self.problem.helpers.answered(input, origin);
        test.and_then(|test| self.offer(test)).unwrap_or(false)
    }

    fn cut_something(&mut self) -> bool {
        let input = self.best.test.input.clone();
        let text = Text::new(&input);
        for line in 0..text.lines.len() {
            if self.is_over() {
                return false;
            } else if cuts::from_line(&text, line).iter().any(|cut| self.try_cut(&text, cut)) {
                return true;
            }
        }
        self.try_cut(&text, &cuts::any_lines(&text))
    }

    fn try_cut(&mut self, text: &Text, cut: &Cut) -> bool {
        let size = cut.items.len();
        let all = Vec::from_iter(0..size);
        let without = |item: usize| cut.keeping(text, &[&all[..item], &all[item + 1..]].concat());
        let mut may_go = |item| self.is_legal(&without(item));
        if size > FEW_ITEMS && !(may_go(size - 1) || may_go(size / 2) || may_go(0)) {
            return false;
        }
        fewest(all, self.deadline, |kept| self.try_edit(cut.keeping(text, kept))).len() < size
    }

    /// Lowers each number in turn, with its equals or else alone.
    fn lower_numbers(&mut self) -> bool {
        let mut has_lowered = false;
        for index in 0.. {
            let input = self.best.test.input.clone();
            let text = Text::new(&input);
            let Some(number) = text.numbers.get(index).filter(|_| !self.is_over()) else { break };
            has_lowered |= self.lower(&text, number, true) || self.lower(&text, number, false);
        }
        has_lowered
    }

    /// To 0 or 1, or else by bisection.
    fn lower(&mut self, text: &Text, number: &Number, everywhere: bool) -> bool {
        let mut lower = |size| self.try_edit(text.with_size(number, size, everywhere));
        let (mut passing, mut failing) = (1, number.value.unsigned_abs());
        if (0..failing.min(2)).any(&mut lower) {
            return true;
        }
        while passing + 1 < failing {
            let middle = passing.midpoint(failing);
            if lower(middle) { failing = middle } else { passing = middle }
        }
        failing < number.value.unsigned_abs()
    }
}
