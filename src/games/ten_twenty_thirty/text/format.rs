//! How UVa 246 writes its inputs and answers.

use super::trace;
use crate::games::ten_twenty_thirty::position::Position;
use crate::games::ten_twenty_thirty::{Case, Fast, Outcome, State, TenTwentyThirty};
use crate::judge::{Judged, Sealed};
use crate::model::{Engine, JudgeFormat};
use crate::simd::Simd;

pub(in super::super) const FORMAT: JudgeFormat<TenTwentyThirty> =
    JudgeFormat { is_counted: false, written_settings: 0, write_answer };

fn write_answer(out: &mut Vec<u8>, _number: u64, outcome: &Outcome) {
    out.extend_from_slice(outcome.label().as_bytes());
    out.extend_from_slice(itoa::Buffer::new().format(outcome.deals()).as_bytes());
    out.push(b'\n');
}

impl Sealed for TenTwentyThirty {}

impl Judged for TenTwentyThirty {
    const ALIAS: &'static str = "uva246";
    const FUZZ_PREFIX: &'static str = "ten_twenty_thirty";
    const SAMPLE: &'static str = include_str!("sample.in");
    const CASES_MAY_WRAP: bool = true;

    type Position = Position;

    fn fast(level: Simd) -> Option<impl Engine<Self>> {
        Fast::at(level)
    }

    fn states_written(lines: &[(u64, Vec<Vec<u8>>)], oracle: &[State]) -> Vec<State> {
        let mut states: Vec<State> = Vec::new();
        for (deal, lists) in lines {
            let Some(right) = oracle.get((*deal as usize).wrapping_sub(1)) else { continue };
            let fits = lists.len() <= right.ends.len() && lists.concat().len() <= right.cards.len();
            if fits && states.last().is_none_or(|last| last.deal < *deal) {
                states.push(State::new(*deal, &lists[0], &lists[1..], right.next_pile.into()));
            }
        }
        states
    }

    fn states_played(outcome: &Outcome) -> usize {
        outcome.deals() as usize
    }

    fn trace(case: &Case, outcome: &Outcome, states: &[State]) -> String {
        trace::trace(case, *outcome, states)
    }
}
