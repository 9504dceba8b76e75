//! What a solution might size an array by, count in a small integer, cap or assume.
//!
//! Everything is worked out from the hits, since the fast engine shows nothing else.

use arrayvec::ArrayVec;

use crate::games::hit_or_miss::case::MAX_PLAYERS;
use crate::games::hit_or_miss::{Case, Outcome, State};
use crate::model::Measures;
use crate::model::case::MAX_CARDS;

pub(crate) const HEADLINES: &[&str] = &["rounds", "rounds in a row with no hit", "moves"];

/// The rounds in which one player hit.
type Hits = ArrayVec<u64, MAX_CARDS>;

/// What all the players did in one round.
#[derive(Clone, Copy, Default)]
struct Round {
    hits: u8,
    change_in_holders: i8,
    change_in_stuck: i8,
}

pub(crate) fn measure(case: &Case, outcome: &Outcome, states: &[State], measures: &mut Measures) {
    let mut hits: [Hits; MAX_PLAYERS] = Default::default();
    for state in states.iter().filter(|state| state.hit.is_some()) {
        hits[usize::from(state.player)].push(state.round);
    }
    let hits = &hits[..case.players()];
    // A game that never ends counts as ending with its last hit.
    let end = hits.iter().flat_map(|hits| hits.last()).copied().max().unwrap_or(0);
    measures.put("rounds", end);
    measures.put_if_at_a_boundary("last hit in round #", end);
    measures.put("players", case.players() as u64);

    let mut rounds = vec![Round::default(); end as usize + 2];
    let mut arrivals = &std::iter::repeat_n(1, case.cards().len()).collect::<Hits>();
    let (mut moves, mut stuck_hands, mut stuck_laps) = (0, 0, Vec::new());
    let (mut rescues, mut most_rescues, mut later_cards) = (0, 0, 0);
    for (own, number) in
        hits.iter().zip(1..).take_while(|&(_, number)| number == 1 || !hits[number - 2].is_empty())
    {
        let hand = Hand::follow(arrivals, own, case.ranks().into(), end, &mut rounds, measures);
        hand.report(number, measures);
        moves += hand.moves;
        rescues += hand.times_freed;
        most_rescues = most_rescues.max(hand.times_freed);
        later_cards += hand.largest * u64::from(number > 1);
        if hand.size > 0 {
            stuck_hands += 1;
            stuck_laps.push(hand.size);
            measures.put_nth("cards stuck with player #", number, hand.size);
            measures.put_nth(
                "rounds until a hand of # is stuck for good",
                hand.size as usize,
                hand.last_event,
            );
        }
        arrivals = own;
    }
    measures.put("moves", moves);
    measures.put("times that a stuck hand is freed", rescues);
    measures.put("times that one player's stuck hand is freed", most_rescues);
    measures.put("cards in the later players' largest hands together", later_cards);
    measure_rounds(&rounds[1..=end as usize], measures);

    let discards = &hits[hits.len() - 1];
    if let Some(&first) = discards.first() {
        measures.put("rounds to the first discard", first);
        let gaps = discards.windows(2).map(|pair| pair[1] - pair[0]);
        measures.put("rounds between two discards", gaps.max().unwrap_or(0));
    }
    if let Some(cards) = outcome.last_cards() {
        let values = cards.iter().fold(0u32, |values, card| values | 1 << card);
        measures.put("different last cards", values.count_ones().into());
        measures.put(
            "last cards of two digits",
            cards.iter().filter(|&&card| card >= 10).count() as u64,
        );
        measures.put_nth("rounds with # players", case.players(), end);
    } else {
        measures.put("cards discarded", discards.len() as u64);
        measures.put("stuck hands", stuck_hands);
        let is_period = |rounds: &u64| stuck_laps.iter().all(|lap| rounds.is_multiple_of(*lap));
        let period =
            (1..=MAX_CARDS as u64).map(|laps| laps * u64::from(case.ranks())).find(is_period);
        if let Some(period) = period {
            measures.put("rounds in the final cycle", period);
        }
    }
}

fn measure_rounds(rounds: &[Round], measures: &mut Measures) {
    let [mut quiet, mut busy, mut holders] = [0i64; 3];
    let [mut most_quiet, mut most_busy, mut most_holders, mut most_hits, mut hits] = [0i64; 5];
    let mut quiet_by_holders = [0; 3];
    let (mut stuck, mut most_stuck) = (0, 0);
    for round in rounds {
        holders += i64::from(round.change_in_holders);
        (quiet, busy) = if round.hits == 0 { (quiet + 1, 0) } else { (0, busy + 1) };
        (most_quiet, most_busy) = (most_quiet.max(quiet), most_busy.max(busy));
        most_holders = most_holders.max(holders);
        stuck += round.change_in_stuck;
        most_stuck = most_stuck.max(stuck);
        most_hits = most_hits.max(round.hits.into());
        hits += i64::from(round.hits);
        let crowd = &mut quiet_by_holders[holders.clamp(1, 3) as usize - 1];
        *crowd = quiet.max(*crowd);
    }
    measures.put("rounds in a row with no hit", most_quiet as u64);
    measures.put("rounds in a row with no hit in two hands", quiet_by_holders[1] as u64);
    measures.put("rounds in a row with no hit in three hands or more", quiet_by_holders[2] as u64);
    measures.put("rounds in a row with a hit", most_busy as u64);
    measures.put("players holding cards at once", most_holders as u64);
    measures.put("hands at once that are stuck and later freed", most_stuck as u64);
    measures.put("hits in one round", most_hits as u64);
    measures.put("hits", hits as u64);
}

