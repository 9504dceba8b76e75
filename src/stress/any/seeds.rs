//! The generator's seeds that a search has used, and the inputs that they gave.

use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::helpers::Helpers;
use crate::diff::isolate::lock;
use crate::report::Report;
use crate::text::grouped;

/// If fewer seeds than this give one input, it may be by chance.
const MIN_SEEDS_JUDGED: u64 = 6;
/// A generator that goes by the clock gives one input for both of these seeds when it is asked
/// again, so it cannot repeat the two.
const SEEDS_REPEATED: usize = 2;

#[derive(Default)]
pub(crate) struct Seeds {
    next: AtomicU64,
    hasher: RandomState,
    seen: Mutex<Seen>,
}

/// Inputs are known by their hashes.
#[derive(Default)]
struct Seen {
    seeds: u64,
    inputs: FxHashSet<u64>,
    latest: Option<u64>,
    /// How many seeds gave the same input as the one before.
    echoes: u64,
    /// The first few different inputs, with their seeds.
    first: Vec<(u64, u64)>,
}

impl Seeds {
    /// Counts from 0.
    pub(super) fn take_number(&self) -> u64 {
        self.next.fetch_add(1, SeqCst)
    }

    /// Takes note of an input, and tells whether no seed has given it before.
    pub(super) fn is_new(&self, seed: u64, input: &[u8]) -> bool {
        let (hash, seen) = (self.hasher.hash_one(input), &mut *lock(&self.seen));
        seen.seeds += 1;
        seen.echoes += u64::from(seen.latest.replace(hash) == Some(hash));
        let is_new = seen.inputs.insert(hash);
        if is_new && seen.first.len() < SEEDS_REPEATED {
            seen.first.push((seed, hash));
        }
        is_new
    }

    /// A generator that ignores its seed gets a gap if that leaves little tested, and else a note.
    pub(super) fn doubt_the_generator(&self, helpers: &Helpers, report: &mut Report) -> Result<()> {
        let Seen { seeds, inputs, echoes, first, .. } = &*lock(&self.seen);
        let mut is_repeatable = true;
        for &(seed, hash) in first {
            is_repeatable &= self.hasher.hash_one(&helpers.generate(seed)?[..]) == hash;
        }
        // Even a tossed coin changes every other time.
        let mostly_echoes = *seeds >= MIN_SEEDS_JUDGED && 3 * echoes > 2 * seeds;
        let cause = "the generator ignores the seed in its argument";
        if mostly_echoes && (inputs.len() == 1 || !is_repeatable) {
            let (inputs, seeds) = (grouped(inputs.len() as u64), grouped(*seeds));
            report.add_gap(format!(
                "{cause}, or goes by the clock: it gives the same input for different seeds, {inputs} in all for {seeds}"
            ));
        } else if !is_repeatable {
            report.notes.push(format!(
                "{cause}: it gives different inputs for the same seed, so a run cannot be repeated"
            ));
        }
        Ok(())
    }
}
