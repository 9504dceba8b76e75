//! The scalar code of the lanes: the contracts that the theorems trust, and a game's start and end.

#[path = "../../../../../src/games/ten_twenty_thirty/fast/lanes/cascade.rs"]
mod cascade;
#[path = "../../../../../src/games/ten_twenty_thirty/fast/lanes/decks.rs"]
mod decks;
#[path = "../../../../../src/games/ten_twenty_thirty/fast/lanes/pile.rs"]
mod pile;
#[path = "../../../../../src/games/ten_twenty_thirty/fast/lanes/queue.rs"]
mod queue;
#[path = "../../../../../src/games/ten_twenty_thirty/fast/lanes/row.rs"]
mod row;
#[path = "../../../../../src/games/ten_twenty_thirty/fast/lanes/shelves.rs"]
mod shelves;
#[path = "../../../../../src/games/ten_twenty_thirty/fast/lanes/step.rs"]
mod step;

use fearless_simd::{prelude::*, u8x32};
use symbolic::{Bit, Byte, List};
use theorems::ten_twenty_thirty::lanes::invariant::Kept;

use self::decks::Decks;
use self::pile::{PickUp, Pile};
use self::queue::{SLOTS, Slot};
use self::row::{LANES, each_lane};
use self::shelves::Shelves;
use self::step::{End, Lanes};
use crate::{all_pairs, at_each_level};

/// No lane, all, each alone, all but each, and every other one.
fn masks() -> Vec<u32> {
    let singles = (0..LANES).map(|lane| 1 << lane);
    [0, 0x5555_5555].into_iter().chain(singles).flat_map(|mask: u32| [mask, !mask]).collect()
}

fn vector<S: Simd>(simd: S, byte_in: impl Fn(usize) -> usize) -> u8x32<S> {
    u8x32::from_fn(simd, |lane| byte_in(lane) as u8)
}

fn pile_of<S: Simd>(filler: u8x32<S>) -> Pile<S> {
    Pile {
        front: filler,
        near_back: filler,
        back: filler,
        shelf: filler,
        start: filler,
        end: filler,
    }
}

/// The shelves store and fetch the bytes that their contract says, for every lane, shelf of that lane,
/// place and size of pile. The bytes are only moved.
pub fn the_shelves_keep_their_contract() {
    fn check<S: Simd>(simd: S) {
        let (mut shelves, mut model) = (Box::new(Shelves::new()), vec![[0u8; 256]; 257]);
        for (nth, place) in all_pairs(0..8, 0..256) {
            let shelf = vector(simd, |lane| 8 * lane + (nth + lane) % 8);
            let pair = vector(simd, |lane| 37 * place + 11 * lane + 101 * nth);
            let place = vector(simd, |lane| place + 5 * lane);
            shelves.put(pair, shelf, place);
            (0..LANES).for_each(|lane| {
                model[usize::from(place[lane])][usize::from(shelf[lane])] = pair[lane]
            });
            assert!(shelves.0[..] == model[..], "shelf {nth} of each lane");
        }
        let masks = masks();
        for (start, size) in all_pairs(0..255, 0..=52) {
            let end = start + size;
            for (&picking, turn) in masks.iter().zip(start..).filter(|_| (2..256).contains(&end)) {
                let shelf = vector(simd, |lane| 8 * lane + turn % 8);
                let [start_row, end_row, kept] =
                    [vector(simd, |_| start), vector(simd, |_| end), vector(simd, |lane| lane)];
                let pile = Pile { shelf, start: start_row, end: end_row, ..pile_of(kept) };
                let rows = shelves.fetch_ends(picking, pile);
                for lane in 0..LANES {
                    let fetched = [start + 1, end - 2, end - 1]
                        .map(|place| model[place][usize::from(shelf[lane])]);
                    let expected = if picking >> lane & 1 == 1 { fetched } else { [kept[lane]; 3] };
                    assert_eq!(
                        rows.map(|row| row[lane]),
                        expected,
                        "lane {lane}, places {start} to {end}"
                    );
                }
            }
        }
    }
    at_each_level!(check);
}

