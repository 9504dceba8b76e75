//! Catches a real fault in a tempting optimization of 10-20-30: keeping each pile in one `u128`,
//! four bits to a card. That holds 32 cards, and a pile can grow to 52.
//!
//! `cargo run --release --example validate_optimization`

use std::collections::{HashSet, VecDeque};

use twindeck::games::TenTwentyThirty;
use twindeck::games::ten_twenty_thirty::{Case, Outcome, State};
use twindeck::{Check, Engine};

/// The latest card is in the lowest four bits. No card is 0, so the bits also give the size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Pile(u128);

impl Pile {
    fn size(self) -> u32 {
        (128 - self.0.leading_zeros()).div_ceil(4)
    }

    fn card(self, index: u32) -> u8 {
        (self.0 >> (4 * (self.size() - 1 - index)) & 15) as u8
    }

    fn pick_up(&mut self) -> Option<[u8; 3]> {
        let last = self.size().checked_sub(1).filter(|&last| last >= 2)?;
        let rules = [(1, [0, 1, last]), (2, [0, last - 1, last]), (3, [last - 2, last - 1, last])];
        let triples =
            rules.map(|(from_back, places)| (from_back, places.map(|place| self.card(place))));
        let (from_back, triple) =
            triples.into_iter().find(|(_, cards)| cards.iter().sum::<u8>() % 10 == 0)?;
        self.0 = self.0 >> (4 * from_back) & ((1 << (4 * (last - 2))) - 1);
        Some(triple)
    }
}

struct Packed;

impl Packed {
    /// Generic over `watch`, so that the code which is checked is the code which runs.
    fn run(case: &Case, mut watch: impl FnMut(u64, &VecDeque<u8>, &[Pile], usize)) -> Outcome {
        let mut deck: VecDeque<u8> = case.cards().iter().copied().collect();
        let mut piles = vec![Pile(0); case.piles()];
        let (mut current, mut deals, mut seen) = (0, 0, HashSet::new());
        while let Some(card) = deck.pop_front() {
            deals += 1;
            piles[current].0 = piles[current].0 << 4 | u128::from(card);
            while let Some(triple) = piles[current].pick_up() {
                deck.extend(triple);
            }
            match piles[current] {
                Pile(0) => _ = piles.remove(current),
                _ => current += 1,
            }
            current %= piles.len().max(1);
            watch(deals, &deck, &piles, current);
            if piles.is_empty() {
                return Outcome::Win(deals);
            } else if !seen.insert((deck.clone(), piles.clone())) {
                return Outcome::Draw(deals);
            }
        }
        Outcome::Loss(deals)
    }
}

impl Engine<TenTwentyThirty> for Packed {
    fn play(&self, case: &Case) -> Outcome {
        Self::run(case, |_, _, _, _| {})
    }

    fn play_showing(&self, case: &Case, show: &mut dyn FnMut(&State)) -> Outcome {
        Self::run(case, |deal, deck, piles, next| {
            let piles =
                piles.iter().map(|&pile| (0..pile.size()).map(move |index| pile.card(index)));
            show(&State::new(deal, deck, piles, next));
        })
    }

    fn name(&self) -> String {
        "packed".to_owned()
    }
}

fn main() -> Result<(), twindeck::CheckError> {
    // In a test this would be one call: `twindeck::check(Packed)`.
    let report = Check::new(Packed).fail_fast().findings("target/findings").run()?;
    print!("{report}");
    assert!(!report.passed(), "the fault should have been caught");
    Ok(())
}
