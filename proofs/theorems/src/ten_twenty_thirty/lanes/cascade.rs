//! What `step` calls in place of the pick-up loop. It proves that the loop's invariant holds at the
//! start, and goes on from any state that has it. The theorem of the loop makes that sound.

use std::cell::RefCell;

use symbolic::prelude::Simd;
use symbolic::{Bitmask, assume, prove};

use super::contracts::{Decks, Shelves};
use super::invariant::{Cards, Kept, holds_in_the_loop, unknown_pile};
use super::pile::Pile;

/// The cards, by the rules, before the pick-ups and after them.
pub(super) struct Cascade {
    pub before: Cards,
    pub after: Cards,
}

thread_local!(pub(super) static EXPECTED: RefCell<Option<Cascade>> = RefCell::default());

pub(super) fn pick_up_all<S: Simd>(
    decks: &mut Decks,
    shelves: &Shelves,
    dealt: Pile<S>,
    busy: Bitmask,
) -> Pile<S> {
    let is_busy = decks.0.is_some();
    prove("the pick-ups are made in just the busy lanes", busy.ours().equals(is_busy.into()));
    if !is_busy {
        return unknown_pile(dealt.end.simd);
    }
    let Cascade { before, after } = EXPECTED.take().expect("refuted: a step picks up twice");
    let unwritten = dealt.end.lane - 1;
    prove("the deck gives its top card", decks.holds(&before.deck));
    prove("the pile takes that card", holds_in_the_loop(dealt, dealt, &before.pile));
    prove(
        "the pile's other cards are shelved",
        Kept::of_pile(dealt).is_shelved(shelves, &before.pile, unwritten),
    );

    let pile = unknown_pile(dealt.end.simd);
    assume(holds_in_the_loop(pile, dealt, &after.pile));
    Kept::of_pile(pile).assume_shelved(shelves, &after.pile, unwritten);
    decks.0 = Some(after.deck);
    pile
}
