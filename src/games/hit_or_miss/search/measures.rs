//! What a solution might size an array by, count in a small integer, cap or assume.
//!
//! Everything is worked out from the hits, since the fast engine shows nothing else.

use arrayvec::ArrayVec;

use super::hand_measures::Hand;
use super::round_measures::{Round, measure_rounds};
use crate::games::hit_or_miss::case::MAX_PLAYERS;
use crate::games::hit_or_miss::{Case, Outcome, State};
use crate::model::Measures;
use crate::model::case::MAX_CARDS;

pub(crate) const HEADLINES: &[&str] = &["rounds", "rounds in a row with no hit", "moves"];

/// The rounds in which one player hit.
type Hits = ArrayVec<u64, MAX_CARDS>;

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
        hand.report(number, own, measures);
        moves += hand.moves;
        rescues += hand.waits.times_freed;
        most_rescues = most_rescues.max(hand.waits.times_freed);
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
