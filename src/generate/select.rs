//! Chooses a hard suite from an archive, and puts it in order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::archive::{Archive, CELL_BITS, Holder};
use super::climb::Probe;
use super::suite::{Entry, HIGHEST, LOWEST, SPREAD};
use crate::model::measure::{Key, bucket};
use crate::model::{Measures, PlainGame};

/// As many as the oracle plays in a second or two.
pub(super) const MAX_DECKS: usize = 2000;
/// A step of this many bits is one exact value.
const EXACT: u32 = u64::BITS;
/// Headline measures get steps that are this many bits finer at each turn.
const HEADLINE_HEAD_START: u32 = 3;

/// The values of one measure that share their top `bits` bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Step {
    key: Key,
    bits: u32,
    start: u64,
}

impl Step {
    fn of(key: Key, value: u64, bits: u32) -> Self {
        Self { key, bits, start: bucket(value, bits) }
    }
}

/// Every step that a game falls in, from the coarsest to its exact values.
fn steps_reached(measures: &Measures) -> impl Iterator<Item = Step> {
    measures.values.iter().flat_map(|&(key, value)| {
        (1..=CELL_BITS).chain([EXACT]).map(move |bits| Step::of(key, value, bits))
    })
}

/// A deck that is worth a place, unless a chosen one is already in its step.
struct Candidate {
    reason: &'static str,
    step: Step,
    holder: Holder,
}

impl Candidate {
    fn new(reason: &'static str, key: Key, bits: u32, holder: Holder) -> Self {
        Self { reason, step: Step::of(key, holder.value, bits), holder }
    }
}

/// At most [`MAX_DECKS`]: both records of every measure, then ever finer steps between them. A
/// step that a chosen deck already falls in is passed over, so the room goes to rare values.
pub(crate) fn select(archive: &Archive) -> Vec<Entry> {
    let mut probe = Probe::new(archive.game);
    let mut covered = FxHashSet::default();
    let mut suite = Vec::new();
    for Candidate { reason, step, holder } in candidates(archive) {
        if suite.len() < MAX_DECKS && !covered.contains(&step) {
            if let Some(measures) = probe.measure(&holder.case) {
                covered.extend(steps_reached(measures));
            }
            suite.push(Entry::new(reason, step.key, holder.value, holder.case));
        }
    }
    most_varied_first(archive.game, suite)
}

/// The most wanted first.
fn candidates(archive: &Archive) -> Vec<Candidate> {
    let columns = archive.columns();
    let mut candidates = Vec::new();
    for &(key, column) in &columns {
        candidates.push(Candidate::new(HIGHEST, key, EXACT, column.highest()));
    }
    for &(key, column) in &columns {
        candidates.push(Candidate::new(LOWEST, key, EXACT, column.lowest));
    }
    let mut spread = Vec::new();
    for &(key, column) in &columns {
        let head_start = if archive.game.headline_measures.contains(&key.name) {
            HEADLINE_HEAD_START
        } else {
            0
        };
        for bits in 1..=CELL_BITS {
            for (rank, &holder) in column.cells.values().rev().enumerate() {
                let order = (bits.saturating_sub(head_start), rank, Reverse(bits));
                spread.push((order, Candidate::new(SPREAD, key, bits, holder)));
            }
        }
    }
    spread.sort_by_key(|&(order, _)| order);
    candidates.extend(spread.into_iter().map(|(_, candidate)| candidate));
    candidates
}

/// Orders a suite so that a run which is cut short has met as many kinds of game as it could: each
/// deck is the one that adds most to those before it. The order given makes no difference.
fn most_varied_first(game: &'static PlainGame, mut suite: Vec<Entry>) -> Vec<Entry> {
    suite.sort_by_cached_key(ToString::to_string);
    let mut probe = Probe::new(game);
    let measure = |entry: &Entry| probe.measure(&entry.case).cloned().unwrap_or_default();
    let measured: Vec<Measures> = suite.iter().map(measure).collect();
    let mut worth_left = worth_of_steps(game, &measured);

    // What a deck adds can only fall, so one that is on top by an up-to-date figure is the best.
    let mut queue: BinaryHeap<_> = (0..suite.len()).map(|at| (u64::MAX, Reverse(at))).collect();
    let mut ordered = Vec::new();
    while let Some((earlier_gain, Reverse(at))) = queue.pop() {
        let gain = steps_reached(&measured[at]).filter_map(|step| worth_left.get(&step)).sum();
        if gain < earlier_gain {
            queue.push((gain, Reverse(at)));
            continue;
        }
        for step in steps_reached(&measured[at]) {
            worth_left.remove(&step);
        }
        ordered.push(suite[at].clone());
    }
    ordered
}

/// A step is worth twice as much as one that is half as wide. A record is worth as much as the
/// widest step, since a limit that any deck passes, the record passes too; a headline's, far more.
fn worth_of_steps(game: &PlainGame, measured: &[Measures]) -> FxHashMap<Step, u64> {
    const WIDEST: u64 = 1 << (CELL_BITS - 1);
    const HEADLINE_RECORD: u64 = 64 * WIDEST;
    let mut worth = FxHashMap::default();
    let mut records: FxHashMap<Key, [u64; 2]> = FxHashMap::default();
    for step in measured.iter().flat_map(steps_reached) {
        if step.bits == EXACT {
            let [lowest, highest] = records.entry(step.key).or_insert([step.start; 2]);
            *lowest = step.start.min(*lowest);
            *highest = step.start.max(*highest);
        } else {
            worth.insert(step, WIDEST >> (step.bits - 1));
        }
    }
    for (key, values) in records {
        let record =
            if game.headline_measures.contains(&key.name) { HEADLINE_RECORD } else { WIDEST };
        worth.extend(values.map(|value| (Step::of(key, value, EXACT), record)));
    }
    worth
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{HitOrMiss, TenTwentyThirty};
    use crate::generate::suite;

    fn check_order<G: crate::Game>(folder: &str) {
        let game = PlainGame::of::<G>();
        let ordered = suite::to_text(&most_varied_first(game, suite::embedded(game)));
        if std::env::var_os("REORDER_SUITES").is_some() {
            return std::fs::write(format!("src/games/{folder}/search/hard-suite.txt"), ordered)
                .unwrap();
        }
        assert!(
            ordered.lines().eq(G::HARD_SUITE.lines()),
            "the suite is out of order; renew it with `REORDER_SUITES=1 cargo test --lib varied`"
        );
    }

    #[test]
    fn the_built_in_suites_have_the_most_varied_decks_first() {
        check_order::<TenTwentyThirty>("ten_twenty_thirty");
        check_order::<HitOrMiss>("hit_or_miss");
    }
}
