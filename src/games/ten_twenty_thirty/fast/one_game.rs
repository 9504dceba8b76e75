//! Plays one game to its end, and finds a draw with no set of states.

use fearless_simd::prelude::*;

use super::table::Table;
use super::{Case, Outcome, State};

/// Plays a game, showing the state after each deal.
#[inline(always)]
pub(super) fn play<S: Simd>(simd: S, case: &Case, show: impl FnMut(&State)) -> Outcome {
    let table = Table::new(simd, case.padded_cards(), case.cards().len(), case.piles() as u8);
    play_on(table, show)
}

/// The same from the middle of a game.
#[inline(always)]
pub(super) fn play_from<S: Simd>(simd: S, start: &State, show: impl FnMut(&State)) -> Outcome {
    let table = Table::new(simd, &start.cards, 0, start.pile_count);
    play_on(Table { ends: u64::from_le_bytes(start.ends), turn: start.next_pile, ..table }, show)
}

/// Brent's method finds a cycle: each state is compared with a marked one, and the mark moves up
/// whenever the deals have doubled. Play is deterministic, so the first match is exactly one cycle
/// after the mark.
#[inline(always)]
fn play_on<S: Simd>(start: Table<S>, mut show: impl FnMut(&State)) -> Outcome {
    let mut table = start;
    let mut mark = start;
    let mut previous_mark = start;
    // Piles never come back, so no state before the latest loss of one is in a cycle.
    let mut since_pile_went = start;
    let mut next_mark = start.end(start.pile_count) as u64;
    loop {
        table.deal();
        show(&state_of(&table));
        if table.pile_count == 0 {
            return Outcome::Win(table.deals);
        } else if table.end(0) == 0 {
            return Outcome::Loss(table.deals);
        } else if table.repeats(&mark) {
            let cycle = table.deals - mark.deals;
            // The previous mark lies before the cycle if the cycle had time to come round to it, since
            // it would then have been matched.
            let is_later = previous_mark.deals > since_pile_went.deals
                && cycle <= mark.deals - previous_mark.deals;
            let from = if is_later { previous_mark } else { since_pile_went };
            return Outcome::Draw(first_repeat(from, cycle));
        } else if table.deals == next_mark {
            previous_mark = mark;
            mark = table;
            next_mark *= 2;
        }
        if table.pile_count < since_pile_went.pile_count {
            since_pile_went = table;
        }
    }
}

/// Two tables one cycle apart first look alike when the one behind enters the cycle.
#[inline(always)]
fn first_repeat<S: Simd>(start: Table<S>, cycle_deals: u64) -> u64 {
    let (mut ahead, mut behind) = (start, start);
    while ahead.deals < start.deals + cycle_deals {
        ahead.deal();
    }
    while !ahead.repeats(&behind) {
        ahead.deal();
        behind.deal();
    }
    ahead.deals
}

#[inline(always)]
fn state_of<S: Simd>(table: &Table<S>) -> State {
    State {
        deal: table.deals,
        cards: table.cards.to_array(),
        ends: table.ends.to_le_bytes(),
        pile_count: table.pile_count,
        next_pile: table.turn,
    }
}
