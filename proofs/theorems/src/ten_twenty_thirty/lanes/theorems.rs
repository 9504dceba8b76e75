//! One deal in a lane is one deal by the rules. The lane is any of the 32, and is either busy or
//! idle. The other lanes' bits are unknown in every mask, and in the busy mask too.

use std::cell::RefCell;
use std::rc::Rc;

use symbolic::across_lanes::{COMPARISON, with_answers};
use symbolic::{Bit, Bitmask, Byte, List, Unknown, assume, prove, row_of, theorem, u8x32};

use super::cascade::{Cascade, EXPECTED};
use super::contracts::{Decks, Shelves};
use super::invariant::*;
use super::pile::Pile;
use super::queue::SLOTS;
use super::real_cascade::pick_up_all;
use super::row::{FIRST_PLACE, LAST_PLACE};
use super::step::Lanes;
use crate::MAX_CARDS;
use crate::counterexample::{Moment, explain_lanes, explain_pile};
use crate::ten_twenty_thirty::rules;

/// Each turn of the pick-up loop takes three cards.
const MAX_TURNS: usize = MAX_CARDS / 3;
/// No pile has a card at this place, so with it every place must be written.
const NO_PLACE: usize = 0;

/// One turn of the pick-up loop makes the pick-up that the rules do, or none if they make none, and
/// keeps the loop's invariant. So any number of turns do, and the loop ends when the rules' does.
pub fn one_turn_of_the_pick_up_loop() {
    theorem("one turn of the 10-20-30 pick-up loop", || {
        let (before, busy) = (Cards::unknown(), any_busy_mask(Bit::TRUE));
        let (pile, dealt) = (unknown_pile(Unknown), unknown_pile(Unknown));
        let (mut decks, shelves) = (Decks(Some(before.deck.clone())), Shelves::new());
        let unwritten = dealt.end.lane - 1;
        assume(holds_in_the_loop(pile, dealt, &before.pile));
        Kept::of_pile(pile).assume_shelved(&shelves, &before.pile, unwritten);
        explain_pile(before.clone(), pile.start.lane, Moment::AfterTheDeal);

        let mut after = before.clone();
        let picks_up = rules::pick_up(&mut after.pile, &mut after.deck);
        prove(
            "the lane picks up just when a rule fits",
            pile.pick_up().lanes.lane.equals(picks_up),
        );

        let (same_pile, ends) = run_the_loop(0, &mut decks, &shelves, pile, busy);
        let is_kept = decks.holds(&before.deck)
            & holds_in_the_loop(same_pile, dealt, &before.pile)
            & same_pile.start.lane.is(pile.start.lane);
        prove("the loop goes on while the lane picks up", picks_up.implies(!ends));
        prove("a loop that ends at once changes nothing", ends.implies(is_kept));

        // Another lane may call for this turn, so ours need not pick up in it.
        let (pile, ends) = run_the_loop(1, &mut decks, &shelves, pile, busy);
        prove("the next turn tests the new pile", pile.pick_up().lanes.lane.implies(!ends));
        prove("the triple goes under the deck", decks.holds(&after.deck));
        prove("no card is lost or made", after.count().is(before.count()));
        prove("the pile has its new ends", holds_in_the_loop(pile, dealt, &after.pile));
        let is_shelved = Kept::of_pile(pile).is_shelved(&shelves, &after.pile, unwritten);
        prove("the rest of the pile is shelved", is_shelved);
    });
}

/// A pile of tens picks up in as many turns as 52 cards allow, and no turn leaves its lane out.
pub fn the_pick_up_loop_never_stops_early() {
    theorem("the 10-20-30 pick-up loop goes on", || {
        let busy = any_busy_mask(Bit::TRUE);
        let [tens, start] = [0xaa, FIRST_PLACE].map(|byte| u8x32::splat(Unknown, byte));
        let shelves = Shelves(RefCell::new(Rc::new(move |_, _| tens.lane)));
        for turns in 0..=MAX_TURNS {
            let (mut decks, end) = (Decks(Some(List::of(&[]))), start + 3 * MAX_TURNS as u8);
            let pile = Pile { front: tens, near_back: tens, back: tens, shelf: start, start, end };
            let (_, ends) = run_the_loop(turns, &mut decks, &shelves, pile, busy);
            prove("each turn takes a triple", decks.sizes(Unknown).lane.is(3 * turns));
            prove("the loop ends only after the last", ends.implies((turns == MAX_TURNS).into()));
        }
    });
}

/// Whatever an idle lane holds, it does not pick up, and so cannot keep the loop going.
pub fn an_idle_lane_never_picks_up() {
    theorem("an idle lane in the 10-20-30 pick-up loop", || {
        let (pile, busy) = (unknown_pile(Unknown), any_busy_mask(Bit::FALSE));
        // The contract of the decks makes the claims.
        run_the_loop(MAX_TURNS, &mut Decks(None), &Shelves::new(), pile, busy);
    });
}

/// A step deals the deck's top card to the pile whose turn it is, makes its pick-ups, passes the turn
/// on, keeps the invariant, and stops the lane just when it must. `oldest` is any turn of the ring.
pub fn one_deal(oldest: usize) {
    theorem("one deal in the 10-20-30 lanes", || {
        let (before, busy) = (Cards::unknown(), any_busy_mask(Bit::TRUE));
        let (mut lanes, pile, other_piles) = any_lane_about_to_deal(&before, oldest);
        let shelves_before = lanes.shelves.clone();
        explain_pile(before.clone(), pile.start, Moment::BeforeTheDeal);

        let mut dealt = before;
        let card = dealt.deck.pop_front_if(Bit::TRUE);
        dealt.pile.push_if(Bit::TRUE, card);
        let after = Cards::unknown();
        EXPECTED.set(Some(Cascade { before: dealt, after: after.clone() }));
        let stops = lanes.step(Unknown, busy).ours();

        prove("the step makes the pick-ups", EXPECTED.take().is_none().into());
        prove("the deck is as the pick-ups left it", lanes.decks.holds(&after.deck));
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

/// Whatever an idle lane holds, a step does not tell it to stop, and no assertion fails for it.
pub fn an_idle_lane_never_stops(oldest: usize) {
    theorem("an idle lane in a 10-20-30 deal", || {
        let (queue, busy) = (unknown_queue(oldest), any_busy_mask(Bit::FALSE));
        let mut lanes = Lanes { decks: Decks(None), queue, shelves: Shelves::new() };
        prove("an idle lane does not stop", !lanes.step(Unknown, busy).ours());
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
    (Lanes { decks: Decks(Some(cards.deck.clone())), queue, shelves }, pile, piles)
}

/// Any set of busy lanes that has ours, or any that lacks it.
fn any_busy_mask(is_busy: Bit) -> Bitmask {
    let busy = Bitmask::with_ours(is_busy);
    explain_lanes(busy);
    busy
}

/// Runs the kernel's pick-up loop for so many turns, whatever its test says. Gives the pile, and
/// whether the test would truly end the loop there.
fn run_the_loop(
    turns: usize,
    decks: &mut Decks,
    shelves: &Shelves,
    pile: Pile<Unknown>,
    busy: Bitmask,
) -> (Pile<Unknown>, Bit) {
    let is_last = Vec::from_iter((0..=turns).map(|turn| u64::from(turn == turns)));
    let (pile, tests) =
        with_answers(COMPARISON, &is_last, || pick_up_all(decks, shelves, pile, busy));
    // A loop that gives up before the last test has ended whatever the lanes hold.
    (pile, tests.get(turns).map_or(Bit::TRUE, |test| test.is_odd()))
}
