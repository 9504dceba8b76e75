//! One deal in a lane is one deal by the rules.

use symbolic::across_lanes::with_answers;
use symbolic::{Bit, Byte, List, Unknown, assume, prove, row_of, theorem, u8x32};

use super::cascade::{Cascade, EXPECTED};
use super::contracts::{Decks, Shelves, THOSE_LANES};
use super::invariant::*;
use super::pile::Pile;
use super::queue::SLOTS;
use super::real_cascade::pick_up_all;
use super::row::LAST_PLACE;
use super::step::Lanes;
use crate::MAX_CARDS;
use crate::counterexample::{Moment, explain_pile};
use crate::ten_twenty_thirty::rules;

const ALL_LANES: u32 = u32::MAX;
/// No pile has a card at this place, so with it every place must be written.
const NO_PLACE: usize = 0;

/// One turn of the pick-up loop makes the pick-up that the rules do, or none if they make none, and
/// keeps the loop's invariant. So any number of turns do, and the loop ends when the rules' does.
pub fn one_turn_of_the_pick_up_loop() {
    theorem("one turn of the 10-20-30 pick-up loop", || {
        let before = Cards::unknown();
        let (pile, dealt) = (unknown_pile(Unknown), unknown_pile(Unknown));
        let (mut decks, shelves) = (Decks(before.deck.clone()), Shelves::new());
        let unwritten = dealt.end.lane - 1;
        assume(holds_in_the_loop(pile, dealt, &before.pile));
        Kept::of_pile(pile).assume_shelved(&shelves, &before.pile, unwritten);
        explain_pile(before.clone(), pile.start.lane, Moment::AfterTheDeal);

        // Some lanes pick up, and the next time none does, which ends the loop after one turn.
        let one_turn = || pick_up_all(&mut decks, &shelves, pile, ALL_LANES);
        let (pile, asked) = with_answers(&[THOSE_LANES.into(), 0], one_turn);

        let mut after = before.clone();
        let picks_up = rules::pick_up(&mut after.pile, &mut after.deck);
        prove("the lane picks up just when a rule fits", asked[0].is_odd().equals(picks_up));
        let next_picks_up = pile.pick_up().lanes.lane;
        prove("the next turn tests the new pile", asked[1].is_odd().equals(next_picks_up));
        prove("the triple goes under the deck", decks.0.equals(&after.deck));
        prove("no card is lost or made", after.count().is(before.count()));
        prove("the pile has its new ends", holds_in_the_loop(pile, dealt, &after.pile));
        let is_shelved = Kept::of_pile(pile).is_shelved(&shelves, &after.pile, unwritten);
        prove("the rest of the pile is shelved", is_shelved);
    });
}

/// The loop goes on for as long as any lane picks up, and 52 cards allow 17 turns.
pub fn the_pick_up_loop_never_stops_early() {
    theorem("the 10-20-30 pick-up loop goes on", || {
        let ace = u8x32::splat(Unknown, 1);
        let pile = Pile { front: ace, near_back: ace, back: ace, shelf: ace, start: ace, end: ace };
        let mut answers = vec![THOSE_LANES.into(); MAX_CARDS / 3];
        answers.push(0);
        with_answers(&answers, || pick_up_all(&mut Decks::new(), &Shelves::new(), pile, ALL_LANES));
    });
}

