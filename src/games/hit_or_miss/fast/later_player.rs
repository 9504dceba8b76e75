//! A later player of many games at once, one game to a byte lane, one round to a step.
//!
//! Later players hold few cards, so moving a whole hand up by one is a few selects, a row for each
//! place. And since the lanes keep the same time, a stream of cards is just a row for each round.
//! Cards are received after the move, which delays a player by one round and changes nothing else.

use fearless_simd::{i8x32, mask8x32 as Mask, prelude::*};

use super::{LANES, Lanes, Position, Row, State, one_if};

/// The rounds between looks at whether play is over and how many rows are in use.
const BLOCK: usize = 16;

/// For each round, the card that each lane passes on, or 0.
#[derive(Default)]
pub(super) struct Tape(Vec<[Row; BLOCK]>);

impl Tape {
    pub(super) fn put(&mut self, round: usize, lane: usize, card: u8) {
        if round / BLOCK >= self.0.len() {
            self.0.resize(round / BLOCK + 1, [[0; LANES]; BLOCK]);
        }
        let slot = &mut self.0.as_flattened_mut()[round][lane];
        debug_assert_eq!(*slot, 0, "a player passes on one card a round");
        *slot = card;
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }
}

/// How a player ended in each lane.
pub(super) struct Ending {
    pub(super) last_card: Row,
    /// A bit for each lane where the player is left with cards that never hit.
    pub(super) stuck: u64,
    /// A bit for each lane where the stall rule would give up.
    pub(super) stalled: u64,
}

/// Every lane after a round, for a watcher.
pub(super) struct AfterRound<'a, S: Simd> {
    /// The row of the tape.
    round: usize,
    hands: &'a Hands<S>,
    passed: Lanes<S>,
    received: Lanes<S>,
}

/// Plays one player, and replaces the cards they receive on the tape by those they pass on.
/// Without `STALL` it is quicker, and no lane stalls. For one lane, that is:
///
/// ```text
/// for slot in tape {
///     let received = take(slot)
///     if let Some(card) = hand.pop_front() {
///         if card == count { *slot = card } else { hand.push_back(card) }
///         count = count % ranks + 1
///     }
///     hand.extend(received)
/// }
/// ```
#[inline(always)]
pub(super) fn play<S: Simd, const STALL: bool>(
    mut hands: Hands<S>,
    tape: &mut Tape,
    ranks: u8,
    mut watch: impl FnMut(AfterRound<S>),
) -> Ending {
    let simd = hands.top.simd;
    let zero = Lanes::splat(simd, 0);
    let mut stall_rule = StallRule::new(hands.count);

    // Blocks up to the last in which a card is received or passed on.
    let mut busy_blocks = tape.0.len();
    for block in 0.. {
        if block == tape.0.len() {
            // In this many misses each hand and its count come round together.
            let period = usize::from(ranks) * usize::from(hands.size.reduce_max());
            if (block - busy_blocks) * BLOCK >= period {
                break;
            }
            tape.0.push([[0; LANES]; BLOCK]);
        }
        let mut most_cards = hands.size;
        for round in &tape.0[block] {
            most_cards += Lanes::load_array_ref(simd, round).min(1);
        }
        let most_cards = most_cards.reduce_max();

        let mut highest_passed = zero;
        for (index, round) in tape.0[block].iter_mut().enumerate() {
            let received = Lanes::load_array_ref(simd, round);
            let count = hands.count;
            let (empty, hit) = (hands.top.simd_eq(0), hands.top.simd_eq(count));
            let passed = hit.select(hands.top, zero);
            passed.store_array(round);
            highest_passed = highest_passed.max(passed);
            if STALL {
                stall_rule.watch(count, hands.size, hit, empty);
            }
            hands.count = empty.select(count, count.simd_eq(ranks).select(zero, count) + 1);
            hands.advance(hit, empty, received, most_cards);
            watch(AfterRound { round: block * BLOCK + index, hands: &hands, passed, received });
        }
        debug_assert!(hands.size.simd_le(most_cards).all_true(), "no hand outgrew the rows in use");
        debug_assert!((hands.count - 1).simd_lt(ranks).all_true(), "each count is a rank");
        if highest_passed.simd_ne(0).any_true() {
            busy_blocks = busy_blocks.max(block + 1);
        }
    }
    tape.0.truncate(busy_blocks);
    Ending {
        // The count has stood still since the last hit.
        last_card: hands.count.simd_eq(1).select(zero + ranks, hands.count - 1).to_array(),
        stuck: hands.size.simd_ne(0).to_bitmask(),
        stalled: stall_rule.stalled.to_bitmask(),
    }
}

