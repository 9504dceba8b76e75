//! An ordinary 10-20-30 solution with faults that can be switched on.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use twindeck::Engine;
use twindeck::games::TenTwentyThirty;
use twindeck::games::ten_twenty_thirty::{Case, Outcome, State};

super::faults! {
    TenTwentyThirty:
    Public RulesSwapped "first two pick-up rules swapped",
    Public NoSeparators "state key has no separators between piles",
    Public StopsAt1000 "stops at 1,000 deals",
    Public RingWrapsLate "ring-buffer comparison wraps its index too late",
    Public OneDeckPerLayout "remembers one deck per pile layout",
    Public SkipsEmptyingDeal "state not recorded on the deal that empties a pile",
    Public BrentRestart "Brent's search restarts from a checkpoint inside a long cycle",
    Known DrawOffByOne "counts one deal too many in a draw",
    Known PileOf51 "a pile has room for 51 cards",
    Known StopsAt2500 "stops at 2,500 deals",
    Known CascadeOf10 "at most 10 pick-ups in one deal",
    Known KeyOfLast16 "state key keeps the last 16 cards of the deck and of each pile",
    Known KeyOfDeckTop32 "state key keeps the top 32 cards of the deck",
    Known FrontOf512 "a pile's front index runs off an array of 512",
    Known SkipsFirstPass "records no state until the deck has been dealt through once",
    Known NoCycleUnder6 "looks for a repeat only from six deals back",
    Known CycleInByte "keeps the cycle's length in a byte",
    Known Hash31 "keeps only a 32-bit, base-31 hash of each state",
    Known ThreeBitCards "state key packs a card into three bits",
    Known NoEarlyEnd "deals 28 cards before it first tests for the end",
    Known RefillOf16 "an empty deck is refilled through a buffer of 16 cards",
    Known SevenDryLaps "after 49 deals with no pick-up, takes the rest of the deck for lost",
}

/// Gives only outcomes.
impl Engine<TenTwentyThirty> for Fault {
    fn play(&self, case: &Case) -> Outcome {
        play(*self, case, None)
    }
}

#[derive(Default)]
struct Pile {
    cards: VecDeque<u8>,
    front: usize,
}

pub fn play(fault: Fault, case: &Case, mut show: Option<&mut dyn FnMut(&State)>) -> Outcome {
    let mut deck: VecDeque<u8> = case.cards().iter().copied().collect();
    let mut piles: Vec<Pile> = (0..case.piles()).map(|_| Pile::default()).collect();
    let mut seen: FxHashMap<Vec<u8>, (u64, Vec<u8>)> = FxHashMap::default();
    let mut current = 0;
    let mut dry_deals = 0;
    for deals in 1.. {
        assert!(deals < 300_000, "this game would never end");
        let pile = &mut piles[current];
        pile.cards.extend(deck.pop_front());
        assert!(fault != Fault::PileOf51 || pile.cards.len() <= 51, "pile overflow");
        let left = deck.len();
        let most = if fault == Fault::CascadeOf10 { 10 } else { usize::MAX };
        std::iter::from_fn(|| pick_up(fault, pile))
            .take(most)
            .for_each(|triple| deck.extend(triple));
        dry_deals = if deck.len() == left { dry_deals + 1 } else { 0 };
        assert!(fault != Fault::RefillOf16 || left > 0 || deck.len() <= 16, "refill overflow");
        assert!(
            fault != Fault::FrontOf512 || pile.front + pile.cards.len() <= 512,
            "pile overflow"
        );

        let emptied = pile.cards.is_empty();
        if emptied {
            piles.remove(current);
        }
        current = (current + usize::from(!emptied)) % piles.len().max(1);
        if let Some(show) = &mut show {
            show(&State::new(deals, &deck, piles.iter().map(|pile| &pile.cards), current));
        }
        match fault {
            Fault::NoEarlyEnd if deals < 28 => continue,
            _ if piles.is_empty() => return Outcome::Win(deals),
            _ if deck.is_empty() => return Outcome::Loss(deals),
            Fault::StopsAt1000 if deals == 1000 => return Outcome::Draw(deals),
            Fault::StopsAt2500 if deals == 2500 => return Outcome::Draw(deals),
            Fault::SkipsEmptyingDeal if emptied => continue,
            Fault::SkipsFirstPass if deals <= case.cards().len() as u64 => continue,
            Fault::SevenDryLaps if dry_deals == 49 => {
                return Outcome::Loss(deals + deck.len() as u64);
            }
            _ => {}
        }
        let (key, rest) = key(fault, &deck, &piles, deals);
        if let Some((first, _)) =
            seen.insert(key, (deals, rest.clone())).filter(|(_, known)| *known == rest)
        {
            return Outcome::Draw(draw_deal(fault, first, deals - first));
        }
    }
    unreachable!()
}

