//! An ordinary 10-20-30 solution with held-out faults that can be switched on.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use twindeck::games::TenTwentyThirty;
use twindeck::games::ten_twenty_thirty::{Case, Outcome};

super::faults! {
    TenTwentyThirty:
    SlotOverwritten "keeps one state in each of 65,536 slots, the newest"
        "piles=7 cards=1 1 6 7 3 9 10 9 10 5 4 6 3 6 9 5 2 7 10 8 10 5 6 10 8 8 3 10 7 8 10 10 4 10 10 10 3 10 2 4 2 9 7 4 10 10 1 2 5 10 10 1",
    BloomFilter "trusts a Bloom filter of 65,536 bits and four probes"
        "piles=7 cards=1 8 3 5 10 8 10 10 4 10 3 1 8 6 2 2 7 10 9 10 10 10 6 1 5 10 6 10 10 5 7 1 10 6 8 7 7 3 10 9 2 9 10 4 9 2 5 10 4 3 10 4",
    PileOrderLost "state key sums a code for each card of a pile, which loses their order"
        "piles=7 cards=3 5 7 4 6 7 6 1 10 8 2 6 10 8 5 5 8 10 10 1 9 3 10 10 10 10 10 4 7 5 10 4 9 6 7 9 9 3 8 1 10 10 10 2 1 10 2 10 3 10 2 4",
    GrowthDropsState "loses the state that makes its table of 1,024 slots grow"
        "piles=7 cards=6 10 4 10 10 10 1 5 8 3 7 5 9 9 4 10 10 9 7 8 3 6 2 6 8 10 10 2 7 10 2 6 10 2 5 10 9 10 7 8 10 1 1 10 10 4 5 1 4 10 3 3",
    NoDrawOnFullTable "records no state until a pile has gone"
        "piles=7 cards=10 9 10 1 10 10 3 5 3 7 3 4 1 4 10 10 8 9 10 6 8 8 4 10 6 2 7 5 10 10 7 9 8 7 10 2 1 5 9 10 2 2 6 6 4 1 10 10 5 3 10 10",
    TensInNibble "state key counts a run of tens in the deck in four bits"
        "piles=7 cards=10 2 1 2 5 10 5 10 3 1 10 2 10 10 6 10 4 8 9 10 10 3 10 10 4 9 10 1 2 10 1 7 8 5 7 4 4 5 6 3 9 7 8 10 10 6 6 9 8 7 3 10",
    SweepOfFive "lists at most five emptied piles to sweep away after a lap"
        "piles=7 cards=8 7 10 2 4 1 6 3 9 10 5 8 6 1 9 4 10 3 8 10 3 9 10 10 2 10 7 4 9 6 8 10 2 1 5 6 10 10 5 10 5 10 1 10 10 10 7 2 7 10 4 3",
    SpilledPileStays "a pile that has outgrown three packed words is never seen to be empty"
        "piles=7 cards=2 1 10 10 6 6 3 10 3 7 9 10 10 2 3 10 6 5 1 4 2 7 10 7 5 8 10 9 10 10 4 9 9 8 10 4 8 10 10 10 3 5 8 6 10 5 7 4 10 1 1 2",
    CascadeTailSwapped "the loop after four unrolled pick-ups swaps the first two rules"
        "piles=7 cards=7 4 10 9 2 10 4 3 2 8 10 3 10 2 5 7 10 10 10 5 8 1 6 2 3 10 1 10 9 10 9 7 7 9 6 10 10 3 1 1 6 10 5 4 6 5 10 10 4 8 10 8",
    SlideOfEmptyDeck "takes the game for lost if the deck is empty when its array of 1,024 slides"
        "piles=7 cards=9 10 10 7 10 3 9 2 10 8 7 10 10 4 1 6 2 4 10 5 1 8 8 3 10 5 9 2 10 10 4 10 7 10 8 3 10 5 4 6 1 6 1 6 7 9 10 10 3 5 2 10",
    SixteenReprieves "calls the game lost when the deck runs dry for the sixteenth time"
        "piles=7 cards=10 10 5 4 6 7 9 10 8 6 10 7 1 7 2 3 8 10 9 8 10 3 8 10 10 5 4 2 9 1 6 5 10 9 4 6 7 10 4 10 10 3 10 2 2 10 1 10 1 10 3 5",
}

/// The solution with no fault switched on.
pub fn right(case: &Case) -> Outcome {
    play(Fault::None, case)
}

#[derive(Clone, Default)]
struct Pile {
    cards: Vec<u8>,
    /// Has held more than the 48 cards that three words take.
    spilled: bool,
}

