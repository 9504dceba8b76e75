//! What the threads of a run have in common.

use std::iter::Peekable;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};

use super::log::FindingLog;
use super::{Campaign, Plan};
use crate::diff::isolate::{interrupted, is_dying, lock};
use crate::model::{Block, Game};

pub(super) struct Session<G: Game> {
    pub campaign: Campaign<G>,
    pub plan: Plan<G>,
    pub findings: FindingLog<G>,
    pub cases_played: AtomicU64,
    pub suite_played: AtomicU64,
    /// The number of the next round of screening.
    pub next_screened: AtomicU64,
    stop: AtomicBool,
    next_block: AtomicU64,
    unplayed_first: Mutex<Peekable<std::vec::IntoIter<Block<G>>>>,
}

/// Saved findings go first and alone, so that a fault which they show is not saved again.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    First,
    Main,
}

impl<G: Game> Session<G> {
    pub fn new(campaign: Campaign<G>, mut plan: Plan<G>) -> Self {
        Self {
            unplayed_first: Mutex::new(std::mem::take(&mut plan.first).into_iter().peekable()),
            campaign,
            plan,
            findings: FindingLog::new(),
            cases_played: AtomicU64::new(0),
            suite_played: AtomicU64::new(0),
            next_screened: AtomicU64::new(0),
            stop: AtomicBool::new(false),
            next_block: AtomicU64::new(0),
        }
    }

    /// A block or two that no thread has taken, and their number. A finding's small case and its
    /// original go to one thread, so that the small one is always the one reported.
    pub fn take_blocks(&self, phase: Phase) -> Option<(Vec<Block<G>>, u64)> {
        match phase {
            Phase::First => {
                let unplayed = &mut *lock(&self.unplayed_first);
                let first = unplayed.next()?;
                let second = unplayed.next_if(|second| second.file == first.file);
                Some(([first].into_iter().chain(second).collect(), 0))
            }
            Phase::Main => {
                let number = self.next_block.fetch_add(1, SeqCst);
                Some((vec![(self.plan.blocks)(number)?], number))
            }
        }
    }

    pub fn stop(&self) {
        self.stop.store(true, SeqCst);
    }

    /// An engine that kills the process stops every run in it, and not only its own.
    pub fn is_stopped(&self) -> bool {
        self.stop.load(SeqCst) || interrupted() || is_dying()
    }
}
