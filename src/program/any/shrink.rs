//! Looks for a smaller input that fails in the same way: among further seeds, and then, if a
//! validator can tell which edits are legal, by editing the text.

use std::time::{Duration, Instant};

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::AnyProblem;
use super::cuts::{self, Cut, Text};
use super::search::word_count;
use crate::compare::fewest;
use crate::isolate::interrupted;
use crate::model::Shard;
use crate::program::problem::Test;
use crate::program::runner::{Attempt, Runner};

const SEEDS_TIME: Duration = Duration::from_secs(3);
/// Editing gains more than seeds do, so where it can follow they get less.
const SEEDS_TIME_BEFORE_EDITS: Duration = Duration::from_secs(1);
const EDITING_TIME: Duration = Duration::from_secs(14);
/// A cut is passed over unless the validator accepts the loss of one of this many of its items.
const PROBES: usize = 3;
/// So few items are cheap to try without a probe.
const FEW_ITEMS: usize = 4;
/// Listing the cuts of a long word takes some 300 times its size.
const MOST_EDITED_BYTES: usize = 1 << 20;
const EDITED: &str = ", edited";

pub(super) struct Counterexample {
    pub test: Test,
    pub attempt: Attempt,
    pub checker_words: Vec<u8>,
}

pub(super) struct Shrinker<'a> {
    problem: &'a AnyProblem<'a>,
    runner: &'a Runner<'a>,
    /// The smallest so far. It stands even if shrinking is interrupted.
    pub best: Counterexample,
    pub is_flaky: bool,
    deadline: Instant,
    tried: FxHashMap<sha1_smol::Digest, Edit>,
}

#[derive(Clone, Copy, PartialEq)]
enum Edit {
    Refused,
    /// It is a legal input, which the program does not fail on in the same way.
    Legal,
    Kept,
}

impl<'a> Shrinker<'a> {
    pub fn new(problem: &'a AnyProblem<'a>, runner: &'a Runner<'a>, best: Counterexample) -> Self {
        let (deadline, tried) = (Instant::now(), FxHashMap::default());
        Self { problem, runner, best, is_flaky: false, deadline, tried }
    }

    /// The generator's inputs from number `next` on have not been tried.
    pub fn shrink(&mut self, next: Option<u64>) -> Result<()> {
        self.is_flaky = !self.offer(self.best.test.clone())?;
        if self.is_flaky {
            return Ok(());
        }
        let helpers = &self.problem.helpers;
        let can_edit = helpers.validator.is_some() && helpers.reference.is_some();
        if let Some(next) = next {
            self.try_seeds(next, if can_edit { SEEDS_TIME_BEFORE_EDITS } else { SEEDS_TIME })?;
        }
        self.deadline = Instant::now() + EDITING_TIME;
        // A smaller number may allow a further cut, so cuts are tried again after each.
        let can_edit = can_edit && self.best.test.input.len() <= MOST_EDITED_BYTES;
        while can_edit && (self.cut_something() || self.lower_a_number()) {}
        Ok(())
    }

    /// Takes the test if the program fails on it in the same way.
    fn offer(&mut self, test: Test) -> Result<bool> {
        let (attempt, checker_words) =
            self.problem.judge(self.runner, &test, self.runner.timeout)?;
        let is_same = attempt.fails_like(&self.best.attempt);
        if is_same {
            self.best = Counterexample { test, attempt, checker_words };
        }
        Ok(is_same)
    }

    fn try_seeds(&mut self, next: u64, time: Duration) -> Result<()> {
        let (helpers, started) = (&self.problem.helpers, Instant::now());
        let shard = self.problem.header.shard.unwrap_or(Shard::WHOLE);
        let size = |input: &[u8]| (word_count(input), input.len());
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

    /// The only way in which an edited input becomes the best. Anything that goes wrong with a
    /// helper here only rules the edit out.
    fn try_edit(&mut self, input: Vec<u8>) -> Edit {
        let digest = sha1_smol::Sha1::from(&input).digest();
        if let Some(&earlier) = self.tried.get(&digest) {
            return earlier;
        }
        let helpers = &self.problem.helpers;
        let origin = format!("{}{EDITED}", self.best.test.origin.trim_end_matches(EDITED));
        let Some(validator) = helpers.validator.as_ref().filter(|_| !self.is_over()) else {
            return Edit::Refused;
        };
        if validator.validate(&input, &origin).is_err() {
            self.tried.insert(digest, Edit::Refused);
            return Edit::Refused;
        }
        // No edit is kept twice, so shrinking cannot go round.
        self.tried.insert(digest, Edit::Legal);
        match helpers.answered(input, origin).and_then(|test| self.offer(test)) {
            Ok(true) => Edit::Kept,
            _ => Edit::Legal,
        }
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
        let all: Vec<_> = (0..cut.items.len()).collect();
        let deadline = self.deadline;
        let mut has_cut = false;
        let mut try_keeping = |kept: &[usize]| {
            let edit = self.try_edit(cut.keeping(text, kept));
            has_cut |= edit == Edit::Kept;
            edit
        };
        let mut items = all.clone();
        if all.len() > FEW_ITEMS {
            let places = (0..PROBES).rev().map(|probe| probe * (all.len() - 1) / (PROBES - 1));
            let mut is_legal = false;
            for rest in places.map(|place| [&all[..place], &all[place + 1..]].concat()) {
                let edit = try_keeping(&rest);
                if edit == Edit::Kept {
                    items = rest;
                }
                is_legal = edit != Edit::Refused;
                if is_legal {
                    break;
                }
            }
            if !is_legal {
                return false;
            }
        }
        fewest(items, deadline, |kept| try_keeping(kept) == Edit::Kept);
        has_cut
    }

    /// Lowers the first number that can be, as far as it can.
    fn lower_a_number(&mut self) -> bool {
        let input = self.best.test.input.clone();
        let text = Text::new(&input);
        for number in text.numbers() {
            for everywhere in [true, false] {
                let mut lower = |size: u64| {
                    self.try_edit(text.with_number_of_size(&number, size, everywhere)) == Edit::Kept
                };
                let (mut passing, mut failing) = (1, number.value.unsigned_abs());
                if (0..failing.min(2)).any(&mut lower) {
                    return true;
                }
                while passing + 1 < failing {
                    let middle = passing.midpoint(failing);
                    if lower(middle) { failing = middle } else { passing = middle }
                }
                if failing < number.value.unsigned_abs() {
                    return true;
                }
            }
            if self.is_over() {
                break;
            }
        }
        false
    }
}