impl Pile {
    /// Moves one triple under the deck, trying the rules in the order given. A rule is named by
    /// the number of cards that it takes from the front.
    fn pick_up(&mut self, rules: [usize; 3], deck: &mut VecDeque<u8>) -> bool {
        let Some(rest) = self.cards.len().checked_sub(3) else { return false };
        for front in rules {
            let triple = [0, 1, 2].map(|at| self.cards[if at < front { at } else { rest + at }]);
            if triple.iter().sum::<u8>() % 10 == 0 {
                deck.extend(triple);
                self.cards.truncate(rest + front);
                self.cards.drain(..front);
                return true;
            }
        }
        false
    }
}

fn play(fault: Fault, case: &Case) -> Outcome {
    let mut deck: VecDeque<u8> = case.cards().iter().copied().collect();
    let mut piles = vec![Pile::default(); case.piles()];
    let mut history = History::default();
    let (mut current, mut gone_this_lap, mut reprieves) = (0, 0, 0);
    for deals in 1..300_000 {
        let pile = &mut piles[current];
        pile.cards.extend(deck.pop_front());
        pile.spilled |= pile.cards.len() > 48;
        if deck.is_empty() {
            reprieves += 1;
            if (fault == Fault::SlideOfEmptyDeck && deals % 1024 == 0)
                || (fault == Fault::SixteenReprieves && reprieves == 16)
            {
                return Outcome::Loss(deals);
            }
        }
        for done in 0.. {
            let swapped = fault == Fault::CascadeTailSwapped && done >= 4;
            if !pile.pick_up(if swapped { [1, 2, 0] } else { [2, 1, 0] }, &mut deck) {
                break;
            }
        }
        if pile.cards.is_empty() && !(fault == Fault::SpilledPileStays && pile.spilled) {
            piles.remove(current);
            gone_this_lap += 1;
            assert!(fault != Fault::SweepOfFive || gone_this_lap <= 5, "sweep list overflow");
        } else {
            current += 1;
        }
        if current == piles.len() {
            (current, gone_this_lap) = (0, 0);
        }

        if piles.is_empty() {
            return Outcome::Win(deals);
        }
        if deck.is_empty() {
            return Outcome::Loss(deals);
        }
        let skipped = fault == Fault::NoDrawOnFullTable && piles.len() == case.piles();
        if !skipped && history.repeats(fault, key(fault, deck.make_contiguous(), &piles, current)) {
            return Outcome::Draw(deals);
        }
    }
    panic!("this game would never end")
}

/// The deck and each pile, with a zero between them, and the current pile in the last byte.
type Key = [u8; 64];

fn key(fault: Fault, deck: &[u8], piles: &[Pile], current: usize) -> Key {
    if fault == Fault::TensInNibble {
        assert!(deck.split(|&card| card != 10).all(|run| run.len() < 16), "run length overflow");
    }
    let mut key = [0; 64];
    key[..deck.len()].copy_from_slice(deck);
    key[63] = current as u8;
    let mut at = deck.len() + 1;
    for pile in piles {
        let part = &mut key[at..at + pile.cards.len()];
        part.copy_from_slice(&pile.cards);
        if fault == Fault::PileOrderLost {
            // Sorted cards keep just what a collision-free sum would.
            part.sort_unstable();
        }
        at += pile.cards.len() + 1;
    }
    key
}

/// Written out, so that the witnesses do not depend on a library's version.
fn hash(bytes: &[u8]) -> u64 {
    bytes.chunks(8).fold(1, |hash: u64, chunk| {
        let mut word = [0; 8];
        word[..chunk.len()].copy_from_slice(chunk);
        let product = u128::from(hash ^ u64::from_le_bytes(word)) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    })
}

/// Maps stand in for the big arrays, which would be slow to clear for each case.
#[derive(Default)]
struct History {
    states: FxHashSet<Key>,
    slots: FxHashMap<u16, Key>,
    bits: FxHashSet<u16>,
    recorded: usize,
}

impl History {
    fn repeats(&mut self, fault: Fault, key: Key) -> bool {
        self.recorded += 1;
        match fault {
            Fault::SlotOverwritten => self.slots.insert(hash(&key) as u16, key) == Some(key),
            Fault::BloomFilter => {
                let hash = hash(&key);
                [0, 16, 32, 48].map(|shift| self.bits.insert((hash >> shift) as u16)) == [false; 4]
            }
            // The table doubles when half full, and this state's slot was found in the old one.
            Fault::GrowthDropsState if self.recorded >= 512 && self.recorded.is_power_of_two() => {
                self.states.contains(&key)
            }
            _ => !self.states.insert(key),
        }
    }
}
