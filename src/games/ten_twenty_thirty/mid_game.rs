//! Makes a [`Position`] from a fuzzer's bytes, and hands it to each engine.

use super::position::{Placement, Position};
use super::{Fast, Outcome, State, TenTwentyThirty, naive};
use crate::diff::{MidGame, Path};
use crate::simd::Cpu;

const MAX_CARDS: usize = 52;

type PlayOn = fn(Fast, &Position, &mut dyn FnMut(&State)) -> Option<Outcome>;

impl Position {
    /// The bytes are the piles, the next pile, the lane, and the deck's size and offset; then each
    /// pile's height and offset; then cards, which repeat if there are too few.
    pub(super) fn decode(bytes: &[u8]) -> Self {
        let mut bytes = bytes.iter().copied();
        let mut next = || bytes.next().unwrap_or(0);
        let pile_count = usize::from(next() % 7) + 1;
        let next_pile = usize::from(next()) % pile_count;
        let lane = next() % 32;
        let deck_size = usize::from(next()) % MAX_CARDS + 1;
        let mut placement = Placement { lane, deck_offset: next() % 64, pile_offsets: Vec::new() };
        let mut room = MAX_CARDS - deck_size;
        let mut heights = Vec::new();
        for _ in 0..pile_count {
            let height = (usize::from(next()) % MAX_CARDS).min(room);
            room -= height;
            heights.push(height);
            placement.pile_offsets.push(next());
        }
        let mut cards = bytes.map(|byte| byte.wrapping_sub(1) % 10 + 1).cycle();
        let mut take = |count| (0..count).map(|_| cards.next().unwrap_or(1)).collect();
        let deck = take(deck_size);
        Self { deck, piles: heights.into_iter().map(take).collect(), next_pile, placement }
    }

    pub(super) fn mid_game(&self, levels: &[Cpu]) -> MidGame {
        let mut fast_paths = Vec::new();
        for &cpu in levels {
            let mut add = |name: &str, play: PlayOn| {
                let (name, position) = (format!("{name} ({})", cpu.simd), self.clone());
                fast_paths.push(Path::new::<TenTwentyThirty>(name, move |show| {
                    play(Fast::on(cpu), &position, show)
                }));
            };
            add("one game", |fast, position, show| Some(fast.play_from(position, show)));
            add("lanes", Fast::play_in_a_lane_from);
        }
        let Self { deck, piles, next_pile, .. } = self.clone();
        let naive = Path::new::<TenTwentyThirty>("naive".to_owned(), move |show| {
            // Reports number the piles from the first state, and the first deal may empty one.
            show(&State::new(0, &deck, &piles, next_pile));
            Some(naive::play_from(&deck, &piles, next_pile, show))
        });
        MidGame { text: self.to_string(), naive, fast_paths }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::{Failure, StateCount};

    fn check_position(position: &Position) -> Result<Option<StateCount>, Box<Failure>> {
        position.mid_game(&Vec::from_iter(Cpu::all())).check(&[]).0
    }

    #[test]
    fn every_table_of_up_to_four_cards_on_one_or_two_piles_agrees() {
        let mut count = 0;
        for size in 1..=4 {
            for number in 0..10_usize.pow(size) {
                let cards: Vec<_> =
                    (0..size).map(|at| (number / 10_usize.pow(at) % 10) as u8 + 1).collect();
                for (deck, piles) in (1..=cards.len()).map(|size| cards.split_at(size)) {
                    let mut tables = vec![(vec![piles.to_vec()], 0)];
                    for (left, right) in (0..=piles.len()).map(|height| piles.split_at(height)) {
                        tables
                            .extend([0, 1].map(|next| (vec![left.to_vec(), right.to_vec()], next)));
                    }
                    for (piles, next_pile) in tables {
                        count += 1;
                        // The layouts go round, and half the piles start near their shelves' ends.
                        let [low, high, ..] = u32::to_le_bytes(count);
                        let pile_offsets = vec![high | 0xf8, low];
                        let placement =
                            Placement { lane: low % 32, deck_offset: high % 64, pile_offsets };
                        let position =
                            Position { deck: deck.to_vec(), piles, next_pile, placement };
                        let failure = check_position(&position).err();
                        assert_eq!(failure.map(|failure| failure.summary), None, "{position}");
                    }
                }
            }
        }
        // n cards lie in n ways with one pile, and with two in n(n + 1) / 2, each with either turn.
        assert_eq!(count, 3 * 10 + 8 * 100 + 15 * 1000 + 24 * 10_000);
    }

    #[test]
    fn a_few_bytes_give_a_full_pile_and_always_will() {
        let position = Position::decode(&[0, 0, 37, 0, 63, 51, 250, 1]);
        let pile = ["1"; 51].join(" ");
        assert_eq!(
            position.to_string(),
            format!("deck    1 (offset 63)\npile 1  {pile} (offset 250)\nnext pile 1, in lane 5")
        );
        assert!(check_position(&position).is_ok_and(|states| states.unwrap().compared >= 2));
    }
}
