//! Makes a failing run short, and then simple to read.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::arguments::log_uniform;
use super::edit::edit;
use super::kinds::Kinds;
use super::listing::{folded, texts};
use super::play::Fault;
use crate::diff::{Tries, delta_debug};
use crate::model::Operation;

/// One removal often needs an argument elsewhere to change with it.
const MAX_EDITS_AT_ONCE: usize = 3;
/// Random edits end when this many in a row have gained nothing.
const PATIENCE: usize = 10_000;

pub(super) struct Shrinker<'a> {
    pub kinds: &'a Kinds,
    pub tries: &'a Tries,
    /// Plays a run, and spends the tries.
    pub fails: &'a dyn Fn(&[Operation]) -> Option<Fault>,
    /// Hears of each smaller fault, in case a later try takes the thread with it.
    pub found: &'a dyn Fn(&Fault),
    pub best: Fault,
}

impl Shrinker<'_> {
    pub fn run(mut self) -> Fault {
        self.bisect();
        self.drop_kinds();
        self.drop_stretches();
        self.edit_at_random();
        self.bisect();
        self.best
    }

    /// Ends the run at its first wrong step, so that the contents are right just before. The report
    /// says that, so this goes on when the tries are spent.
    fn bisect(&mut self) {
        self.take_if_it_fails(&[]);
        let mut right = 0;
        while right + 1 < self.best.operations.len() {
            let middle = right.midpoint(self.best.operations.len());
            if !self.take_if_it_fails(&self.best.operations.clone()[..middle]) {
                right = middle;
            }
        }
    }

    /// Most kinds have no part in a fault, and they are spread all over the run.
    fn drop_kinds(&mut self) {
        for kind in &self.kinds.all {
            let mut rest = self.best.operations.clone();
            let last = rest.pop();
            rest.retain(|operation| self.kinds.find(operation).is_none_or(|its| its.id != kind.id));
            rest.extend(last);
            if rest.len() < self.best.operations.len() {
                self.take_if_it_fails(&rest);
            }
        }
    }

    fn drop_stretches(&mut self) {
        let (run, tries) = (self.best.operations.clone(), self.tries);
        delta_debug(run, tries, |rest| self.take_if_it_fails(rest));
    }

    fn edit_at_random(&mut self) {
        let (rng, mut in_vain) = (&mut Rng::with_seed(0), 0);
        let mut size = self.size(&self.best.operations);
        while in_vain < PATIENCE && !self.best.operations.is_empty() && !self.tries.are_spent() {
            let mut edited = self.best.operations.clone();
            for _ in 0..log_uniform(rng, MAX_EDITS_AT_ONCE) {
                if !edited.is_empty() {
                    edit(self.kinds, rng, &mut edited);
                }
            }
            in_vain += 1;
            if edited == self.best.operations {
                continue;
            }
            let Some(fault) = (self.fails)(&edited) else { continue };
            // An edit that leaves the size as it is may open the way for one that gains.
            let new_size = self.size(&fault.operations);
            if new_size <= size {
                in_vain = if new_size < size { 0 } else { in_vain };
                size = new_size;
                self.take(fault);
            }
        }
    }

    fn take_if_it_fails(&mut self, run: &[Operation]) -> bool {
        let Some(fault) = (self.fails)(run) else { return false };
        if fault.operations.len() < self.best.operations.len() {
            self.take(fault);
        }
        true
    }

    fn take(&mut self, fault: Fault) {
        (self.found)(&fault);
        self.best = fault;
    }

    fn size(&self, run: &[Operation]) -> Size {
        let text = folded(&texts(&self.kinds.pair, run)).concat();
        let odd_characters = BTreeSet::from_iter(text.chars().filter(|it| !it.is_ascii())).len();
        Size { operations: run.len(), bytes_to_read: text.len(), odd_characters }
    }
}

/// The earlier a field, the more it counts.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Size {
    operations: usize,
    bytes_to_read: usize,
    odd_characters: usize,
}