/// The decks draw and put under as lists do, for every place of the tape, size of deck and lane. The
/// cards are only moved, so cards that all differ stand for any.
pub fn the_decks_keep_their_contract() {
    fn check<S: Simd>(simd: S, top: u8, size: usize, picking: u32) {
        let mut decks = Decks::new();
        let deck_in =
            |lane| Vec::from_iter((0..=(size + lane) % 52).map(|card| (card + 3 * lane) as u8));
        let mut model: Vec<_> = (0..LANES).map(deck_in).collect();
        decks.wind(top);
        model.iter().enumerate().for_each(|(lane, deck)| decks.start(lane, deck, deck.len()));
        let drawn = decks.draw(simd);
        assert!(model.iter_mut().map(|deck| deck.remove(0)).eq(drawn.to_array()));

        let picking: u32 =
            each_lane(picking).filter(|&lane| model[lane].len() <= 49).map(|lane| 1 << lane).sum();
        let triple = [160, 192, 224].map(|first| vector(simd, |lane| first + lane));
        let lanes = vector(simd, |lane| picking as usize >> lane & 1).simd_eq(1);
        decks.put_under(picking, &PickUp { lanes, triple, rest: pile_of(drawn) });
        for (lane, deck) in model.iter_mut().enumerate() {
            deck.extend(triple.iter().map(|card| card[lane]).filter(|_| picking >> lane & 1 == 1));
            assert!(decks.cards(lane).eq(deck.iter().copied()), "lane {lane}, top {top}");
            assert_eq!([decks.sizes(simd)[lane], decks.size(lane)], [deck.len() as u8; 2]);
        }
    }
    fn check_all<S: Simd>(simd: S) {
        for picking in masks() {
            (0..64).for_each(|top| (0..52).for_each(|size| check(simd, top, size, picking)));
        }
    }
    at_each_level!(check_all);
}

fn fields(slot: &Slot, lane: usize) -> [u8; 5] {
    [slot.front, slot.back, slot.shelf, slot.start, slot.end].map(|row| row[lane])
}

/// All that the queue and the decks hold for every lane but this one.
fn other_lanes(lanes: &Lanes, lane: usize) -> Vec<([[u8; 5]; SLOTS], u8, Vec<u8>)> {
    let all_of = |other| {
        let slots = lanes.queue.ring.map(|slot| fields(&slot, other));
        (slots, lanes.queue.waiting[other], lanes.decks.cards(other).collect())
    };
    (0..LANES).filter(|&other| other != lane).map(all_of).collect()
}

/// A new game has the invariant that the theorems keep, and the other lanes are left as they were.
pub fn a_game_starts_with_the_invariant() {
    let mut lanes = Box::new(Lanes::new());
    for (oldest, piles) in all_pairs(0..SLOTS, 1..=7) {
        lanes.queue.oldest = oldest;
        for lane in 0..LANES {
            let before = other_lanes(&lanes, lane);
            lanes.start(lane, &[lane as u8; 64], 52 - piles, piles);
            assert!(other_lanes(&lanes, lane) == before);
            assert!(lanes.decks.cards(lane).eq(vec![lane as u8; 52 - piles]));

            let mut shelves = Vec::new();
            for slot in lanes.queue.piles(lane) {
                let kept = Kept::from(fields(slot, lane).map(|byte| Byte::from(usize::from(byte))));
                assert!(kept.has_the_ends_of(&List::of(&[])) == Bit::TRUE);
                assert!(slot.end[lane] < row::LAST_PLACE);
                shelves.push(usize::from(slot.shelf[lane]));
            }
            assert!(shelves.into_iter().eq(8 * lane..8 * lane + piles));
            assert!(lanes.queue.waiting[lane] < 128);
            assert!(lanes.queue.ring.iter().all(|slot| usize::from(slot.shelf[lane] / 8) == lane));
        }
    }
}

/// A stopped lane is a loss if its deck is empty, a win if no pile waits, and otherwise not over.
pub fn the_end_of_a_game_is_read_rightly() {
    let mut lanes = Box::new(Lanes::new());
    for (top, size) in all_pairs(0..64, 0..=52) {
        lanes.decks.wind(top);
        for (lane, waiting) in all_pairs(0..LANES, 0..128) {
            lanes.decks.start(lane, &[], size);
            lanes.queue.waiting[lane] = waiting;
            let expected =
                if size == 0 { Some(End::Loss) } else { (waiting == 0).then_some(End::Win) };
            assert_eq!(lanes.end(lane), expected, "lane {lane}, {size} cards, piles {waiting:b}");
        }
    }
}

/// `each_lane` gives the set bits of a mask, lowest first. It clears one bit at a time, so every
/// pattern in each half of the mask will do.
pub fn each_lane_gives_the_lanes_of_a_mask() {
    for mask in (0..1 << 16).flat_map(|half: u32| [half, half << 16, half << 16 | !half & 0xffff]) {
        assert!(each_lane(mask).eq((0..LANES).filter(|lane| mask >> lane & 1 == 1)), "{mask:b}");
    }
}
