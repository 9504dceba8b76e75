//! The optimized Hit or Miss engine.

use arrayvec::ArrayVec;

use super::{Case, GiveUp, HitOrMiss, Outcome, State};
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

impl Engine<HitOrMiss> for Fast {
    fn play(&self, case: &Case) -> Outcome {
        play(case, |_, _, _, _, _| {})
    }

    fn play_showing(&self, case: &Case, show: &mut dyn FnMut(&State)) -> Outcome {
        play(case, |round, player, card, count, hand| {
            show(&State::new(round, player, Some(card), count, hand));
        })
    }

    fn name(&self) -> String {
        format!("fast ({})", self.0)
    }
}

/// Each player turns a stream of (round, card) into the next player's stream.
fn play(case: &Case, mut watch: impl FnMut(u64, usize, u8, u8, &[u8])) -> Outcome {
    let ranks = case.ranks();
    let mut stream: ArrayVec<(u64, u8), 52> = case.cards().iter().map(|&card| (1, card)).collect();
    let mut last_cards = ArrayVec::<u8, 10>::new();
    let mut stalled = false;
    for player in 0..case.players() {
        let mut arrivals = std::mem::take(&mut stream).into_iter().peekable();
        let mut hand = ArrayVec::<u8, 52>::new();
        let (mut round, mut count, mut steps, mut quiet) = (0, 1, 0, 0);
        loop {
            round += 1;
            let patience = usize::from(ranks) * hand.len();
            if quiet >= patience {
                stalled |= !hand.is_empty() && arrivals.peek().is_none();
                if arrivals.peek().is_none() {
                    break;
                }
            }
            while let Some((_, card)) = arrivals.next_if(|&(due, _)| due == round) {
                hand.push(card);
                quiet = 0;
            }
            let Some(card) = hand.pop_at(0) else { continue };
            let hit = card == count;
            count = count % ranks + 1;
            if hit {
                stream.push((round, card));
                watch(round, player, card, count, &hand);
                (steps, quiet) = (0, 0);
            } else {
                hand.push(card);
                quiet += 1;
            }
            stalled |= steps > usize::from(ranks) * hand.len();
            steps += 1;
        }
        last_cards.extend(stream.last().map(|&(_, card)| card));
    }
    if stream.len() < case.cards().len() || stalled && case.give_up() == GiveUp::Stall {
        return Outcome::UNWINNABLE;
    }
    Outcome::win(&last_cards)
}
