//! A later player's hand in every lane, and the steps of two rounds of play.
//!
//! A hand is held as pairs of cards, since two cards fit a byte and that halves the rows to move.
//! An even round plays the first card of the front pair, and an odd round plays the second. Then
//! every pair moves up by one row. The cards that go under the hand land a pair at a time.

use fearless_simd::{i8x32, mask8x32 as Mask, prelude::*, u16x16};

use super::row::{Lanes, Row, one_if};

/// The pairs in a hand of all the cards.
pub(super) const MAX_PAIRS: usize = 26;

/// Two rows of cards, the earlier first.
type Pair<S> = [Lanes<S>; 2];

/// Whether a round, counted from 0, is even or odd. That is also its card's place in the front pair.
pub(super) const EVEN: usize = 0;
pub(super) const ODD: usize = 1;

/// All that a round needs. It is apart from the [`Rest`] so that it can stay in registers.
#[derive(Clone, Copy)]
pub(super) struct Player<S: Simd> {
    /// An empty hand has 0 on top. Other places past a hand's size hold rubbish.
    pub(super) front: Pair<S>,
    /// The bottom card, if it is the first of its pair. The [`Rest`] may lack it.
    pub(super) unpaired: Lanes<S>,
    pub(super) size: Lanes<S>,
    /// The count that the player says next.
    pub(super) count: Lanes<S>,
    pub(super) stall_rule: StallRule<S>,
}

/// The pairs behind the front one, each as its first card plus 16 times its second.
pub(super) struct Rest<S: Simd>(pub(super) [Lanes<S>; MAX_PAIRS]);

/// What a round did with the cards.
#[derive(Clone, Copy)]
pub(super) struct Move<S: Simd> {
    /// The card passed on, or 0.
    pub(super) passed: Lanes<S>,
    /// How many cards lay under the top one.
    pub(super) staying: Lanes<S>,
    /// The pair that holds the first place after those.
    pub(super) landing: Pair<S>,
}

/// Empty hands, with each count at 1.
#[inline(always)]
pub(super) fn empty<S: Simd>(simd: S) -> (Player<S>, Rest<S>) {
    let (zero, count) = (Lanes::splat(simd, 0), Lanes::splat(simd, 1));
    let stall_rule = StallRule::new(count);
    (Player { front: [zero; 2], unpaired: zero, size: zero, count, stall_rule }, Rest([zero; _]))
}

/// Plays an even round and an odd one, and replaces the card received in each by the one passed on.
/// No hand may come to more than `pairs` whole pairs. `watch` sees each round, with its parity.
#[inline(always)]
pub(super) fn play_two_rounds<S: Simd, const STALL: bool>(
    player: Player<S>,
    rest: &mut Rest<S>,
    slots: &mut [Row; 2],
    Sizes { ranks, pairs }: Sizes,
    mut watch: impl FnMut(usize, Player<S>, &Rest<S>, Move<S>),
) -> Player<S> {
    let simd = player.size.simd;
    let (player, even) =
        player.play_round::<EVEN, STALL>(Lanes::load_array_ref(simd, &slots[EVEN]), ranks);
    watch(EVEN, player, rest, even);
    let (mut player, odd) =
        player.play_round::<ODD, STALL>(Lanes::load_array_ref(simd, &slots[ODD]), ranks);
    player.front = rest.move_up(even, odd, pairs);
    watch(ODD, player, rest, odd);
    *slots = [even.passed.to_array(), odd.passed.to_array()];
    player
}

/// What is the same in every lane for some rounds.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    pub(super) ranks: u8,
    pub(super) pairs: usize,
}

/// The whole pairs in the largest of these hands.
#[inline(always)]
pub(super) fn max_pairs<S: Simd>(sizes: Lanes<S>) -> usize {
    usize::from(sizes.reduce_max() / 2)
}

impl<S: Simd> Player<S> {
    /// No hand can outgrow its size now plus the cards that the coming `slots` bring it.
    #[inline(always)]
    pub(super) fn size_if_no_hit(&self, slots: &[Row]) -> Lanes<S> {
        let mut size = self.size;
        for slot in slots {
            size += Lanes::load_array_ref(size.simd, slot).min(1);
        }
        size
    }

    /// The card last hit by an empty hand. It equalled the count, which has stood still since.
    #[inline(always)]
    pub(super) fn last_card(&self, ranks: u8) -> Lanes<S> {
        self.count.simd_eq(1).select(Lanes::splat(self.count.simd, ranks), self.count - 1)
    }

