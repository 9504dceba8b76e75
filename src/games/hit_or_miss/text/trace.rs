//! A game laid out hit by hit.

use crate::games::hit_or_miss::{Case, GiveUp, Naive, Outcome, State};
use crate::model::case::spaced;
use crate::model::{Engine, State as _};
use crate::text::counted;

/// A hit in one short line. A miss has none.
pub(crate) fn hit(case: &Case, state: &State) -> Option<String> {
    let (card, round, player) = (state.hit?, state.round, state.player() + 1);
    let fate = if player == case.players() { "discards it" } else { "passes it on" };
    let left = counted(state.hand.len() as u64, "card");
    Some(format!("round {round}: player {player} hits {card} and {fate}, with {left} left"))
}

pub(super) fn trace(case: &Case, outcome: &Outcome, states: &[State]) -> String {
    let mut lines = Vec::new();
    for state in states {
        let Some(card) = state.hit else { continue };
        let (round, player, hand) = (state.round, state.player() + 1, spaced(state.hand()));
        let fate = if player == case.players() { "discards it" } else { "passes it on" };
        lines.push(format!(
            "round {round:>4}: player {player:>2} hits {card:>2} and {fate:<12} | {hand}"
        ));
    }
    match (outcome.last_cards(), case.give_up()) {
        (Some(_), _) => lines.push("every card is discarded".to_owned()),
        (None, GiveUp::Exact) => lines.extend(stuck_hands(case, states)),
        (None, GiveUp::Stall) => lines.extend(giving_up(case, states)),
    }
    lines.push(outcome.to_string());
    lines.iter().map(|line| line.trim_end().to_owned() + "\n").collect()
}

fn stuck_hands(case: &Case, states: &[State]) -> Vec<String> {
    let last_round = &states[states.len() - case.players()..];
    let ranks = case.ranks();
    let mut lines = vec![format!("round {:>4}: the whole state repeats", last_round[0].round)];
    for state in last_round.iter().filter(|state| !state.hand.is_empty()) {
        let (player, size) = (state.player() + 1, state.hand.len());
        let stride = (1..=ranks)
            .rfind(|factor| ranks.is_multiple_of(*factor) && size % usize::from(*factor) == 0)
            .unwrap_or(1);
        let counts: Vec<u8> = (0..size)
            .map(|at| ((usize::from(state.count) - 1 + at) % usize::from(ranks)) as u8 + 1)
            .collect();
        let aligned =
            |cards: &[u8]| cards.iter().map(|card| format!("{card:>3}")).collect::<String>();
        let meets = if stride == ranks {
            "meets the same count on every lap".to_owned()
        } else {
            format!("meets only the count below and those a multiple of {stride} from it")
        };
        lines.push(format!("player {player} is stuck: no more cards will come, and with {size} cards and {ranks} ranks"));
        lines.push(format!("each card {meets}, never its own"));
        lines.push(format!("  hand   |{}", aligned(state.hand())));
        lines.push(format!("  counts |{}", aligned(&counts)));
    }
    lines
}

fn giving_up(case: &Case, states: &[State]) -> Vec<String> {
    let Some(last) = states.last() else { return Vec::new() };
    let turns = states.iter().rev().filter(|state| state.player == last.player);
    let misses = turns
        .take_while(|state| state.hit.is_none())
        .filter(|state| !state.hand.is_empty())
        .count();
    let (round, player) = (last.round, last.player() + 1);
    let (cards, misses) = (counted(last.hand.len() as u64, "card"), counted(misses as u64, "move"));
    let mut end = 0;
    let truth =
        Naive.play_showing(&case.with_give_up(GiveUp::Exact), &mut |state| end = state.round);
    vec![
        format!(
            "round {round:>4}: the stall rule gives up on player {player}, with {cards} and no hit in {misses}"
        ),
        format!("  hand | {}", spaced(last.hand())),
        match truth.last_cards() {
            Some(_) => {
                format!("that is wrong: played on, the game is won in round {end} with {truth}")
            }
            None => "that is right: the game never ends".to_owned(),
        },
    ]
}
