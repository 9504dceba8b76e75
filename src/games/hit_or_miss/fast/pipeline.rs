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
        received.set(index, Passed { due: arrival.after_round as usize, card: arrival.card });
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

#[derive(Clone, Copy)]
struct Passed {
    due: usize,
    card: u8,
}

const NEVER: usize = usize::MAX;

impl Stream {
    fn new() -> Self {
        Self { due: [NEVER; 64], cards: [0; 64] }
    }

    #[inline(always)]
    fn get(&self, nth: usize) -> Passed {
        debug_assert!(nth < 64, "a stream has 52 cards at most, so the mask only spares a check");
        Passed { due: self.due[nth % 64], card: self.cards[nth % 64] }
    }

    #[inline(always)]
    fn set(&mut self, nth: usize, Passed { due, card }: Passed) {
        debug_assert!(nth < 64, "a stream has 52 cards at most, so the mask only spares a check");
        (self.due[nth % 64], self.cards[nth % 64]) = (due, card);
    }
}

/// The stall rule for one player. A hand keeps its size between events and `steps` only grows, so
/// the rule needs a look only at the last miss before each event.
#[derive(Default)]
struct StallRule {
    /// One more than the last move saw.
    steps: usize,
    has_given_up: bool,
}

impl StallRule {
    #[inline(always)]
    fn miss(&mut self, misses: usize, limit: usize) {
        self.steps += misses;
        self.has_given_up |= self.steps > limit + 1;
    }

    #[inline(always)]
    fn hit(&mut self) {
        self.steps = 1;
    }
}

/// Plays until the hand is empty or stuck for good, and tells whether the stall rule would give up.
/// Round by round, that is:
///
/// ```text
/// loop {
///     if a card is due { hand.push_back(card) }
///     if let Some(card) = hand.pop_front() {
///         if card == count { passed.push(card) } else { hand.push_back(card) }
///         count = count % ranks + 1
///     }
/// }
/// ```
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
    let mut stall_rule = StallRule::default();
    loop {
        let next = received.get(arrivals);
        let reach = hand.horizon().min(next.due - rounds);
        let misses = hand.misses_ahead();
        if misses < reach {
            stall_rule.miss(misses, hand.period());
            stall_rule.hit();
            hand.hit_after(misses);
            passed.set(hits, Passed { due: rounds + misses, card: hand.last_count() });
            hits += 1;
            rounds += misses + 1;
            last_event = rounds;
            if let Some(show) = show {
                show(&after_hit(hand, rounds, player));
            }
            continue;
        }

        let misses = select_unpredictable(hand.size() == 0, 0, reach);
        stall_rule.miss(misses, hand.period());
        rounds += reach;
        if rounds == next.due {
            hand.miss(misses, Some(next.card));
            arrivals += 1;
            last_event = rounds;
        } else if next.due == NEVER && rounds - last_event >= hand.period() {
            // Nothing is left to arrive, and the hand and the count are back where they were.
            passed.set(hits, Passed { due: NEVER, card: 0 });
            return stall_rule.has_given_up;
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
