//! The pick-ups that follow one deal, in every lane.

use fearless_simd::prelude::*;

use super::decks::Decks;
use super::pile::Pile;
use super::shelves::Shelves;

/// Makes every pick-up that a pile allows in the `busy` lanes. For one lane, that is:
///
/// ```text
/// while let Some(triple) = pick_up(pile) { deck.extend(triple) }
/// ```
#[inline(always)]
pub(super) fn pick_up_all<S: Simd>(
    decks: &mut Decks,
    shelves: &Shelves,
    mut pile: Pile<S>,
    busy: u32,
) -> Pile<S> {
    loop {
        let pick_up = pile.pick_up();
        let picking = pick_up.lanes.to_bitmask() as u32 & busy;
        if picking == 0 {
            return pile;
        }
        let pairs = shelves.fetch_ends(picking, pick_up.rest);
        // A vector load must wait for the bytes just stored in it, so other work goes between.
        decks.put_under(picking, &pick_up);
        pile = pick_up.rest.with_pairs(&pairs);
    }
}