/// One player's hand, followed through its arrivals and hits.
#[derive(Default)]
struct Hand {
    size: u64,
    largest: u64,
    moves: u64,
    last_event: u64,
    first_hit: Option<u64>,
    last_hit: Option<u64>,
    times_emptied: u64,
    longest_idle: u64,
    most_misses: u64,
    /// Misses in a row per card held, in tenths: the stall rule gives up past 130.
    most_tenths_of_laps: u64,
    most_hits_in_a_row: u64,
    most_misses_of_a_card: u64,
    /// The longest wait for a card with one, two or three times as many cards as ranks.
    longest_wait: [u64; 3],
    wait_for_last_card: u64,
    /// Arrivals after a whole lap in which no card could hit.
    times_freed: u64,
}

impl Hand {
    fn follow(
        arrivals: &[u64],
        hits: &[u64],
        ranks: u64,
        end: u64,
        rounds: &mut [Round],
        measures: &mut Measures,
    ) -> Self {
        let mut hand = Self::default();
        // `now` is the first round whose move is not yet counted.
        let (mut now, mut misses, mut hits_in_a_row) = (1, 0, 0);
        // How often each card has been missed, top first.
        let mut missed = ArrayVec::<u64, MAX_CARDS>::new();
        let (mut arrivals, mut hits) = (arrivals.iter().peekable(), hits.iter().peekable());
        loop {
            let arrival =
                arrivals.next_if(|&arrival| hits.peek().is_none_or(|&hit| arrival <= hit));
            let Some(&round) = arrival.or_else(|| hits.next()) else { break };
            let waited = round - now;
            if hand.size > 0 && waited > 0 {
                misses += waited;
                hand.moves += waited;
                let (laps, more) = (waited / hand.size, (waited % hand.size) as usize);
                missed
                    .iter_mut()
                    .enumerate()
                    .for_each(|(place, times)| *times += laps + u64::from(place < more));
                missed.rotate_left(more);
            } else if hand.size == 0 && hand.times_emptied > 0 {
                hand.longest_idle = hand.longest_idle.max(waited);
            }
            if let Some(tenths) = (10 * misses).checked_div(hand.size) {
                hand.most_tenths_of_laps = hand.most_tenths_of_laps.max(tenths);
            }
            if arrival.is_some() {
                if hand.size % ranks == 0 && (1..=3).contains(&(hand.size / ranks)) {
                    let longest = &mut hand.longest_wait[(hand.size / ranks - 1) as usize];
                    *longest = waited.max(*longest);
                    hand.wait_for_last_card = if arrivals.peek().is_none() { waited } else { 0 };
                    if waited > hand.size {
                        hand.times_freed += 1;
                        measures.put_if_at_a_boundary("hand freed in round #", round);
                        measures.put_if_at_a_boundary("hand freed after # rounds", waited);
                        rounds[(now + hand.size) as usize].change_in_stuck += 1;
                        rounds[round as usize].change_in_stuck -= 1;
                    }
                }
                rounds[round as usize].change_in_holders += i8::from(hand.size == 0);
                hand.size += 1;
                missed.push(0);
                hand.largest = hand.largest.max(hand.size);
                now = round;
            } else {
                hits_in_a_row = if misses == 0 { hits_in_a_row + 1 } else { 1 };
                hand.most_hits_in_a_row = hand.most_hits_in_a_row.max(hits_in_a_row);
                measures.put_if_at_a_boundary("hit after # misses", misses);
                hand.most_misses = hand.most_misses.max(std::mem::take(&mut misses));
                hand.first_hit.get_or_insert(round);
                hand.last_hit = Some(round);
                (hand.size, hand.moves, now) = (hand.size - 1, hand.moves + 1, round + 1);
                hand.times_emptied += u64::from(hand.size == 0);
                hand.most_misses_of_a_card = hand.most_misses_of_a_card.max(missed.remove(0));
                rounds[round as usize].hits += 1;
                rounds[now as usize].change_in_holders -= i8::from(hand.size == 0);
            }
            hand.last_event = round;
        }
        if hand.size > 0 {
            hand.moves += end + 1 - now;
        }
        hand
    }

    fn report(&self, number: usize, measures: &mut Measures) {
        measures.put_nth("moves by player #", number, self.moves);
        measures.put_nth("misses in a row by player #", number, self.most_misses);
        measures.put_nth(
            "tenths of a lap with no hit by player #",
            number,
            self.most_tenths_of_laps,
        );
        measures.put_nth("misses of one card by player #", number, self.most_misses_of_a_card);
        measures.put_nth("hits in a row by player #", number, self.most_hits_in_a_row);
        if let (Some(first), Some(last)) = (self.first_hit, self.last_hit) {
            measures.put_nth("rounds to the first hit of player #", number, first);
            measures.put_nth("rounds to the last hit of player #", number, last);
        }
        if number > 1 {
            measures.put_nth("cards at once with player #", number, self.largest);
            measures.put_nth("times empty-handed for player #", number, self.times_emptied);
            measures.put_nth("idle rounds in a row for player #", number, self.longest_idle);
            measures.put_nth(
                "rounds that player # waits with 13 cards",
                number,
                self.longest_wait[0],
            );
            measures.put_nth(
                "rounds that player # waits with 26 cards",
                number,
                self.longest_wait[1],
            );
            measures.put_nth(
                "rounds that player # waits with 39 cards",
                number,
                self.longest_wait[2],
            );
            measures.put_nth(
                "rounds that player # waits, stuck, for the last card",
                number,
                self.wait_for_last_card,
            );
        }
    }
}
