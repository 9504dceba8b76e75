//! What a solution might size an array by, count in a small integer, cap or assume.

use super::{near_repeats, weak_keys};
use crate::games::ten_twenty_thirty::deals::{cycle_start, deals, opening, played};
use crate::games::ten_twenty_thirty::{Case, Outcome, State};
use crate::model::Measures;

pub(crate) const HEADLINES: &[&str] = &["deals", "deals in the cycle", "cards in the tallest pile"];

/// The longest unbroken streak of something.
#[derive(Clone, Copy, Default)]
struct Streak {
    current: u64,
    longest: u64,
}

impl Streak {
    fn step(&mut self, goes_on: bool) {
        self.current = (self.current + 1) * u64::from(goes_on);
        self.longest = self.longest.max(self.current);
    }
}

#[derive(Clone, Copy, Default)]
struct Pile {
    tallest: u64,
    dealt: u64,
    taken_from_front: u64,
    gone_at: Option<u64>,
}

#[derive(Clone, Copy, Default)]
struct Rule {
    uses: u64,
    tallest_pile: u64,
}

pub(crate) fn measure(case: &Case, outcome: Outcome, states: &[State], measures: &mut Measures) {
    measures.put("deals", outcome.deals());
    measures.put_if_at_a_boundary("end on deal #", outcome.deals());
    let states = played(states, outcome);
    let Some((last, earlier)) = states.split_last() else { return };
    let last_gone_at = measure_deals(case, states, measures);
    measures.put("piles at the end", last.pile_count.into());
    measure_heights(states, measures);
    measures.put("cards in the deck at the end", deck_size(last));
    measures.put("cards in the tallest pile at the end", tallest(last));
    measures.put("as the next pile at the end", u64::from(last.next_pile) + 1);
    measures
        .put("cards in the deck at its thinnest", states.iter().map(deck_size).min().unwrap_or(0));
    if let Some(most) = states.iter().skip(case.cards().len()).map(deck_size).max() {
        measures.put("cards in the deck at its fullest after one pass", most);
    }
    if let (Outcome::Draw(_), Some(start)) = (outcome, cycle_start(states)) {
        let cycle = &states[start..];
        measures.put("deals in the cycle", cycle.len() as u64);
        measures.put("deals before the cycle", start as u64);
        measures.put_if_at_a_boundary("cycle from deal #", start as u64);
        measures.put_if_at_a_boundary("cycle of # deals", cycle.len() as u64);
        measures
            .put("percent of the deals in the cycle", (100 * cycle.len() / states.len()) as u64);
        measures.put_nth("deals in a cycle on # piles", last.piles().len(), cycle.len() as u64);
        measures.put(
            "cards in the tallest pile of the cycle",
            cycle.iter().map(tallest).max().unwrap_or(0),
        );
        measures.put(
            "cards in the thinnest deck of the cycle",
            cycle.iter().map(deck_size).min().unwrap_or(0),
        );
        if let Some(gone_at) = last_gone_at {
            measures.put(
                "deals from a pile's going to the cycle",
                (start as u64).saturating_sub(gone_at),
            );
        }
    }
    weak_keys::measure(earlier, measures);
    near_repeats::measure(earlier, measures);
}

