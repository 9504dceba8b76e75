//! 10-20-30 (UVa 246). A case's one setting is the number of piles.

mod case;
mod deals;
mod fast;
mod mid_game;
mod naive;
mod position;
mod search;
mod text;

pub use case::{Case, Outcome, State, TenTwentyThirty};
pub use fast::Fast;
pub use naive::Naive;
use search::{backwards, early_cycles, late_cycles, measures};
use text::{format, moves};

use crate::model::case::french_deck;
use crate::model::{Engine, Game, JudgeFormat, Measures, Setting};

impl Game for TenTwentyThirty {
    const NAME: &'static str = "10-20-30";
    const SETTINGS: &'static [Setting] = &[Setting::size("piles", 1..=7, 7..=7)];
    const STANDARD_DECK: &'static [u8] = &french_deck(10);
    const OUTCOME_KINDS: &'static [&'static str] = &["win", "loss", "draw"];
    const HARD_SUITE: &'static str = include_str!("search/hard-suite.txt");
    const HEADLINE_MEASURES: &'static [&'static str] = measures::HEADLINES;
    const JUDGE_FORMAT: Option<JudgeFormat<Self>> = Some(format::FORMAT);

    type Outcome = Outcome;
    type State = State;

    fn oracle() -> impl Engine<Self> {
        Naive
    }

    fn outcome_kind(outcome: &Outcome) -> &'static str {
        match outcome {
            Outcome::Win(_) => "win",
            Outcome::Loss(_) => "loss",
            Outcome::Draw(_) => "draw",
        }
    }

    fn measure(case: &Case, outcome: &Outcome, states: &[State], measures: &mut Measures) {
        measures::measure(case, *outcome, states, measures);
    }

    fn scout() -> impl Engine<Self> {
        Fast::default()
    }

    fn promise(outcome: &Outcome) -> Option<u64> {
        // Wins and draws are rare to begin with, so a shorter one is as unusual as a long loss.
        Some(match *outcome {
            Outcome::Loss(deals) => deals,
            Outcome::Win(deals) => deals + 250,
            Outcome::Draw(deals) => deals + 400,
        })
    }

    fn build_case(seed: u64) -> Option<Case> {
        backwards::build(&mut fastrand::Rng::with_seed(seed))
    }

    fn search(seed: u64, games: usize) -> Option<Vec<Case>> {
        /// A built deck takes as long to make as this many take to play.
        const BUILDING_COST: usize = 16;
        let rng = &mut fastrand::Rng::with_seed(seed);
        let built = games / BUILDING_COST;
        Some([early_cycles::search(rng, built), late_cycles::search(rng, games - built)].concat())
    }

    fn describe_moves(case: &Case, states: &[State]) -> Vec<Vec<String>> {
        moves::describe(case, states)
    }

    fn twins(case: &Case) -> Vec<Case> {
        // Only sums modulo 10 matter, and multiplying by these keeps those that are 0 and no others.
        let scaled = |factor: u8| {
            let cards: Vec<_> =
                case.cards().iter().map(|card| (card * factor - 1) % 10 + 1).collect();
            Case::new(case.settings(), &cards).ok()
        };
        [3, 7, 9].into_iter().filter_map(scaled).collect()
    }
}
