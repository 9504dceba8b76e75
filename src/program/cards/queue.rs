//! Cuts a plan's blocks into batches, whose sizes differ from run to run of the program.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use crate::isolate::lock;
use crate::model::{Case, Game, Source};
use crate::program::pace::Pace;
use crate::run::{Clock, Plan};

/// One batch in this many is tiny.
const TINY_ONE_IN: u64 = 8;
/// One in this many is long, and another is sized to a leak if there is one. Each costs seconds.
const LONG_ONE_IN: u64 = 16;
/// Tiny batches go round the sizes up to this.
const LARGEST_TINY: u64 = 3;

#[derive(Clone, Copy)]
pub(super) struct Queued<G> {
    pub case: Case<G>,
    pub source: Source,
}

pub(super) struct Queue<'a, G> {
    plan: &'a Plan<G>,
    next_block: AtomicU64,
    waiting: Mutex<VecDeque<Queued<G>>>,
}

impl<'a, G: Game> Queue<'a, G> {
    pub fn new(plan: &'a Plan<G>) -> Self {
        Self { plan, next_block: AtomicU64::new(0), waiting: Mutex::default() }
    }

    /// The next `size` cases, or as many as the plan has and the clock allows.
    pub fn take(&self, size: usize, clock: Clock) -> Vec<Queued<G>> {
        // Blocks are made outside the lock, since rare games take a while.
        while lock(&self.waiting).len() < size {
            let Some(block) = (self.plan.blocks)(self.next_block.fetch_add(1, SeqCst)) else {
                break;
            };
            let source = block.source;
            lock(&self.waiting).extend(block.cases.into_iter().map(|case| Queued { case, source }));
            if !clock.allows(source) {
                break;
            }
        }
        let mut waiting = lock(&self.waiting);
        if clock.is_spent() {
            waiting.retain(|queued| clock.allows(queued.source));
        }
        let size = size.min(waiting.len());
        waiting.drain(..size).collect()
    }
}

/// The number of cases for a run's batch `number`, counted from 0.
pub(super) fn batch_size(number: u64, pace: Pace) -> usize {
    if number == 1 {
        // The second is a pair, which is the least that shows state leaking from case to case.
        2
    } else if number.is_multiple_of(TINY_ONE_IN) {
        // Some faults need a case alone, and these runs tell the start-up too.
        (1 + number / TINY_ONE_IN % LARGEST_TINY) as usize
    } else if number % LONG_ONE_IN == LONG_ONE_IN / 2 - 1 {
        pace.leaking_size().unwrap_or(0).max(pace.usual_size())
    } else if number % LONG_ONE_IN == LONG_ONE_IN - 1 {
        pace.long_size()
    } else {
        pace.usual_size()
    }
}