/// Gives the deal on which a pile last went.
fn measure_deals(case: &Case, states: &[State], measures: &mut Measures) -> Option<u64> {
    let (mut piles, mut rules) = ([Pile::default(); 7], [Rule::default(); 3]);
    let (mut by_piles_left, mut by_sum, mut by_choices) = ([0; 8], [0; 4], [0; 4]);
    let [mut quiet, mut busy, mut vanishing, mut equal_cards] = [Streak::default(); 4];
    let [mut cascade, mut emptying_cascade, mut rescue_cascade, mut rescues, mut rounds] = [0; 5];
    let (mut first_pick_up, mut previous_card, mut heaviest, mut most_tens) = (None, 0, 0, 0);
    let opening = opening(case);
    for (deal, number) in deals(&opening, states).flatten().zip(1..) {
        let (pile, taken) = (&mut piles[deal.pile - 1], deal.taken.len() as u64);
        pile.dealt += 1;
        pile.tallest = pile.tallest.max(deal.pile_before.len() as u64 + 1);
        heaviest = heaviest.max(
            deal.pile_before.iter().fold(deal.card.into(), |sum, &card| sum + u64::from(card)),
        );
        let tens = deal.pile_before.iter().chain([&deal.card]).filter(|&&card| card == 10);
        most_tens = most_tens.max(tens.count() as u64);
        for pick_up in deal.pick_ups().unwrap_or_default() {
            let rule = &mut rules[pick_up.rule - 1];
            rule.uses += 1;
            rule.tallest_pile = rule.tallest_pile.max(pick_up.pile_size as u64);
            pile.taken_from_front += 3 - pick_up.rule as u64;
            by_sum[usize::from(pick_up.cards.iter().sum::<u8>() / 10)] += 1;
            by_choices[pick_up.choices] += u64::from(pick_up.pile_size > 3);
            first_pick_up.get_or_insert(number);
        }
        if deal.empties_pile() {
            pile.gone_at = Some(number);
            measures.put_if_at_a_boundary("pile gone on deal #", number);
            emptying_cascade = emptying_cascade.max(taken);
        }
        if deal.before.deck().len() == 1 && taken > 0 {
            rescues += 1;
            measures.put_if_at_a_boundary("rescue on deal #", number);
            rescue_cascade = rescue_cascade.max(taken);
        }
        cascade = cascade.max(taken);
        rounds += u64::from(deal.before.next_pile == 0);
        by_piles_left[usize::from(deal.before.pile_count)] += 1;
        quiet.step(taken == 0);
        busy.step(taken > 0);
        vanishing.step(deal.empties_pile());
        equal_cards.step(deal.card == std::mem::replace(&mut previous_card, deal.card));
    }

    measures
        .put("cards in the tallest pile", piles.iter().map(|pile| pile.tallest).max().unwrap_or(0));
    measures.put("as the largest sum of a pile", heaviest);
    measures.put("tens in one pile", most_tens);
    measures.put("rounds of the table", rounds);
    measures.put("pick-ups", rules.iter().map(|rule| rule.uses).sum());
    measures.put("pick-ups in one deal", cascade);
    measures.put("pick-ups in one deal that empties a pile", emptying_cascade);
    measures.put("pick-ups on the deck's last card", rescue_cascade);
    measures.put("rescues on the deck's last card", rescues);
    measures.put("deals in a row with no pick-up", quiet.longest);
    measures.put("deals in a row with a pick-up", busy.longest);
    measures.put("deals in a row that empty a pile", vanishing.longest);
    measures.put("equal cards dealt in a row", equal_cards.longest + 1);
    if let Some(number) = first_pick_up {
        measures.put("deals to the first pick-up", number);
    }
    for (rule, number) in rules.iter().zip(1..) {
        measures.put_nth("pick-ups by rule #", number, rule.uses);
        measures.put_nth(
            "cards in the tallest pile taken from by rule #",
            number,
            rule.tallest_pile,
        );
        measures.put_nth("pick-ups that sum to #", number * 10, by_sum[number]);
        measures.put_nth("pick-ups that # of the rules allowed", number, by_choices[number]);
    }
    for (pile, number) in piles[..case.piles()].iter().zip(1..) {
        measures.put_nth("cards at once in pile #", number, pile.tallest);
        measures.put_nth("cards dealt to pile #", number, pile.dealt);
        measures.put_nth("cards taken from the front of pile #", number, pile.taken_from_front);
        measures.put_nth("deals with # piles left", number, by_piles_left[number]);
        if let Some(deal) = pile.gone_at {
            measures.put_nth("deals until pile # is gone", number, deal);
        }
    }
    piles.iter().filter_map(|pile| pile.gone_at).max()
}

/// How the piles stand to each other.
fn measure_heights(states: &[State], measures: &mut Measures) {
    let (mut runner_up, mut lopsided) = (0, 0);
    for state in states.iter().filter(|state| state.pile_count > 1) {
        let mut sizes = [0; 7];
        sizes.iter_mut().zip(state.piles()).for_each(|(size, pile)| *size = pile.len() as u64);
        let sizes = &mut sizes[..state.piles().len()];
        sizes.sort_unstable();
        runner_up = runner_up.max(sizes[sizes.len() - 2]);
        lopsided = lopsided.max(sizes[sizes.len() - 1] - sizes[0]);
    }
    measures.put("cards in the second tallest pile", runner_up);
    measures.put("cards between the tallest pile and the shortest", lopsided);
}

fn deck_size(state: &State) -> u64 {
    state.deck().len() as u64
}

fn tallest(state: &State) -> u64 {
    state.piles().map(<[u8]>::len).max().unwrap_or(0) as u64
}
