//! What a built-in game has besides its rules, as data.

use std::io::Read;

use super::{InputError, Reader};
use crate::diff::isolate::Role;
use crate::diff::{Engines, MidGame};
use crate::model::{Answer, Moves, PlainCase, PlainEngine, PlainGame};
use crate::simd::Cpu;

/// A line that a program wrote of its play: a number, and lists of cards.
type WrittenLine = (u64, Vec<Vec<u8>>);
type ReadWhole = fn(Cpu, &mut dyn Read, bool) -> Result<Vec<PlainCase>, InputError>;

#[doc(hidden)]
#[cfg_attr(
    not(all(feature = "cli", unix)),
    allow(dead_code, reason = "most of it is for commands")
)]
pub struct BuiltIn {
    pub(crate) game: &'static PlainGame,
    /// The judge's sample input.
    pub(crate) sample: &'static str,
    /// Whether the statement lets line breaks fall anywhere, or puts each case on a line.
    pub(crate) cases_may_wrap: bool,
    pub(crate) fast: fn(Cpu) -> PlainEngine<'static>,
    /// Any bytes decode, and always to the same position.
    pub(crate) position: fn(&[u8], &[Cpu]) -> MidGame,
    /// [`Reader::read_whole`] for this game.
    pub(crate) read_whole: ReadWhole,
    /// Lays a game out for a person, from all that the oracle showed.
    pub(crate) trace: fn(&PlainCase, &Answer, &Moves) -> String,
    /// The states that a program's lines stand for, one at most for each of the oracle's. What a line
    /// does not tell is taken from the oracle's state.
    pub(crate) states_written: fn(&[WrittenLine], &Moves) -> Moves,
    /// Something besides the outcome that a census counts, if it happened in this game.
    pub(crate) census_event: fn(&Moves) -> Option<&'static str>,
}

impl BuiltIn {
    /// The fast engine at each of these levels, slowest first, against the naive one.
    pub(crate) fn engines(&self, levels: &[Cpu]) -> Engines<'static> {
        let mut engines = Engines::new(self.game, levels.iter().copied().map(self.fast).collect());
        // The scout is this same engine, so a fault in the second opinion is a finding too.
        engines.second_opinion = Role::Checked(levels.len() - 1);
        engines
    }

    pub(crate) fn sample_cases(&self) -> Vec<PlainCase> {
        let cases =
            Reader::new(self.game, self.sample.as_bytes(), false).and_then(Iterator::collect);
        cases.expect("the sample is valid")
    }
}
