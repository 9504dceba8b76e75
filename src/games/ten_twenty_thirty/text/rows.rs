//! A state as labelled rows, for reports.

use crate::games::ten_twenty_thirty::State;
use crate::games::ten_twenty_thirty::deals::PileNumbers;
use crate::model::case::spaced;

impl crate::model::State for State {
    #[inline]
    fn moment(&self) -> u64 {
        self.deal
    }

    fn title(&self) -> String {
        format!("deal {}", self.deal)
    }

    fn rows(&self) -> Vec<(String, String)> {
        self.rows_after(&[])
    }

    fn rows_after(&self, earlier: &[Self]) -> Vec<(String, String)> {
        let mut numbers = PileNumbers::new(earlier.first().unwrap_or(self));
        for (before, after) in earlier.iter().zip(earlier.iter().skip(1).chain([self])) {
            numbers.follow(before, after);
        }
        let mut rows = vec![("deck".to_owned(), spaced(self.deck()))];
        for (index, pile) in self.piles().enumerate() {
            rows.push((format!("pile {}", numbers.of(index)), spaced(pile)));
        }
        if self.pile_count > 0 || self.next_pile > 0 {
            rows.push(("next pile".to_owned(), numbers.of(self.next_pile.into()).to_string()));
        }
        rows
    }

    fn serialize(&self, bytes: &mut Vec<u8>) {
        let ends = &self.ends[..=self.pile_count.into()];
        bytes.extend([self.pile_count, self.next_pile]);
        bytes.extend(ends);
        bytes.extend(&self.cards[..ends[ends.len() - 1].into()]);
    }
}
