//! How SOJ 1003 writes its inputs and answers.

use super::trace;
use crate::games::hit_or_miss::case::MAX_PLAYERS;
use crate::games::hit_or_miss::position::Position;
use crate::games::hit_or_miss::{Case, Fast, HitOrMiss, Outcome, State};
use crate::judge::{Judged, Sealed, write_small_numbers};
use crate::model::case::MAX_CARDS;
use crate::model::{Engine, JudgeFormat};
use crate::simd::Simd;

pub(in super::super) const FORMAT: JudgeFormat<HitOrMiss> =
    JudgeFormat { is_counted: true, written_settings: 1, write_answer };

fn write_answer(out: &mut Vec<u8>, number: u64, outcome: &Outcome) {
    out.extend_from_slice(b"Case ");
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    out.extend_from_slice(b": ");
    match outcome.last_cards() {
        Some(cards) => write_small_numbers(out, cards),
        None => out.extend_from_slice(b"unwinnable\n"),
    }
}

impl Sealed for HitOrMiss {}

impl Judged for HitOrMiss {
    const ALIAS: &'static str = "soj1003";
    const FUZZ_PREFIX: &'static str = "hit_or_miss";
    const SAMPLE: &'static str = include_str!("sample.in");
    const CASES_MAY_WRAP: bool = false;

    type Position = Position;

    fn fast(level: Simd) -> Option<impl Engine<Self>> {
        Fast::at(level)
    }

    fn trace(case: &Case, outcome: &Outcome, states: &[State]) -> String {
        trace::trace(case, outcome, states)
    }

    fn states_written(lines: &[(u64, Vec<Vec<u8>>)], oracle: &[State]) -> Vec<State> {
        let mut states = Vec::new();
        for player in 0..MAX_PLAYERS {
            let hits =
                oracle.iter().filter(|state| state.player == player as u8 && state.hit.is_some());
            let own = lines.iter().filter(|(number, _)| *number == player as u64 + 1);
            for (right, (_, lists)) in hits.zip(own) {
                if let [card, hand] = &lists[..]
                    && hand.len() <= MAX_CARDS
                {
                    states.push(State::new(
                        right.round,
                        player,
                        card.first().copied(),
                        right.count,
                        hand,
                    ));
                }
            }
        }
        states
    }

    fn census_event(states: &[State]) -> Option<&'static str> {
        states.iter().all(|state| state.hit.is_none()).then_some("never a hit")
    }
}
