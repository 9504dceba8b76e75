//! Cuts a plan's drawn decks into batches, whose sizes follow the program's speed.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use super::answers::Answers;
use super::batch::{Batch, Deck};
use super::layout;
use crate::diff::isolate::lock;
use crate::model::{PlainCase, Rules, Source};
use crate::run::{Clock, Plan};
use crate::stress::batch_size::BatchSizer;

/// One batch in this many is tiny.
const TINY_ONE_IN: u64 = 8;
/// One in this many is long, and another is sized to a leak if there is one. Each costs seconds.
const LONG_ONE_IN: u64 = 16;
/// Tiny batches go round the sizes up to this.
const MAX_TINY: u64 = 3;
/// Batch `n` repeats its case number `n` times this. It is prime, so that the place varies.
const REPEAT_STRIDE: usize = 31;
/// This many of the longest games are run alone, to name the slowest deck.
const LONGEST_KEPT: usize = 5;
/// The naive engine answers the hard suite, the fresh blocks up to this one, and then one block in
/// so many. That number is prime, so that it meets every kind of block.
const FIRST_BLOCKS_BY_NAIVE: u64 = 12;
const BY_NAIVE_ONE_IN: u64 = 101;

/// What batches are drawn from.
pub(super) struct Drawing<'a> {
    pub plan: &'a Plan,
    pub rules: Rules,
    pub answers: &'a Arc<Answers>,
    pub cases_may_wrap: bool,
}

/// What one search has handed out and seen so far.
#[derive(Default)]
pub(crate) struct Supply {
    next_block: AtomicU64,
    next_batch: AtomicU64,
    waiting: Mutex<VecDeque<Deck>>,
    /// Set once the hard suite is all handed out.
    pub(super) is_past_the_suite: AtomicBool,
    pub(super) has_begun_the_long_run: AtomicBool,
    /// The number of decks in the long run, once it has passed.
    pub(super) long_run: AtomicU64,
    /// The longest games and their lengths, longest first.
    longest: Mutex<Vec<(u64, PlainCase)>>,
    timed_alone: AtomicU64,
}

impl Supply {
    /// A batch of two or more gives one deck twice in a row, which shows state that leaks.
    pub(super) fn next_batch(
        &self,
        Drawing { plan, rules, answers, cases_may_wrap }: Drawing,
        sizer: BatchSizer,
        max_size: usize,
        clock: Clock,
    ) -> Option<Batch> {
        let number = self.next_batch.fetch_add(1, SeqCst);
        let size = batch_size(number, sizer).min(max_size);
        let mut decks = self.take((plan, rules, answers), (size - 1).max(1), clock);
        if decks.last()?.source != Some(Source::HardSuite) {
            self.is_past_the_suite.store(true, SeqCst);
        }
        if size > 1 {
            let at = number as usize * REPEAT_STRIDE % decks.len();
            decks.insert(at, Deck::on_one_line(decks[at].case, None));
        }
        if cases_may_wrap {
            layout::vary(&mut decks, number);
        }
        Some(Batch::new(answers, decks))
    }

    /// The next `count` decks, or as many as the plan has and the clock allows.
    fn take(
        &self,
        (plan, rules, answers): (&Plan, Rules, &Answers),
        count: usize,
        clock: Clock,
    ) -> Vec<Deck> {
        // Blocks are made outside the lock, since rare games take a while.
        while lock(&self.waiting).len() < count {
            let nth = self.next_block.fetch_add(1, SeqCst);
            let Some(block) = (plan.blocks)(nth) else { break };
            if block.source == Source::HardSuite
                || nth < FIRST_BLOCKS_BY_NAIVE
                || nth.is_multiple_of(BY_NAIVE_ONE_IN)
            {
                answers.ask_naive(block.cases.iter().map(|&case| rules.first(case)).collect());
            }
            let deck = |&case| Deck::on_one_line(rules.first(case), Some(block.source));
            lock(&self.waiting).extend(block.cases.iter().map(deck));
            if !clock.allows(block.source) {
                break;
            }
        }
        let mut waiting = lock(&self.waiting);
        if clock.is_spent() {
            waiting.retain(|deck| deck.source.is_some_and(|source| clock.allows(source)));
        }
        let count = count.min(waiting.len());
        waiting.drain(..count).collect()
    }

    pub(super) fn keep_if_long(&self, length: u64, case: PlainCase) {
        let longest = &mut *lock(&self.longest);
        if !longest.contains(&(length, case)) {
            longest.insert(longest.partition_point(|&(other, _)| other >= length), (length, case));
            longest.truncate(LONGEST_KEPT);
        }
    }

    /// Each of the longest games in turn, and then no more.
    pub(super) fn next_long_game(&self, answers: &Arc<Answers>) -> Option<Batch> {
        let nth = self.timed_alone.fetch_add(1, SeqCst) as usize;
        let (_, case) = *lock(&self.longest).get(nth)?;
        Some(Batch::of_cases(answers, &[case]))
    }
}

/// The number of cases for a search's batch `number`, counted from 0.
fn batch_size(number: u64, sizer: BatchSizer) -> usize {
    if number == 1 {
        // The second is a pair, which is the least that shows state leaking from case to case.
        2
    } else if number.is_multiple_of(TINY_ONE_IN) {
        // Some faults need a case alone, and these runs tell the start-up too.
        (1 + number / TINY_ONE_IN % MAX_TINY) as usize
    } else if number % LONG_ONE_IN == LONG_ONE_IN / 2 - 1 {
        sizer.leaking_size().unwrap_or(0).max(sizer.default_size())
    } else if number % LONG_ONE_IN == LONG_ONE_IN - 1 {
        sizer.long_size()
    } else {
        sizer.default_size()
    }
}
