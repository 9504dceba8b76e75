//! A fuzzer's next case. Code coverage does not lead to rare games, so the mutator brings them.

use fastrand::Rng;

use super::climb::{fresh_start, is_longer_than};
use super::rare::nearby;
use super::suite::{self, Entry};
use crate::model::random::{mutated, odd_case};
use crate::model::{PlainCase, PlainGame};

/// More than any standard game needs, even to confirm a cycle. A few odd decks go on for a hundred
/// times as long, and would take nearly all of a fuzzer's time.
const MAX_STATES: usize = 12_000;
/// The suite's games are several times as long as the others, and so take about a third of the time.
const AGAIN_ONE_IN: u8 = 8;

pub(crate) struct Mutator {
    pub game: &'static PlainGame,
    suite: Vec<Entry>,
    /// Gives the number of the next turn at the suite, if other processes take turns too.
    take_a_turn: fn(&'static PlainGame) -> Option<usize>,
    /// The turns that this mutator has taken, and those that it knows to have been taken in all.
    own_turns: usize,
    all_turns: usize,
    /// The next deck to have its twins made, and those twins that are still to be given.
    twinned: usize,
    twins: Vec<PlainCase>,
}

/// Where a standard case comes from.
#[derive(Clone, Copy)]
enum Origin {
    /// The fuzzer's own case with a change, which keeps what coverage has found.
    Changed,
    /// A twin of a suite's deck: as rare a game, on other cards.
    Twin,
    /// A suite's deck with a change or two.
    Nearby,
    /// A deck built by the game, patterned or shuffled.
    Built,
}

/// Once the suite has been given, half the cases are the fuzzer's and half are ours.
const ORIGINS: [Origin; 8] = {
    use Origin::*;
    [Changed, Changed, Changed, Changed, Twin, Nearby, Built, Built]
};

impl Mutator {
    pub fn new(
        game: &'static PlainGame,
        take_a_turn: fn(&'static PlainGame) -> Option<usize>,
    ) -> Self {
        let (suite, twins) = (suite::embedded(game), Vec::new());
        Self { game, suite, take_a_turn, own_turns: 0, all_turns: 0, twinned: 0, twins }
    }

    /// Three cases in four are the suite's next deck, until all have been given: no others are as
    /// likely to show a fault. A mutator that had only some of those turns goes on round the suite slowly.
    pub fn standard(&mut self, rng: &mut Rng, current: PlainCase) -> PlainCase {
        let is_due = match self.all_turns < self.suite.len() {
            true => rng.u8(..4) > 0,
            false => self.own_turns < self.suite.len() && rng.u8(..AGAIN_ONE_IN) == 0,
        };
        if is_due {
            return self.next_of_the_suite();
        }
        match ORIGINS[rng.usize(..ORIGINS.len())] {
            Origin::Changed => mutated(rng, current),
            Origin::Twin => {
                self.next_twin().unwrap_or_else(|| nearby(self.game, rng, &self.suite, 1)[0])
            }
            Origin::Nearby => nearby(self.game, rng, &self.suite, 1)[0],
            Origin::Built => fresh_start(self.game, rng),
        }
    }

    /// The same, but once the suite has been given, some cases are its decks again.
    pub fn standard_or_again(&mut self, rng: &mut Rng, current: PlainCase) -> PlainCase {
        let has_had_all = !self.suite.is_empty() && self.own_turns >= self.suite.len();
        if has_had_all && rng.u8(..AGAIN_ONE_IN) == 0 {
            return self.next_of_the_suite();
        }
        self.standard(rng, current)
    }

    fn next_of_the_suite(&mut self) -> PlainCase {
        let turn = (self.take_a_turn)(self.game).unwrap_or(self.all_turns);
        if self.own_turns == 0 {
            // Short-lived workers would otherwise all make the twins of the same few decks.
            self.twinned = turn % self.suite.len();
        }
        (self.own_turns, self.all_turns) = (self.own_turns + 1, turn + 1);
        self.suite[turn % self.suite.len()].case
    }

    /// Any legal case. Most are a small change to the `current` one, which may be of any size.
    pub fn any(&mut self, rng: &mut Rng, current: PlainCase) -> PlainCase {
        let case = self.changed_in_any_way(rng, current);
        if is_longer_than(MAX_STATES, &case) { fresh_start(self.game, rng) } else { case }
    }

    fn changed_in_any_way(&mut self, rng: &mut Rng, current: PlainCase) -> PlainCase {
        let game = self.game;
        let full = game.standard_deck.len();
        let mut settings = current.settings().to_vec();
        let mut cards = current.cards().to_vec();
        let card = rng.u8(1..=(game.highest_card)(&settings));
        let place = rng.usize(..cards.len());
        // Each kind of change is as likely as the others.
        match rng.u8(..8) {
            0 => {
                let start = fresh_start(self.game, rng);
                return self.standard(rng, start);
            }
            1 => {
                let length = rng.usize(1..=full);
                return odd_case(game, rng, length, None);
            }
            2 if !settings.is_empty() => {
                let index = rng.usize(..settings.len());
                settings[index] = rng.u8(game.settings[index].legal.clone());
            }
            3 if cards.len() < full => cards.insert(place, card),
            4 if cards.len() > 1 => _ = cards.remove(place),
            5 => cards.truncate(place + 1),
            6 => cards.swap(place, rng.usize(..current.cards().len())),
            _ => cards[place] = card,
        }
        game.wrapping(&settings, &cards)
    }

    fn next_twin(&mut self) -> Option<PlainCase> {
        if self.twins.is_empty() {
            self.twins = (self.game.twins)(&self.suite.get(self.twinned)?.case);
            self.twins.retain(PlainCase::is_standard);
            self.twinned += 1;
        }
        self.twins.pop()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use rustc_hash::FxHashSet;

    use super::*;

    #[test]
    fn short_runs_share_the_suite_and_then_go_on_to_new_decks() {
        static TURNS: AtomicUsize = AtomicUsize::new(0);
        let (game, rng) = (PlainGame::of::<crate::games::HitOrMiss>(), &mut Rng::with_seed(1));
        let suite = FxHashSet::from_iter(suite::cases(game));
        let start = fresh_start(game, rng);
        let mut run = || {
            let mut mutator = Mutator::new(game, |_| Some(TURNS.fetch_add(1, SeqCst)));
            let given = (0..400).map(|_| mutator.standard(rng, start));
            Vec::from_iter(given.filter(|case| suite.contains(case)))
        };
        assert_eq!(FxHashSet::from_iter((0..8).flat_map(|_| run())), suite);
        assert!((20..100).contains(&run().len()));
    }
}
