//! 10-20-30 (UVa 246). A case's one setting is the number of piles.

mod case;
mod fast;
mod naive;

pub use case::{Case, Outcome, State};
pub use fast::Fast;
pub use naive::Naive;

use crate::case::french_deck;
use crate::{Engine, Game, Setting};

/// The game 10-20-30.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TenTwentyThirty;

impl Game for TenTwentyThirty {
    const NAME: &'static str = "10-20-30";
    const SETTINGS: &'static [Setting] = &[Setting::size("piles", 1..=7, 7..=7)];
    const STANDARD_DECK: &'static [u8] = &french_deck(10);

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
}