/// A step deals the deck's top card to the pile whose turn it is, makes its pick-ups, passes the turn
/// on, keeps the invariant, and stops the lane just when it must. `oldest` is any turn of the ring.
pub fn one_deal(oldest: usize) {
    theorem("one deal in the 10-20-30 lanes", || {
        let before = Cards::unknown();
        let (mut lanes, pile, other_piles) = any_lane_about_to_deal(&before, oldest);
        let shelves_before = lanes.shelves.clone();
        explain_pile(before.clone(), pile.start, Moment::BeforeTheDeal);

        let mut dealt = before;
        let card = dealt.deck.pop_front_if(Bit::TRUE);
        dealt.pile.push_if(Bit::TRUE, card);
        let after = Cards::unknown();
        let [is_playable, stops] =
            step(&mut lanes, Cascade { before: dealt, after: after.clone() });

        prove("the step's own assertion holds", is_playable);
        prove("the deck is as the pick-ups left it", lanes.decks.0.equals(&after.deck));
        let new_pile = Kept::of_slot(lanes.queue.slot(SLOTS - 2));
        let has_its_ends = new_pile.has_the_ends_of(&after.pile);
        prove(
            "the pile keeps its ends and its shelf",
            has_its_ends & new_pile.shelf.is(pile.shelf),
        );
        let is_shelved = new_pile.is_shelved(&lanes.shelves, &after.pile, NO_PLACE.into());
        prove("the whole pile is shelved", is_shelved);
        let (shelf, place) = (Byte::unknown(), Byte::unknown());
        let is_untouched = lanes.shelves.get(shelf, place).is(shelves_before.get(shelf, place));
        prove("no other shelf is touched", shelf.is(pile.shelf) | is_untouched);

        let waiting = waiting_piles(&lanes.queue);
        for ((mut expected, found), field) in
            other_piles.into_iter().zip(&waiting).zip(new_pile.fields())
        {
            expected.push_if(!after.pile.is_empty(), field);
            prove("the pile goes last, unless it is empty", found.equals(&expected));
        }
        prove("the last slot stays spare", !waits(&lanes.queue, SLOTS - 1));
        let must_stop = after.deck.is_empty()
            | waiting[0].is_empty()
            | new_pile.end.is(usize::from(LAST_PLACE));
        prove("the lane stops just when it must", stops.equals(must_stop));
    });
}

/// Whatever a lane holds, even with no game in it, it writes only to its own shelves, and no two of
/// its piles come to share one. So lanes cannot disturb each other.
pub fn a_lane_keeps_to_its_own_shelves(oldest: usize) {
    theorem("a 10-20-30 lane keeps to its own shelves", || {
        let (mut queue, lane) = (unknown_queue(oldest), Byte::unknown());
        assume(has_its_own_shelves(&queue, lane));

        let next = queue.next(Unknown);
        let dealt = next.with_card(u8x32::new(Unknown, Byte::unknown()));
        let rest = dealt.pick_up().rest.with_pairs(&[(); 3].map(|()| row_of(Byte::unknown())));
        prove("the shelf that is written is the lane's", (next.shelf.lane >> 3).is(lane));
        prove("dealing and picking up keep the shelf", rest.shelf.lane.is(next.shelf.lane));

        queue.pass_turn(Pile { shelf: next.shelf, ..unknown_pile(Unknown) });
        prove("the shelves stay apart and the lane's own", has_its_own_shelves(&queue, lane));
    });
}

/// Any lane that can take a deal and holds these cards, the pile whose turn it is, and the other
/// [`waiting_piles`].
fn any_lane_about_to_deal(cards: &Cards, oldest: usize) -> (Lanes, Kept, [List; 5]) {
    let (queue, shelves) = (unknown_queue(oldest), Shelves::new());
    let mut piles = waiting_piles(&queue);
    assume(!cards.deck.is_empty() & !piles[0].is_empty());
    let pile = Kept::from(piles.each_mut().map(|field| field.pop_front_if(Bit::TRUE)));
    assume(pile.has_the_ends_of(&cards.pile) & pile.end.is_below(usize::from(LAST_PLACE)));
    pile.assume_shelved(&shelves, &cards.pile, NO_PLACE.into());
    (Lanes { decks: Decks(cards.deck.clone()), queue, shelves }, pile, piles)
}

/// Runs the kernel's step with these pick-ups. Tells whether it finds the lane playable, and stops it.
fn step(lanes: &mut Lanes, cascade: Cascade) -> [Bit; 2] {
    EXPECTED.set(Some(cascade));
    let answers = [ALL_LANES, THOSE_LANES].map(u64::from);
    let (stopped, asked) = with_answers(&answers, || lanes.step(Unknown, ALL_LANES));
    assert!(EXPECTED.take().is_none(), "refuted: a step does not pick up");
    assert_eq!(stopped, THOSE_LANES, "refuted: the lanes that stop are not those of the mask");
    [asked[0].is_odd(), asked[1].is_odd()]
}
