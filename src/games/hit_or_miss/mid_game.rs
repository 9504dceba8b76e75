//! Makes a [`Position`] from a fuzzer's bytes, and hands it to each engine.

use super::position::{Arrival, Position};
use super::{Fast, GiveUp, HitOrMiss, Outcome, State, naive};
use crate::diff::{MidGame, Path};
use crate::simd::Cpu;

const MAX_CARDS: usize = 52;

type PlayOn = fn(Fast, &Position, &mut dyn FnMut(&State)) -> Outcome;

impl Position {
    /// The bytes are the ranks, the rule, the count, the lane, the hand's size and the number of
    /// arrivals; then two for each arrival; then the hand. A card of the hand is written as its
    /// distance from the first count that it meets, and is 1 away if its byte is missing. So a hand
    /// that sticks needs no bytes at all.
    pub(super) fn decode(bytes: &[u8]) -> Self {
        let mut bytes = bytes.iter().copied();
        let mut next = || bytes.next().unwrap_or(1);
        let ranks = next().wrapping_sub(1) % 13 + 1;
        let give_up = if next() % 2 == 0 { GiveUp::Exact } else { GiveUp::Stall };
        let count = next().wrapping_sub(1) % ranks + 1;
        let lane = usize::from(next() % 32);
        let size = usize::from(next()) % (MAX_CARDS + 1);
        let least = usize::from(size == 0);
        let arrival_count = (usize::from(next()) % (MAX_CARDS + 1)).clamp(least, MAX_CARDS - size);

        let mut arrivals = Vec::new();
        let mut after_round = 0;
        for _ in 0..arrival_count {
            // The second byte's top two bits make waits of up to 1,024, past any stall limit.
            let (wait, card) = (next(), next());
            after_round += 1 + u64::from(wait) + 256 * u64::from(card >> 6);
            arrivals.push(Arrival { after_round, card: (card & 63).wrapping_sub(1) % ranks + 1 });
        }
        let mut hand = Vec::new();
        for place in 0..size {
            let card = usize::from(count - 1) + place + usize::from(next());
            hand.push((card % usize::from(ranks)) as u8 + 1);
        }
        Self { ranks, give_up, count, hand, arrivals, lane }
    }

    pub(super) fn mid_game(&self, levels: &[Cpu]) -> MidGame {
        let mut fast_paths = Vec::new();
        for &cpu in levels {
            let mut add = |name: &str, play: PlayOn| {
                let (name, position) = (format!("{name} ({})", cpu.simd), self.clone());
                fast_paths.push(Path::new::<HitOrMiss>(name, move |show| {
                    Some(play(Fast::on(cpu), &position, show))
                }));
            };
            add("one game", Fast::play_from);
            add("later player", Fast::play_as_later_player);
            if self.arrivals.is_empty() {
                add("first player", Fast::play_as_first_player);
            }
        }
        let position = self.clone();
        let naive = Path::new::<HitOrMiss>("naive".to_owned(), move |show| {
            Some(naive::play_one_player(&position, show))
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

    /// The `count` digits of `number` in `base`, each plus one.
    fn digits(number: u32, base: u32, count: u32) -> Vec<u8> {
        (0..count).map(|at| (number / base.pow(at) % base) as u8 + 1).collect()
    }

    /// Each way for the last of these cards to arrive, one to four rounds apart.
    fn schedules(cards: &[u8]) -> Vec<Vec<Arrival>> {
        let mut schedules = Vec::new();
        for arriving in 0..=cards.len() {
            for number in 0..4_u32.pow(arriving as u32) {
                let mut after_round = 0;
                let waits = digits(number, 4, arriving as u32);
                let timed = |(&card, wait): (&u8, u8)| {
                    after_round += u64::from(wait);
                    Arrival { after_round, card }
                };
                schedules
                    .push(cards[cards.len() - arriving..].iter().zip(waits).map(timed).collect());
            }
        }
        schedules
    }

    #[test]
    fn every_player_with_up_to_four_cards_of_up_to_three_ranks_agrees() {
        let mut positions = 0;
        for (ranks, size) in (1..=3).flat_map(|ranks| (1..=4).map(move |size| (ranks, size))) {
            for number in 0..u32::from(ranks).pow(size) {
                let cards = digits(number, ranks.into(), size);
                for arrivals in schedules(&cards) {
                    for count in 1..=ranks {
                        for give_up in [GiveUp::Exact, GiveUp::Stall] {
                            positions += 1;
                            let hand = cards[..cards.len() - arrivals.len()].to_vec();
                            let (arrivals, lane) = (arrivals.clone(), positions / 2 % 32);
                            let position = Position { ranks, give_up, count, hand, arrivals, lane };
                            let failure = check_position(&position).err();
                            assert_eq!(failure.map(|failure| failure.summary), None, "{position}");
                        }
                    }
                }
            }
        }
        // One to four cards have 5, 21, 85 and 341 schedules, each with every count and both rules.
        let with = |r: usize| 2 * r * (5 * r + 21 * r.pow(2) + 85 * r.pow(3) + 341 * r.pow(4));
        assert_eq!((positions, with(1) + with(2) + with(3)), (206_544, 206_544));
    }

    #[test]
    fn the_stall_rule_may_give_up_before_the_first_of_many_hits() {
        let mut bytes = vec![2, 1, 1, 0, 2, 30, 200, 1];
        bytes.extend([0, 1].repeat(29));
        let position = Position::decode(&bytes);
        assert_eq!(
            naive::play_one_player(&position, &mut |state| assert!(state.hit.is_none())),
            Outcome::UNWINNABLE
        );
        assert!(check_position(&position).is_ok());
    }

    #[test]
    fn a_few_bytes_give_a_stuck_hand_that_is_freed_late_and_always_will() {
        let position = Position::decode(&[13, 0, 1, 7, 13, 1, 200, 64 + 5]);
        assert_eq!(
            position.to_string(),
            "ranks=13 give-up=exact count=1 lane=7\nhand    2 3 4 5 6 7 8 9 10 11 12 13 1\n\
             after round 457, a 5 arrives"
        );
        assert!(check_position(&position).is_ok_and(|states| states.unwrap().compared > 0));
    }
}
