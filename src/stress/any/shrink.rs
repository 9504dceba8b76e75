//! Looks for a smaller input that fails in the same way: among further seeds, and then, if a
//! validator can tell which edits are legal, by editing the text.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use sha1_smol::{Digest, Sha1};

use super::cuts::{self, Cut};
use super::helpers::{HelperRole, Helpers, Test};
use super::tokens::{Number, Text, token_count};
use crate::diff::delta_debug;
use crate::model::Verdict;
use crate::stress::runner::Trial;
use crate::stress::shrinker::Shrinker;

const SEEDS_TRIED: usize = 400;
/// Editing gains more than seeds do, so where it can follow there are fewer.
const SEEDS_TRIED_BEFORE_EDITS: usize = 40;
/// If so many seeds all give inputs of one size, more will not give a smaller one.
const SEEDS_OF_ONE_SIZE: usize = 12;
/// A longer cut is passed over unless the validator lets its first, middle or last item go.
const FEW_ITEMS: usize = 4;
/// Listing the cuts of a long word takes some 300 times its size.
pub(super) const MAX_EDITED_BYTES: usize = 1 << 20;
const EDITED: &str = ", edited";

pub(super) struct Editor<'a, 'b> {
    helpers: &'a Helpers,
    shrinker: &'a mut Shrinker<'b, Test>,
    validated: FxHashMap<Digest, bool>,
    /// No edit is tried twice, so shrinking cannot go round.
    tried: FxHashSet<Digest>,
}

impl<'a, 'b> Editor<'a, 'b> {
    pub fn new(helpers: &'a Helpers, shrinker: &'a mut Shrinker<'b, Test>) -> Self {
        Self { helpers, shrinker, validated: FxHashMap::default(), tried: FxHashSet::default() }
    }

    /// `seeds` are the generator's that the search has not used.
    pub fn shrink(&mut self, seeds: impl Iterator<Item = u64>) -> Result<()> {
        if !self.offer(self.best().clone()) {
            self.shrinker.is_flaky = self.shrinker.error.is_none();
            return Ok(());
        }
        let helpers = self.helpers;
        let can_edit = helpers.has(HelperRole::Validator) && helpers.has(HelperRole::Reference);
        self.try_seeds(seeds.take(if can_edit { SEEDS_TRIED_BEFORE_EDITS } else { SEEDS_TRIED }))?;
        if can_edit && self.best().files.input.len() <= MAX_EDITED_BYTES && self.helpers_can_judge()
        {
            // A smaller number may allow a further cut, so cuts are tried again after them.
            while self.cut_something() || self.lower_numbers() {}
        }
        Ok(())
    }

    fn best(&self) -> &Test {
        &self.shrinker.best.test
    }

    /// Takes the test if the program fails on it in the same way.
    fn offer(&mut self, test: Test) -> bool {
        let tried = self.helpers.trial(self.shrinker.runner, test);
        self.take_if_alike(tried)
    }

    fn take_if_alike(&mut self, tried: Result<Trial<Test>>) -> bool {
        let trial = self.shrinker.spend(tried);
        let Some(trial) = trial.filter(|it| it.attempt.fails_like(&self.shrinker.best.attempt))
        else {
            return false;
        };
        self.shrinker.best = trial;
        true
    }

    fn try_seeds(&mut self, seeds: impl Iterator<Item = u64>) -> Result<()> {
        let tries = self.shrinker.tries;
        let size = |input: &[u8]| (token_count(input), input.len());
        let mut token_counts = FxHashSet::default();
        for (tried, seed) in seeds.take_while(|_| !tries.are_spent()).enumerate() {
            if tried == SEEDS_OF_ONE_SIZE && token_counts.len() == 1 {
                break;
            }
            let input = self.helpers.generate(seed)?;
            token_counts.insert(token_count(&input));
            if size(&input) < size(&self.best().files.input) {
                self.offer(self.helpers.test_of_generated(input, seed)?);
            }
        }
        Ok(())
    }

    /// A judge's test may be too large for a brute force, whose answers to edits would then be wrong.
    fn helpers_can_judge(&mut self) -> bool {
        let Test { files, source, origin, has_judges_answer, .. } = self.best().clone();
        // This also shows with which status the validator accepts.
        self.is_legal(&files.input);
        if !has_judges_answer {
            return true;
        }
        let answered = self.helpers.answered(files.input, source, origin);
        let verdict =
            answered.and_then(|it| self.helpers.verdict(self.best(), &it.files.answer, false));
        verdict.is_ok_and(|verdict| verdict <= Verdict::PE)
    }

    fn is_over(&self) -> bool {
        self.shrinker.tries.are_spent()
    }

    /// Anything but a validator's acceptance is a refusal.
    fn is_legal(&mut self, input: &[u8]) -> bool {
        let validate = || {
            self.shrinker.tries.spend(1);
            self.helpers.validate(input, "an edit").is_ok()
        };
        !self.is_over()
            && *self.validated.entry(Sha1::from(input).digest()).or_insert_with(validate)
    }

    /// The only way in which an edited input becomes the best. Anything that goes wrong with a
    /// helper here only rules the edit out.
    fn try_edit(&mut self, input: Vec<u8>) -> bool {
        if !self.tried.insert(Sha1::from(&input).digest()) || !self.is_legal(&input) {
            return false;
        }
        let origin = format!("{}{EDITED}", self.best().origin.trim_end_matches(EDITED));
        let test = self.helpers.answered(input, self.best().source, origin);
        let tried = test.and_then(|test| self.helpers.trial(self.shrinker.runner, test));
        tried.is_ok() && self.take_if_alike(tried)
    }

    fn cut_something(&mut self) -> bool {
        let input = self.best().files.input.clone();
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
        delta_debug(all, self.shrinker.tries, |kept| self.try_edit(cut.keeping(text, kept))).len()
            < size
    }

    /// Lowers each number in turn, with its equals or else alone.
    fn lower_numbers(&mut self) -> bool {
        let mut has_lowered = false;
        for index in 0.. {
            let input = self.best().files.input.clone();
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