fn pick_up(fault: Fault, pile: &mut Pile) -> Option<[u8; 3]> {
    let last = pile.cards.len().checked_sub(1).filter(|&last| last >= 2)?;
    let mut rules = [(2, [0, 1, last]), (1, [0, last - 1, last]), (0, [last - 2, last - 1, last])];
    if fault == Fault::RulesSwapped {
        rules.swap(0, 1);
    }
    let triples =
        rules.map(|(from_front, places)| (from_front, places.map(|place| pile.cards[place])));
    let (from_front, triple) =
        triples.into_iter().find(|(_, triple)| triple.iter().sum::<u8>() % 10 == 0)?;
    pile.cards.truncate(last + 1 - (3 - from_front));
    pile.cards.drain(..from_front);
    pile.front += from_front;
    Some(triple)
}

/// The map's key, and a part of the state that is kept beside it and only compared.
fn key(fault: Fault, deck: &VecDeque<u8>, piles: &[Pile], deals: u64) -> (Vec<u8>, Vec<u8>) {
    let mut key = Vec::with_capacity(64);
    let mut spell = |cards: &VecDeque<u8>, is_deck: bool| {
        match fault {
            Fault::KeyOfLast16 => key.extend(cards.iter().rev().take(16)),
            Fault::KeyOfDeckTop32 if is_deck => key.extend(cards.iter().take(32)),
            Fault::OneDeckPerLayout if is_deck => {}
            Fault::ThreeBitCards => key.extend(cards.iter().map(|card| card & 7)),
            // The card in the last slot of a ring of 256 is read from past the end, as 0.
            Fault::RingWrapsLate if is_deck => {
                key.extend(
                    cards
                        .iter()
                        .zip(deals..)
                        .map(|(&card, slot)| if slot % 256 == 255 { 0 } else { card }),
                );
            }
            _ => key.extend(cards),
        }
        if is_deck || fault != Fault::NoSeparators {
            key.push(100 + cards.len() as u8);
        }
    };
    spell(deck, true);
    piles.iter().for_each(|pile| spell(&pile.cards, false));
    if fault == Fault::Hash31 {
        key = hash31(&key).to_le_bytes().to_vec();
    }
    (
        key,
        if fault == Fault::OneDeckPerLayout { deck.iter().copied().collect() } else { Vec::new() },
    )
}

fn hash31(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |hash, &byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
}

fn draw_deal(fault: Fault, start: u64, cycle: u64) -> u64 {
    match fault {
        Fault::DrawOffByOne => start + cycle + 1,
        Fault::NoCycleUnder6 => start + 6_u64.next_multiple_of(cycle),
        Fault::CycleInByte => start + cycle % 256,
        Fault::BrentRestart => {
            // The checkpoint that finds the cycle; the start is then sought from the one before.
            let checkpoint = start.max(cycle).next_power_of_two();
            if checkpoint > 128 { start.max(checkpoint / 2) + cycle } else { start + cycle }
        }
        _ => start + cycle,
    }
}
