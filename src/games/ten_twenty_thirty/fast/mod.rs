//! The optimized 10-20-30 engine.

use super::{Case, Outcome, State, TenTwentyThirty};
use crate::{Engine, Simd};

/// The optimized engine.
#[derive(Clone, Copy, Debug)]
pub struct Fast(Simd);

impl Fast {
    /// The engine at one level, if this CPU has it.
    pub fn at(level: Simd) -> Option<Self> {
        Simd::available().contains(&level).then_some(Self(level))
    }
}

impl Default for Fast {
    fn default() -> Self {
        Self(Simd::Portable)
    }
}

impl Engine<TenTwentyThirty> for Fast {
    fn play(&self, case: &Case) -> Outcome {
        play(case, |_| {})
    }

    fn play_showing(&self, case: &Case, show: &mut dyn FnMut(&State)) -> Outcome {
        play(case, |table| {
            let piles = table.piles.iter().map(|pile| pile.as_slice());
            show(&State::new(table.deals, &table.deck, piles, table.turn));
        })
    }

    fn name(&self) -> String {
        format!("fast ({})", self.0)
    }
}

type Cards = arrayvec::ArrayVec<u8, 52>;

#[derive(Clone)]
struct Table {
    deck: Cards,
    piles: arrayvec::ArrayVec<Cards, 7>,
    turn: usize,
    deals: u64,
}

impl Table {
    fn deal(&mut self) {
        let pile = &mut self.piles[self.turn];
        pile.push(self.deck.remove(0));
        self.deals += 1;
        while let n @ 3.. = pile.len() {
            let triples = [[0, 1, n - 1], [0, n - 2, n - 1], [n - 3, n - 2, n - 1]];
            let adds_up =
                |places: &[usize; 3]| places.iter().map(|&i| pile[i]).sum::<u8>() % 10 == 0;
            let Some(places) = triples.into_iter().find(adds_up) else { break };
            self.deck.extend((0..3).map(|gone| pile.remove(places[gone] - gone)));
        }
        if pile.is_empty() {
            self.piles.remove(self.turn);
        } else {
            self.turn += 1;
        }
        if self.turn == self.piles.len() {
            self.turn = 0;
        }
    }

    fn looks_like(&self, other: &Self) -> bool {
        self.turn == other.turn && self.deck == other.deck && self.piles == other.piles
    }
}

/// Brent's method finds the cycle's length; two tables that far apart then meet at its start.
fn play(case: &Case, mut watch: impl FnMut(&Table)) -> Outcome {
    let start = Table {
        deck: case.cards().iter().copied().collect(),
        piles: (0..case.piles()).map(|_| Cards::new()).collect(),
        turn: 0,
        deals: 0,
    };
    let (mut table, mut mark) = (start.clone(), start.clone());
    loop {
        table.deal();
        watch(&table);
        if table.piles.is_empty() {
            return Outcome::Win(table.deals);
        } else if table.deck.is_empty() {
            return Outcome::Loss(table.deals);
        } else if table.looks_like(&mark) {
            break;
        } else if table.deals.is_power_of_two() {
            mark = table.clone();
        }
    }
    let (mut ahead, mut behind) = (start.clone(), start);
    (mark.deals..table.deals).for_each(|_| ahead.deal());
    while !ahead.looks_like(&behind) {
        ahead.deal();
        behind.deal();
    }
    Outcome::Draw(ahead.deals)
}
