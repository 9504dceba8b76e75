//! Puts a batch of games in the lanes of the [`first_player`] and [`later_player`] kernels.
//!
//! Games share a vector only with games of the same ranks and number of cards. Four in ten end
//! with the first player, so the rest get new lanes, next to games with as many players.

use arrayvec::ArrayVec;

use super::first_player::{AfterHit, FirstPlayer};
use super::later_hand;
use super::later_player::{self, AfterRound, PlayerEnd};
use super::row::LANES;
use super::tape::Tape;
use super::{Case, HitOrMiss, Outcome};
use crate::games::hit_or_miss::GiveUp;
use crate::games::hit_or_miss::case::MAX_PLAYERS;
use crate::games::watcher::Watcher;
use crate::simd::{Cpu, dispatch};

/// Fewer games of one size than this are quicker played one at a time.
const MIN_GAMES: usize = 16;

/// The outcome of each game, or `None` where it must be played by itself.
pub(super) fn play(
    cpu: Cpu,
    cases: &[Case],
    watcher: &mut impl Watcher<HitOrMiss>,
) -> Vec<Option<Outcome>> {
    let mut outcomes = vec![None; cases.len()];
    let size = |case: &Case| (case.ranks(), case.cards().len());
    // Most batches are of one size, and then this leaves the sort nothing to do.
    let mut by_players: [Vec<_>; MAX_PLAYERS] = Default::default();
    for (case, outcome) in cases.iter().zip(&mut outcomes) {
        by_players[case.players() - 1].push((case, outcome));
    }
    let mut games = Vec::with_capacity(cases.len());
    by_players.into_iter().rev().for_each(|alike| games.extend(alike));
    games.sort_by_key(|(case, _)| size(case));
    for alike in games.chunk_by_mut(|(a, _), (b, _)| size(a) == size(b)) {
        if alike.len() >= MIN_GAMES {
            play_alike(cpu, alike, watcher);
        }
    }
    outcomes
}

/// A game that the first player got through.
struct Survivor<'a> {
    case: &'a Case,
    outcome: &'a mut Option<Outcome>,
    last_cards: [u8; MAX_PLAYERS],
}

/// Fills in the outcomes. The games with the most players come first.
fn play_alike<W: Watcher<HitOrMiss>>(
    cpu: Cpu,
    games: &mut [(&Case, &mut Option<Outcome>)],
    watcher: &mut W,
) {
    let mut tape = Tape::default();
    let mut survivors = ArrayVec::<Survivor, LANES>::new();
    for games in games.chunks_mut(LANES) {
        let cases: ArrayVec<_, LANES> = games.iter().map(|(case, _)| *case).collect();
        let watched = cases.iter().position(|case| watcher.watches(case));
        let watch = |after: AfterHit| {
            if W::IS_WATCHING
                && let Some(state) = watched.and_then(|lane| after.state(lane))
            {
                watcher.show(&state);
            }
        };
        let first = dispatch!(cpu, simd => FirstPlayer::play(simd, &cases, 1, watch));
        for (lane, (case, outcome)) in games.iter_mut().enumerate() {
            **outcome = Some(Outcome::UNWINNABLE);
            let Some(card) = first.last_card(lane) else { continue };
            if case.players() == 1 {
                **outcome = Some(Outcome::win(&[card]));
                continue;
            }
            tape.put(survivors.len(), first.last_round(lane), first.hits(lane));
            survivors.push(Survivor { case, outcome, last_cards: [card; MAX_PLAYERS] });
            if survivors.is_full() {
                finish(cpu, &mut survivors, &mut tape, watcher);
            }
        }
    }
    finish(cpu, &mut survivors, &mut tape, watcher);
}

/// Plays the later players of the survivors, and leaves their list and the tape empty.
fn finish<W: Watcher<HitOrMiss>>(
    cpu: Cpu,
    survivors: &mut ArrayVec<Survivor, LANES>,
    tape: &mut Tape,
    watcher: &mut W,
) {
    let Some(first) = survivors.first() else { return };
    let (players, ranks) = (first.case.players(), first.case.ranks());
    let stall_lanes: u64 = (survivors.iter().enumerate())
        .map(|(lane, game)| u64::from(game.case.give_up() == GiveUp::Stall) << lane)
        .sum();
    let mut lost = 0;
    for player in 1..players {
        let is_watched =
            |game: &Survivor| watcher.watches(game.case) && player < game.case.players();
        let lane = survivors.iter().position(is_watched);
        let ending = match stall_lanes {
            0 => play_later::<W, false>(cpu, tape, ranks, player, lane, watcher),
            _ => play_later::<W, true>(cpu, tape, ranks, player, lane, watcher),
        };
        lost |= ending.stuck | ending.stalled & stall_lanes;
        for (lane, game) in survivors.iter_mut().enumerate() {
            game.last_cards[player] = ending.last_card[lane];
            if game.case.players() == player + 1 && lost >> lane & 1 == 0 {
                *game.outcome = Some(Outcome::win(&game.last_cards[..=player]));
            }
        }
    }
    survivors.clear();
    tape.truncate(0);
}

/// Runs the kernel for one player, showing the game in the `watched` lane.
fn play_later<W: Watcher<HitOrMiss>, const STALL: bool>(
    cpu: Cpu,
    tape: &mut Tape,
    ranks: u8,
    player: usize,
    watched: Option<usize>,
    watcher: &mut W,
) -> PlayerEnd {
    // Each round waits for the last one's masks, and those of AVX-512 take longer to come.
    dispatch!(up_to_avx2 cpu, simd => {
        later_player::play::<_, STALL>(later_hand::empty(simd), tape, ranks, |after: AfterRound<_>| {
            if W::IS_WATCHING && let Some(state) = watched.and_then(|lane| after.state(lane, player)) {
                watcher.show(&state);
            }
        })
    })
}
