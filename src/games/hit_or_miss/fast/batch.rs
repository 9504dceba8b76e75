//! Seats a batch of games in the lanes of the [`first_player`] and [`later_player`] kernels.
//!
//! Games share a vector only with games of the same ranks and number of cards. Four in ten end
//! with the first player, so the rest are seated afresh, next to games with as many players.

use std::cmp::Reverse;

use arrayvec::ArrayVec;
use fearless_simd::dispatch;

use super::first_player::FirstPlayer;
use super::later_player::{self, Tape};
use super::{Case, Fast, LANES, Outcome};
use crate::games::hit_or_miss::GiveUp;
use crate::games::hit_or_miss::case::MAX_PLAYERS;
use crate::model::Engine;

/// Fewer games of one size than this are quicker played one at a time.
const FEWEST_GAMES: usize = 16;

pub(super) fn play(engine: Fast, cases: &[Case]) -> Vec<Outcome> {
    let mut outcomes = vec![Outcome::UNWINNABLE; cases.len()];
    let size = |case: &Case| (case.ranks(), case.cards().len());
    let mut games: Vec<_> = cases.iter().zip(&mut outcomes).collect();
    games.sort_by_key(|(case, _)| (size(case), Reverse(case.players())));
    for alike in games.chunk_by_mut(|(a, _), (b, _)| size(a) == size(b)) {
        if alike.len() < FEWEST_GAMES {
            alike.iter_mut().for_each(|(case, outcome)| **outcome = engine.play(case));
        } else {
            play_alike(engine, alike);
        }
    }
    outcomes
}

/// A game that the first player got through.
struct Seat<'a> {
    case: &'a Case,
    outcome: &'a mut Outcome,
    last_cards: [u8; MAX_PLAYERS],
}

/// Fills in the outcomes of the games that are won. Those with the most players come first.
fn play_alike(engine: Fast, games: &mut [(&Case, &mut Outcome)]) {
    let mut tape = Tape::default();
    let mut seats = ArrayVec::<Seat, LANES>::new();
    for games in games.chunks_mut(LANES) {
        let cases: ArrayVec<_, LANES> = games.iter().map(|(case, _)| *case).collect();
        let first = dispatch!(engine.0.proof, simd => FirstPlayer::play(simd, &cases));
        for (lane, (case, outcome)) in games.iter_mut().enumerate() {
            let Some(card) = first.last_card(lane) else { continue };
            if case.players() == 1 {
                **outcome = Outcome::win(&[card]);
                continue;
            }
            first.hits(lane).for_each(|(round, card)| tape.put(round, seats.len(), card));
            seats.push(Seat { case, outcome, last_cards: [card; MAX_PLAYERS] });
            if seats.is_full() {
                finish(engine, &mut seats, &mut tape);
            }
        }
    }
    finish(engine, &mut seats, &mut tape);
}

/// Plays the later players of the seated games, and leaves the seats and the tape empty.
fn finish(engine: Fast, seats: &mut ArrayVec<Seat, LANES>, tape: &mut Tape) {
    let Some(first) = seats.first() else { return };
    let (players, ranks) = (first.case.players(), first.case.ranks());
    let stall_lanes: u64 = (seats.iter().enumerate())
        .map(|(lane, seat)| u64::from(seat.case.give_up() == GiveUp::Stall) << lane)
        .sum();
    let mut lost = 0;
    for player in 1..players {
        let ending = match stall_lanes {
            0 => {
                dispatch!(engine.0.proof, simd => later_player::play::<_, false>(simd, tape, ranks))
            }
            _ => {
                dispatch!(engine.0.proof, simd => later_player::play::<_, true>(simd, tape, ranks))
            }
        };
        lost |= ending.stuck | ending.stalled & stall_lanes;
        for (lane, seat) in seats.iter_mut().enumerate() {
            seat.last_cards[player] = ending.last_card[lane];
            if seat.case.players() == player + 1 && lost >> lane & 1 == 0 {
                *seat.outcome = Outcome::win(&seat.last_cards[..=player]);
            }
        }
    }
    seats.clear();
    tape.clear();
}
