//! Compares the states that an engine shows in one game with the baseline's.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::detail::Detail;
use super::isolate::cut_short;
use super::moments::index_at;
use super::side_by_side::rows_alone;
use crate::model::State;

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

/// The earliest state that differs.
pub(super) struct Difference<S> {
    /// The index of the baseline's state.
    pub at: usize,
    pub shown: S,
}

pub(super) struct Lockstep<'a, S> {
    /// The baseline's states, by moment.
    pub expected: &'a [S],
    pub agreed: Vec<bool>,
    /// Where the next state's match most likely is.
    next: usize,
    states_allowed: usize,
    compared: u64,
    /// States with no match, before the baseline's last moment and after it.
    stray: u64,
    late: u64,
    latest_moment: u64,
    pub first_unmatched: Option<S>,
    pub difference: Option<Difference<S>>,
}

impl<'a, S: State> Lockstep<'a, S> {
    pub fn new(expected: &'a [S]) -> Self {
        Self {
            expected,
            agreed: vec![false; expected.len()],
            next: 0,
            states_allowed: OVERRUN_FACTOR * expected.len() + OVERRUN_MARGIN,
            compared: 0,
            stray: 0,
            late: 0,
            latest_moment: 0,
            first_unmatched: None,
            difference: None,
        }
    }

    /// Takes the engine's next state. It stops an engine that never ends, so call it in `protect`.
    pub fn see(&mut self, state: &S) {
        // A baseline that shows nothing says nothing about the game's length either.
        let Some(last) = self.expected.last() else { return };
        if self.states_allowed == 0 {
            cut_short();
        }
        self.states_allowed -= 1;
        let moment = state.moment();
        self.latest_moment = self.latest_moment.max(moment);

        let Some(at) = index_at(self.expected, moment, self.next) else {
            if moment > last.moment() {
                self.late += 1;
            } else {
                self.stray += 1;
            }
            self.first_unmatched.get_or_insert_with(|| state.clone());
            return;
        };
        self.compared += 1;
        self.next = at + 1;
        if self.expected[at] == *state {
            self.agreed[at] = true;
        } else if self.difference.as_ref().is_none_or(|known| at < known.at) {
            self.difference = Some(Difference { at, shown: state.clone() });
        }
    }

    /// Late states are play past the end, unless the engine showed no part of the game itself.
    pub fn count(&self) -> StateCount {
        let late = if self.compared == 0 { self.late } else { 0 };
        StateCount { compared: self.compared, unmatched: self.stray + late }
    }

    /// Whether the two engines number their moves differently. Either may skip moves, so most of
    /// the engine's states must lack a match, and so must half of the baseline's up to there.
    pub fn is_misnumbered(&self) -> bool {
        let alongside = self.expected.partition_point(|state| state.moment() <= self.latest_moment);
        self.count().is_all_unmatched()
            || (self.stray > self.compared && 2 * self.compared <= alongside as u64)
    }

    /// The last state before index `end` that both showed alike, laid out; or nothing.
    pub fn last_agreed(&self, end: usize, player: Option<usize>) -> Detail {
        let mut detail = Detail::default();
        let is_wanted = |&at: &usize| {
            self.agreed[at] && player.is_none_or(|player| self.expected[at].player() == player)
        };
        if let Some(at) = (0..end).rfind(is_wanted) {
            let heading = format!("last agreed, after {}", self.expected[at].title());
            detail.table(heading, rows_alone(self.expected, at));
        }
        detail
    }
}
