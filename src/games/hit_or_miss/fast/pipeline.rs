//! One game at a time. Each player turns a stream of (round, card) into the next player's stream,
//! skipping from one event, a hit or an arrival, straight to the next.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use fearless_simd::Simd;

use super::hand::Hand;
use super::{Case, Outcome, Position, State};
use crate::games::hit_or_miss::GiveUp;
use crate::games::hit_or_miss::case::MAX_PLAYERS;

type Watcher<'a> = Option<&'a mut dyn FnMut(&State)>;

/// Plays a game. When watched it shows every hit of every player, even once the game is lost.
#[inline(always)]
pub(super) fn play<S: Simd>(simd: S, case: &Case, mut show: Watcher) -> Outcome {
    let (mut received, mut passed) = (&mut Stream::new(), &mut Stream::new());
    let mut dealt = case.cards().len();
    let mut last_cards = [0; MAX_PLAYERS];
    let mut lost = false;
    for (player, last_card) in last_cards[..case.players()].iter_mut().enumerate() {
        let mut hand = Hand::new(simd, case.padded_cards(), dealt, case.ranks());
        let stalled = play_hand(&mut hand, received, passed, player as u8, &mut show);
        lost |= hand.size() > 0 || stalled && case.give_up() == GiveUp::Stall;
        if lost && show.is_none() {
            break;
        }
        *last_card = hand.last_count();
        (received, passed, dealt) = (passed, received, 0);
    }
    if lost { Outcome::UNWINNABLE } else { Outcome::win(&last_cards[..case.players()]) }
}

/// Plays one player from the middle of a game.
#[inline(always)]
pub(super) fn play_from<S: Simd>(simd: S, position: &Position, mut show: Watcher) -> Outcome {
    let mut cards = [0; 64];
    cards[..position.hand.len()].copy_from_slice(&position.hand);
    let mut hand =
        Hand::new(simd, &cards, position.hand.len(), position.ranks).counting_from(position.count);
    let mut received = Stream::new();
    for (index, arrival) in position.arrivals.iter().enumerate() {
        (received.due[index], received.cards[index]) = (arrival.after_round as usize, arrival.card);
    }
    let stalled = play_hand(&mut hand, &received, &mut Stream::new(), 0, &mut show);
    if hand.size() > 0 || stalled && position.give_up == GiveUp::Stall {
        return Outcome::UNWINNABLE;
    }
    Outcome::win(&[hand.last_count()])
}

/// The cards that one player passes on, in order, then one that is [`NEVER`] due.
struct Stream {
    /// The rounds that are over when each card is passed.
    due: [usize; 64],
    cards: [u8; 64],
}

const NEVER: usize = usize::MAX;

impl Stream {
    fn new() -> Self {
        Self { due: [NEVER; 64], cards: [0; 64] }
    }
}

/// Plays until the hand is empty or stuck for good. Tells whether the stall rule would give up.
#[inline(always)]
fn play_hand<S: Simd>(
    hand: &mut Hand<S>,
    received: &Stream,
    passed: &mut Stream,
    player: u8,
    show: &mut Watcher,
) -> bool {
    let (mut arrivals, mut hits) = (0, 0);
    let (mut rounds, mut last_event) = (0, 0);
    // The hand keeps its size between events, so the stall rule needs a look only at the last miss
    // before each. By now `steps` is one more than that miss saw.
    let (mut steps, mut stalled) = (0, false);
    loop {
        let due = received.due[arrivals % 64];
        let reach = hand.horizon().min(due - rounds);
        let misses = hand.misses_ahead();
        if misses < reach {
            stalled |= steps + misses > hand.period() + 1;
            steps = 1;
            hand.hit_after(misses);
            (passed.due[hits % 64], passed.cards[hits % 64]) = (rounds + misses, hand.last_count());
            hits += 1;
            rounds += misses + 1;
            last_event = rounds;
            if let Some(show) = show {
                show(&after_hit(hand, rounds, player));
            }
            continue;
        }

        let misses = select_unpredictable(hand.size() == 0, 0, reach);
        stalled |= steps + misses > hand.period() + 1;
        steps += misses;
        rounds += reach;
        if rounds == due {
            hand.miss(misses, Some(received.cards[arrivals % 64]));
            arrivals += 1;
            last_event = rounds;
        } else if due == NEVER && rounds - last_event >= hand.period() {
            passed.due[hits % 64] = NEVER;
            return stalled;
        } else {
            hand.miss(misses, None);
        }
    }
}

/// Copies the hand whole, which is several times quicker than [`State::new`] card by card.
#[inline(always)]
fn after_hit<S: Simd>(hand: &Hand<S>, round: usize, player: u8) -> State {
    let mut cards = ArrayVec::from(hand.cards());
    cards.truncate(hand.size());
    let (hit, count) = (Some(hand.last_count()), hand.next_count());
    State { round: round as u64, player, hit, count, hand: cards }
}
