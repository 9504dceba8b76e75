//! Hit or Miss (SOJ 1003). A case's settings are the players, the ranks and the give-up rule.

mod case;
mod fast;
mod mid_game;
mod naive;
mod position;
mod search;
mod text;

use std::ops::Range;

pub use case::{Case, GiveUp, HitOrMiss, Outcome, State};
pub use fast::Fast;
pub use naive::Naive;
use search::{backwards, beam, endgames, measures};
use text::{format, trace};

use crate::model::case::french_deck;
use crate::model::{Engine, Game, JudgeFormat, Measures, Setting};

impl Game for HitOrMiss {
    const NAME: &'static str = "hit-or-miss";
    const SETTINGS: &'static [Setting] = &[
        Setting::size("players", 1..=10, 1..=10),
        Setting::size("ranks", 1..=13, 13..=13),
        Setting::rule("give-up", &["exact", "stall"]),
    ];
    const STANDARD_DECK: &'static [u8] = &french_deck(13);
    const OUTCOME_KINDS: &'static [&'static str] = &["win", "unwinnable"];
    const HARD_SUITE: &'static str = include_str!("search/hard-suite.txt");
    const HEADLINE_MEASURES: &'static [&'static str] = measures::HEADLINES;
    const JUDGE_FORMAT: Option<JudgeFormat<Self>> = Some(format::FORMAT);
    const ENDGAMES: u64 = endgames::COUNT;

    type Outcome = Outcome;
    type State = State;

    fn oracle() -> impl Engine<Self> {
        Naive
    }

    fn outcome_kind(outcome: &Outcome) -> &'static str {
        if outcome.last_cards().is_some() { "win" } else { "unwinnable" }
    }

    fn highest_card(settings: &[u8]) -> u8 {
        settings[1]
    }

    fn measure(case: &Case, outcome: &Outcome, states: &[State], measures: &mut Measures) {
        measures::measure(case, outcome, states, measures);
    }

    fn scout() -> impl Engine<Self> {
        Fast::default()
    }

    fn build_case(seed: u64) -> Option<Case> {
        let mut rng = fastrand::Rng::with_seed(seed);
        // A build can run out of the cards it needs near the top of the deck.
        (0..20).find_map(|_| backwards::build(&mut rng))
    }

    fn describe_moves(case: &Case, states: &[State]) -> Vec<Vec<String>> {
        states.iter().map(|state| Vec::from_iter(trace::hit(case, state))).collect()
    }

    fn endgames(numbers: Range<u64>) -> Vec<Case> {
        endgames::decks(numbers)
    }

    fn search(seed: u64, games: usize) -> Option<Vec<Case>> {
        Some(beam::search(&mut fastrand::Rng::with_seed(seed), games))
    }
}
