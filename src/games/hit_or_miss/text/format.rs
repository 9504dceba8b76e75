//! How SOJ 1003 writes its inputs and answers.

use super::trace;
use crate::games::hit_or_miss::case::MAX_PLAYERS;
use crate::games::hit_or_miss::position::Position;
use crate::games::hit_or_miss::{Fast, HitOrMiss, Outcome, State};
use crate::judge::{BuiltIn, Judged, Reader, Sealed, write_small_numbers};
use crate::model::case::MAX_CARDS;
use crate::model::{JudgeFormat, JudgeLayout, Moves, PlainEngine, PlainGame};

pub(in super::super) const FORMAT: JudgeFormat<HitOrMiss> = JudgeFormat {
    layout: JudgeLayout { is_counted: true, written_settings: 1, fuzz_prefix: "hit_or_miss" },
    write_answer,
};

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
    fn built_in() -> &'static BuiltIn {
        &BUILT_IN
    }
}

static BUILT_IN: BuiltIn = BuiltIn {
    game: PlainGame::of::<HitOrMiss>(),
    sample: include_str!("sample.in"),
    cases_may_wrap: false,
    fast: |cpu| PlainEngine::new(Fast::on(cpu)),
    position: |bytes, levels| Position::decode(bytes).mid_game(levels),
    read_whole: Reader::read_whole::<HitOrMiss>,
    trace: |case, answer, moves| {
        trace::trace(&case.typed(), answer.outcome::<HitOrMiss>(), moves.states())
    },
    states_written,
    census_event: |moves| {
        moves.states::<State>().iter().all(|state| state.hit.is_none()).then_some("never a hit")
    },
};

fn states_written(lines: &[(u64, Vec<Vec<u8>>)], oracle: &Moves) -> Moves {
    let (oracle, mut states) = (oracle.states::<State>(), Moves::default());
    let mut show = states.recorder();
    for player in 0..MAX_PLAYERS {
        let hits =
            oracle.iter().filter(|state| state.player == player as u8 && state.hit.is_some());
        let own = lines.iter().filter(|(number, _)| *number == player as u64 + 1);
        for (right, (_, lists)) in hits.zip(own) {
            if let [card, hand] = &lists[..]
                && hand.len() <= MAX_CARDS
            {
                show(&State::new(right.round, player, card.first().copied(), right.count, hand));
            }
        }
    }
    drop(show);
    states
}
