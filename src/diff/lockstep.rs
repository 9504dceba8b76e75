//! Compares the states that an engine showed in one game with the baseline's.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::model::Moves;

/// To confirm a cycle, an engine may show this many times the baseline's states, and a margin.
const OVERRUN_FACTOR: usize = 16;
const OVERRUN_MARGIN: usize = 100_000;
/// An engine that skips moves may show its first few states after the end of a short game, but it
/// does not show this many there and none before.
const TOO_MANY_LATE: u64 = 16;

/// How much lockstep really compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct StateCount {
    pub compared: u64,
    /// States of the game for whose moment the baseline has none.
    pub unmatched: u64,
}

impl StateCount {
    pub const NONE_MATCHED: &str =
        "no state that was shown has a match: are the moves numbered alike?";

    /// Whether states were shown in earnest, and not one could be compared.
    pub fn is_all_unmatched(self) -> bool {
        self.compared == 0 && self.unmatched >= TOO_MANY_LATE
    }
}

impl AddAssign for StateCount {
    fn add_assign(&mut self, more: Self) {
        self.compared = self.compared.saturating_add(more.compared);
        self.unmatched = self.unmatched.saturating_add(more.unmatched);
    }
}

/// The states of two plays of one game, matched by their moments.
pub(crate) struct Lockstep<'a> {
    /// The baseline's states, in the order of their moments.
    pub expected: &'a Moves,
    pub shown: &'a Moves,
    /// For each shown state that has a match, the index of the baseline's and then its own.
    pub pairs: Vec<(usize, usize)>,
    /// Whether the states of each pair are equal.
    pub agrees: Vec<bool>,
    /// States with no match, before the baseline's last moment and after it.
    stray: u64,
    late: u64,
    pub first_unmatched: Option<usize>,
}

impl<'a> Lockstep<'a> {
    /// An empty list for an engine's states, which stops one that shows them without end. A baseline
    /// that shows nothing says nothing of the game's length, and then no state is kept.
    pub fn room_beside(expected: &Moves) -> Moves {
        match expected.len() {
            0 => Moves::up_to(0),
            length => {
                Moves::up_to(OVERRUN_FACTOR * length + OVERRUN_MARGIN).with_room_for(2 * length)
            }
        }
    }

    pub fn new(expected: &'a Moves, shown: &'a Moves) -> Self {
        let moments = expected.moments();
        let mut pairs = Vec::with_capacity(shown.len());
        let (mut stray, mut late, mut first_unmatched) = (0, 0, None);
        let mut next = 0;
        for (own, moment) in shown.moments().iter().enumerate() {
            let is_next = moments.get(next) == Some(moment);
            match if is_next { Ok(next) } else { moments.binary_search(moment) } {
                Ok(at) => {
                    pairs.push((at, own));
                    next = at + 1;
                    continue;
                }
                Err(at) if at == moments.len() => late += 1,
                Err(_) => stray += 1,
            }
            first_unmatched.get_or_insert(own);
        }
        let agrees = expected.agreement(shown, &pairs);
        Self { expected, shown, pairs, agrees, stray, late, first_unmatched }
    }

    fn pairs_that(&self, agree: bool) -> impl Iterator<Item = (usize, usize)> {
        let pairs = self.pairs.iter().zip(&self.agrees);
        pairs.filter(move |(_, agrees)| **agrees == agree).map(|(&pair, _)| pair)
    }

    /// The earliest pair that differs.
    pub fn difference(&self) -> Option<(usize, usize)> {
        if self.agrees.contains(&false) { self.pairs_that(false).min() } else { None }
    }

    /// The indexes of the baseline's states that the engine showed alike.
    pub fn agreed(&self) -> impl Iterator<Item = usize> {
        self.pairs_that(true).map(|(at, _)| at)
    }

    /// Late states are play past the end, unless the engine showed no part of the game itself.
    pub fn count(&self) -> StateCount {
        let late = if self.pairs.is_empty() { self.late } else { 0 };
        StateCount { compared: self.pairs.len() as u64, unmatched: self.stray + late }
    }

    /// Whether the two engines number their moves differently. Either may skip moves, so it is not
    /// enough that most of the engine's states lack a match: half of the baseline's must too.
    pub fn is_misnumbered(&self) -> bool {
        let count = self.count();
        if count.is_all_unmatched() {
            return true;
        } else if self.stray <= count.compared {
            return false;
        }
        let latest = self.shown.moments().iter().max();
        let alongside = self.expected.moments().partition_point(|moment| Some(moment) <= latest);
        2 * count.compared <= alongside as u64
    }
}