impl<S: Simd> AfterRound<'_, S> {
    /// The lane's player, if they hit. The tape runs a round late for each player before this one.
    #[inline(always)]
    pub(super) fn state(&self, lane: usize, player: usize) -> Option<State> {
        let card = self.passed.to_array()[lane];
        if card == 0 {
            return None;
        }
        let Hands { top, rest, size, count, .. } = self.hands;
        // A card received after the move belongs to the next round.
        let size = size.to_array()[lane] - self.received.to_array()[lane].min(1);
        let rows = std::iter::once(top).chain(&rest[1..]).take(size.into());
        let hand = rows.map(|row| row.to_array()[lane]);
        let round = (self.round + 1).saturating_sub(player) as u64;
        Some(State::new(round, player, Some(card), count.to_array()[lane], hand))
    }
}

pub(super) struct Hands<S: Simd> {
    /// The card at place 0, or 0 for an empty hand.
    top: Lanes<S>,
    /// The cards from place 1 on, each at its index. Past a hand's size is rubbish.
    rest: [Lanes<S>; 54],
    /// Each index in every lane, since loading that is quicker than spreading it.
    places: [i8x32<S>; 54],
    size: Lanes<S>,
    /// The count that each player says next.
    count: Lanes<S>,
}

impl<S: Simd> Hands<S> {
    /// Empty hands, with each count at 1.
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        let zero = Lanes::splat(simd, 0);
        let places = std::array::from_fn(|place| i8x32::load_array(simd, [place as i8; LANES]));
        Self { top: zero, rest: [zero; _], places, size: zero, count: zero + 1 }
    }

    /// The position's hand in its lane, and empty ones in the others.
    #[inline(always)]
    pub(super) fn holding(simd: S, position: &Position) -> Self {
        let mut hands = Self::new(simd);
        let in_lane = |value: u8| {
            let mut row = [0; LANES];
            row[position.lane] = value;
            Lanes::load_array(simd, row)
        };
        for (row, &card) in hands.rest.iter_mut().zip(&position.hand) {
            *row = in_lane(card);
        }
        hands.top = hands.rest[0];
        hands.size = in_lane(position.hand.len() as u8);
        hands.count = Lanes::splat(simd, position.count);
        hands
    }

    /// Makes a move and then receives a card, or 0. No hand may outgrow `most_cards`.
    #[inline(always)]
    fn advance(&mut self, hit: Mask<S>, empty: Mask<S>, received: Lanes<S>, most_cards: u8) {
        let staying = self.size.saturating_sub(1).cast_signed();
        self.size = self.size - one_if(hit) + received.min(1);

        // At most two cards go under those that stay, so one lands on an even place and one on an
        // odd. Writing them to all such places further down does no harm.
        let (first, second) = ((hit | empty).select(received, self.top), received);
        let first_is_even = (staying & 1).simd_eq(0);
        let on_even = first_is_even.select(first, second);
        let on_odd = first_is_even.select(second, first);

        self.top = staying.simd_gt(0).select(self.rest[1], on_even);
        for pair in 0..usize::from(most_cards.min(52) / 2) {
            for (place, landing) in [(2 * pair + 1, on_odd), (2 * pair + 2, on_even)] {
                let moves_up = staying.simd_gt(self.places[place]);
                self.rest[place] = moves_up.select(self.rest[place + 1], landing);
            }
        }
    }
}

/// The stall rule gives up on a miss that follows `ranks * size` others. That does not fit a byte,
/// so this counts them in whole laps of the count, from the card last hit back to it.
struct StallRule<S: Simd> {
    last_hit: Lanes<S>,
    idle_laps: Lanes<S>,
    stalled: Mask<S>,
}

impl<S: Simd> StallRule<S> {
    /// Until the first hit, the rule counts as if the first move had been one.
    #[inline(always)]
    fn new(count: Lanes<S>) -> Self {
        let idle_laps = Lanes::splat(count.simd, u8::MAX);
        Self { last_hit: count, idle_laps, stalled: Mask::splat(count.simd, false) }
    }

    #[inline(always)]
    fn watch(&mut self, count: Lanes<S>, size: Lanes<S>, hit: Mask<S>, empty: Mask<S>) {
        let patient = self.idle_laps.cast_signed().simd_lt(size.cast_signed());
        self.stalled |= !(hit | empty | patient);
        let laps = self.idle_laps + one_if(count.simd_eq(self.last_hit) & !empty);
        self.idle_laps = hit.select(Lanes::splat(laps.simd, 0), laps);
        self.last_hit = hit.select(count, self.last_hit);
    }
}
