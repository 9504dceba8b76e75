//! How UVa 246 writes its inputs and answers.

use super::trace;
use crate::games::ten_twenty_thirty::position::Position;
use crate::games::ten_twenty_thirty::{Fast, Outcome, State, TenTwentyThirty};
use crate::judge::{BuiltIn, Judged, Reader, Sealed};
use crate::model::{JudgeFormat, JudgeLayout, Moves, PlainEngine, PlainGame};

pub(in super::super) const FORMAT: JudgeFormat<TenTwentyThirty> = JudgeFormat {
    layout: JudgeLayout {
        is_counted: false,
        written_settings: 0,
        fuzz_prefix: "ten_twenty_thirty",
    },
    write_answer,
};

fn write_answer(out: &mut Vec<u8>, _number: u64, outcome: &Outcome) {
    out.extend_from_slice(outcome.label().as_bytes());
    out.extend_from_slice(itoa::Buffer::new().format(outcome.deals()).as_bytes());
    out.push(b'\n');
}

impl Sealed for TenTwentyThirty {}

impl Judged for TenTwentyThirty {
    fn built_in() -> &'static BuiltIn {
        &BUILT_IN
    }
}

static BUILT_IN: BuiltIn = BuiltIn {
    game: PlainGame::of::<TenTwentyThirty>(),
    sample: include_str!("sample.in"),
    cases_may_wrap: true,
    fast: |cpu| PlainEngine::new(Fast::on(cpu)),
    position: |bytes, levels| Position::decode(bytes).mid_game(levels),
    read_whole: Reader::read_whole::<TenTwentyThirty>,
    trace: |case, answer, moves| {
        trace::trace(&case.typed(), *answer.outcome::<TenTwentyThirty>(), moves.states())
    },
    states_written,
    census_event: |_| None,
};

fn states_written(lines: &[(u64, Vec<Vec<u8>>)], oracle: &Moves) -> Moves {
    let (oracle, mut states) = (oracle.states::<State>(), Moves::default());
    let mut show = states.recorder();
    let mut latest = 0;
    for (deal, lists) in lines {
        let Some(right) = oracle.get((*deal as usize).wrapping_sub(1)) else { continue };
        let fits = lists.len() <= right.ends.len() && lists.concat().len() <= right.cards.len();
        if fits && latest < *deal {
            latest = *deal;
            show(&State::new(*deal, &lists[0], &lists[1..], right.next_pile.into()));
        }
    }
    drop(show);
    states
}