    /// Makes a move and then receives a card, or 0. For one lane, that is:
    ///
    /// ```text
    /// if let Some(card) = hand.pop_front() {
    ///     if card == count { passed = card } else { hand.push_back(card) }
    ///     count = count % ranks + 1
    /// }
    /// hand.extend(received)
    /// ```
    #[inline(always)]
    fn play_round<const PARITY: usize, const STALL: bool>(
        self,
        received: Lanes<S>,
        ranks: u8,
    ) -> (Self, Move<S>) {
        let Self { mut front, unpaired, size, count, stall_rule } = self;
        let (zero, one) = (Lanes::splat(size.simd, 0), Lanes::splat(size.simd, 1));
        let top = front[PARITY];
        debug_assert!((top.simd_eq(0) ^ size.simd_ne(0)).all_true(), "only an empty hand shows 0");
        debug_assert!((count - 1).simd_lt(ranks).all_true(), "each count is a rank");
        let (moves, hit) = (size.cast_signed().simd_gt(0), top.simd_eq(count));
        let (miss, receives) = (moves ^ hit, received.cast_signed().simd_gt(0));
        let counted = count + one_if(moves);
        let staying = size - one_if(moves);

        // Up to two cards go under the hand, and only one pair is written. If the second card starts
        // another pair, a card lies above it, so it can wait for the next round to write that.
        let (first, second) = (miss.select(top, received), received);
        let starts_pair = (staying & 1).simd_eq(u8::from(PARITY == EVEN));
        let landing = [starts_pair.select(first, unpaired), starts_pair.select(second, first)];
        if PARITY == EVEN {
            front[ODD] = staying.cast_signed().simd_gt(0).select(front[ODD], landing[ODD]);
        }
        let player = Self {
            front,
            unpaired: receives.select(received, landing[EVEN]),
            size: size - one_if(hit) + one_if(receives),
            count: counted.simd_eq(ranks + 1).select(one, counted),
            stall_rule: if STALL { stall_rule.after(count, size, hit, miss) } else { stall_rule },
        };
        (player, Move { passed: hit.select(top, zero), staying, landing })
    }
}

impl<S: Simd> Rest<S> {
    /// Ends two rounds, after which no hand has more than `pairs` whole pairs, and gives the new
    /// front. A pair is written to every row from its own down, since the rows past a hand's size
    /// are never played before a later round writes them. For one lane, that is:
    ///
    /// ```text
    /// rows[(even.staying + 1) / 2..].fill(even.landing)
    /// rows.pop_front()
    /// rows[odd.staying / 2..].fill(odd.landing)
    /// ```
    #[inline(always)]
    fn move_up(&mut self, even: Move<S>, odd: Move<S>, pairs: usize) -> Pair<S> {
        debug_assert!(pairs <= MAX_PAIRS, "there are 52 cards at most");
        // Each is negative in the rows that its landing fills.
        let mut before_even = even.staying.cast_signed() - 3;
        let mut before_odd = odd.staying.cast_signed() - 2;
        let (even_landing, odd_landing) = (packed(even.landing), packed(odd.landing));

        let next = fill(self.0[0], before_even, even_landing);
        let front = [
            fill(next & 15, before_odd, odd.landing[EVEN]),
            fill(next >> 4, before_odd, odd.landing[ODD]),
        ];
        for row in 1..pairs.min(MAX_PAIRS) {
            before_even -= 2;
            before_odd -= 2;
            let next = fill(self.0[row], before_even, even_landing);
            self.0[row - 1] = fill(next, before_odd, odd_landing);
        }
        front
    }

    /// The card at a place in one lane, where the front pair has places 0 and 1.
    pub(super) fn card(&self, place: usize, lane: usize) -> u8 {
        self.0[place / 2 - 1][lane] >> (4 * (place % 2)) & 15
    }
}

#[inline(always)]
fn fill<S: Simd>(row: Lanes<S>, where_negative: i8x32<S>, landing: Lanes<S>) -> Lanes<S> {
    where_negative.simd_lt(0).select(landing, row)
}

#[inline(always)]
fn packed<S: Simd>([first, second]: Pair<S>) -> Lanes<S> {
    // x86 cannot shift bytes. Cards are below 16, so a wider shift carries nothing over.
    first + (second.bitcast::<u16x16<S>>() << 4).bitcast::<Lanes<S>>()
}

/// The stall rule gives up on a miss that follows `ranks * size` others. That does not fit a byte, so
/// the lanes count misses in whole laps of the count, from the card last hit back to it.
#[derive(Clone, Copy)]
pub(super) struct StallRule<S: Simd> {
    pub(super) last_hit: Lanes<S>,
    pub(super) idle_laps: Lanes<S>,
    pub(super) stalled: Mask<S>,
}

impl<S: Simd> StallRule<S> {
    /// Until the first hit, the rule counts as if the first move had been one.
    #[inline(always)]
    pub(super) fn new(count: Lanes<S>) -> Self {
        let idle_laps = Lanes::splat(count.simd, u8::MAX);
        Self { last_hit: count, idle_laps, stalled: Mask::splat(count.simd, false) }
    }

    /// Follows one round, in which a hand of `size` cards says `count`. For one lane, that is:
    ///
    /// ```text
    /// if hit { steps = 0 }
    /// if hit || miss { stalled |= steps > ranks * hand.len(); steps += 1 }
    /// ```
    #[inline(always)]
    pub(super) fn after(
        self,
        count: Lanes<S>,
        size: Lanes<S>,
        hit: Mask<S>,
        miss: Mask<S>,
    ) -> Self {
        let patient = self.idle_laps.cast_signed().simd_lt(size.cast_signed());
        let laps = self.idle_laps + one_if(count.simd_eq(self.last_hit) & miss);
        Self {
            last_hit: hit.select(count, self.last_hit),
            idle_laps: hit.select(Lanes::splat(laps.simd, 0), laps),
            stalled: self.stalled | miss & !patient,
        }
    }
}
