//! A game laid out deal by deal.

use crate::games::ten_twenty_thirty::deals::{PileNumbers, cycle_start, deals, opening};
use crate::games::ten_twenty_thirty::{Case, Outcome, State};
use crate::model::case::spaced;
use crate::text::counted;

const RULES: [&str; 3] = ["first two and last", "first and last two", "last three"];

pub(super) fn trace(case: &Case, outcome: Outcome, states: &[State]) -> String {
    let opening = opening(case);
    let cycle_start = cycle_start(states).filter(|_| matches!(outcome, Outcome::Draw(_)));
    let mut numbers = PileNumbers::new(&opening);
    let mut lines = Vec::new();
    for (deal, number) in deals(&opening, states).flatten().zip(1..) {
        numbers.follow(deal.before, deal.after);
        let pile = spaced(&[deal.pile_before, &[deal.card]].concat());
        lines.push(format!("deal {number:>3}: {:>2} onto pile {}: {pile}", deal.card, deal.pile));
        for pick_up in deal.pick_ups().unwrap_or_default() {
            let ([first, second, third], rule) = (pick_up.cards, pick_up.rule);
            let (sum, name) = (first + second + third, RULES[rule - 1]);
            lines.push(format!(
                "          takes {first} + {second} + {third} = {sum} by rule {rule} ({name})"
            ));
        }
        if deal.empties_pile() {
            lines.push(format!("          pile {} is gone", deal.pile));
        }
        if cycle_start == Some(number) {
            lines.push("the cycle starts here:".to_owned());
        } else if number == states.len() {
            lines.push(match (outcome, cycle_start) {
                (Outcome::Win(_), _) => "no pile is left:".to_owned(),
                (_, None) => "the deck is empty:".to_owned(),
                (_, Some(start)) => {
                    let length = counted((number - start) as u64, "deal");
                    format!(
                        "the cycle of {length} closes, with the table as it was after deal {start}:"
                    )
                }
            });
        } else if deal.taken.is_empty() {
            continue;
        }
        lines.push(format!("            deck   | {}", spaced(deal.after.deck())));
        for (index, pile) in deal.after.piles().enumerate() {
            lines.push(format!("            pile {} | {}", numbers.of(index), spaced(pile)));
        }
    }
    lines.push(outcome.to_string());
    lines.iter().map(|line| line.trim_end().to_owned() + "\n").collect()
}
