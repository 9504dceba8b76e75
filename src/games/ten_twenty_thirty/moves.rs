//! Tells each deal in a line or a few, from the states around it.
//!
//! The states may be a faulty engine's, so this reads off what happened and assumes no rule.

use super::{Case, State};
use crate::model::case::spaced;
use crate::text::Digest;

/// Each state's lines.
pub(super) fn tell(case: &Case, states: &[State]) -> Vec<Vec<String>> {
    let mut before = &super::deals::opening(case);
    let mut numbers = PileNumbers::new(before);
    let mut told = Vec::new();
    for after in states {
        let pile = numbers.of(before.next_pile.into());
        told.push(deal(before, after, pile).unwrap_or_else(|| vec![no_deal(after)]));
        numbers.follow(before, after);
        before = after;
    }
    told
}

/// The piles' places in the starting row, from 1. A pile keeps its number when another goes.
pub(super) struct PileNumbers(Vec<usize>);

impl PileNumbers {
    pub fn new(first: &State) -> Self {
        Self((1..=first.piles().len()).collect())
    }

    /// The number of the pile at this index among those that remain.
    pub fn of(&self, index: usize) -> usize {
        self.0.get(index).copied().unwrap_or(index + 1)
    }

    pub fn follow(&mut self, before: &State, after: &State) {
        let dealt_to = usize::from(before.next_pile);
        let is_next_deal = after.deal == before.deal + 1;
        if is_next_deal && after.pile_count + 1 == before.pile_count && dealt_to < self.0.len() {
            self.0.remove(dealt_to);
        } else if after.pile_count != before.pile_count {
            // There is no telling which piles went.
            *self = Self::new(after);
        }
    }
}

/// `None` unless one deal and some pick-ups turn the one table into exactly the other.
fn deal(before: &State, after: &State, pile_number: usize) -> Option<Vec<String>> {
    let index = usize::from(before.next_pile);
    let (&card, deck) = before.deck().split_first()?;
    let (triples, []) = after.deck().strip_prefix(deck)?.as_chunks::<3>() else { return None };
    let mut piles: Vec<_> = before.piles().map(<[u8]>::to_vec).collect();
    piles.get_mut(index)?.push(card);
    let is_gone = after.pile_count < before.pile_count;
    let left = if is_gone { &[][..] } else { after.piles().nth(index)? };
    let rules = rules_used(&piles[index], triples, left)?;

    piles[index] = left.to_vec();
    if is_gone {
        piles.remove(index);
    }
    let next_pile = (index + usize::from(!is_gone)) % piles.len().max(1);
    if *after != State::new(before.deal + 1, after.deck(), &piles, next_pile) {
        return None;
    }
    let title = format!("deal {}", after.deal);
    let mut lines = vec![format!("{title}: {card} onto pile {pile_number}")];
    for (triple, rule) in triples.iter().zip(rules) {
        lines.push(format!(
            "{title}: pile {pile_number} gives up {} by rule {rule}",
            spaced(triple)
        ));
    }
    if is_gone {
        lines.push(format!("{title}: pile {pile_number} is gone"));
    }
    Some(lines)
}

/// The rules, earliest first where there is a choice, that take these triples and leave `left`.
fn rules_used(pile: &[u8], triples: &[[u8; 3]], left: &[u8]) -> Option<Vec<usize>> {
    // Each way so far: what remains of the pile, and the rules that led there.
    let mut ways = vec![(pile, Vec::new())];
    for triple in triples {
        let mut next: Vec<(&[u8], Vec<usize>)> = Vec::new();
        for (pile, rules) in ways {
            for rule in 1..=3 {
                let (front, back) = (3 - rule, pile.len().checked_sub(3)? + 3 - rule);
                let rest = &pile[front..back];
                let is_known = next.iter().any(|(known, _)| *known == rest);
                if [&pile[..front], &pile[back..]].concat() == triple && !is_known {
                    next.push((rest, [&rules[..], &[rule]].concat()));
                }
            }
        }
        ways = next;
    }
    ways.into_iter().find(|&(rest, _)| rest == left).map(|(_, rules)| rules)
}

fn no_deal(after: &State) -> String {
    let mut digest = Digest::new();
    digest.add(&[&after.cards[..], &after.ends, &[after.next_pile]].concat());
    format!("deal {}: no deal leads to this table ({digest})", after.deal)
}
