//! Puts a counterexample into words, and into a file that `twindeck replay` plays.

use std::fs;
use std::path::Path;

use symbolic::{Bitmask, Byte, explain_with, our_lane, witness};

use crate::MAX_CARDS;
use crate::hit_or_miss::rules::Player;
use crate::ten_twenty_thirty::lanes::invariant::Cards;

pub enum Moment {
    BeforeTheDeal,
    AfterTheDeal,
}

pub fn explain_lanes(busy: Bitmask) {
    let lane = our_lane();
    explain_with(move || {
        format!("lane:     {} (of the busy lanes {:#010x})\n", witness(lane), witness(busy.0))
    });
}

/// A counterexample is replayed as a table of that one pile, before the deal.
pub fn explain_pile(cards: Cards, start: Byte, moment: Moment) {
    explain_with(move || {
        let (mut pile, mut deck, start) =
            (cards.pile.witness(), cards.deck.witness(), witness(start));
        let text = format!(
            "pile:     {} (from place {start})\ndeck:     {}\n",
            spaced(&pile),
            spaced(&deck)
        );
        if let Moment::AfterTheDeal = moment {
            deck.splice(..0, pile.pop());
        }
        let Some(deck_size_less_one) = deck.len().checked_sub(1) else { return text };
        let sizes = [0, 0, 0, deck_size_less_one, 0, pile.len(), start].map(|number| number as u8);
        text + &replay_line("ten_twenty_thirty", &[&sizes[..], &deck, &pile].concat())
    });
}

pub fn explain_later_player(player: Player, received: [Byte; 2], ranks: usize) {
    explain_with(move || {
        let (hand, count) = (player.hand.witness(), witness(player.count));
        let received = received.map(|card| witness(card) as u8);
        let steps = witness(player.steps);
        let text = format!(
            "received: {} (0 is none)\nsteps:    {steps} since the last hit\n",
            spaced(&received)
        );
        text + &position(&hand, count, &received, ranks)
    });
}

pub fn explain_first_player(hand: Vec<Byte>, gap: Byte, count_at_0: Byte, ranks: usize) {
    explain_with(move || {
        let (mut hand, gap) =
            (Vec::from_iter(hand.into_iter().map(|card| witness(card) as u8)), witness(gap));
        hand.rotate_left(gap);
        position(&hand, (witness(count_at_0) + gap) % ranks + 1, &[], ranks)
    });
}

/// The player from the top of the hand. A replay starts the stall rule afresh.
fn position(hand: &[u8], count: usize, received: &[u8], ranks: usize) -> String {
    let text = format!("hand:     {}\ncount:    {count}\n", spaced(hand));
    let (mut arrivals, mut wait) = (Vec::new(), 0);
    for &card in received {
        arrivals.extend([wait, card].iter().filter(|_| card > 0));
        wait = if card > 0 { 0 } else { wait + 1 };
    }
    if hand.is_empty() && arrivals.is_empty() {
        return text;
    }
    let sizes = [ranks, 1, count, 0, hand.len(), arrivals.len() / 2].map(|number| number as u8);
    // A card of the hand is written as its distance from the first count that it meets.
    let distance = |(place, &card): (usize, &u8)| {
        ((usize::from(card) + ranks * MAX_CARDS - count - place) % ranks) as u8
    };
    let cards: Vec<u8> = hand.iter().enumerate().map(distance).collect();
    text + &replay_line("hit_or_miss", &[&sizes[..], &arrivals, &cards].concat())
}

pub fn spaced(cards: &[u8]) -> String {
    Vec::from_iter(cards.iter().map(u8::to_string)).join(" ")
}

/// `bytes` are an input for the game's `*_position` fuzz target, whose decoding never changes.
fn replay_line(game: &str, bytes: &[u8]) -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target");
    let folder = root.join(format!("counterexamples/{game}_position"));
    let path = folder.join(format!("crash-{:08x}", bytes.iter().fold(0u32, mix)));
    match fs::create_dir_all(&folder).and_then(|()| fs::write(&path, bytes)) {
        Ok(()) => format!("replay:   cargo run -- replay '{}'\n", path.display()),
        Err(error) => format!("cannot write {}: {error}\n", path.display()),
    }
}

fn mix(hash: u32, byte: &u8) -> u32 {
    hash.wrapping_mul(31).wrapping_add(u32::from(*byte))
}
