//! Hit or Miss (SOJ 1003). A case's settings are the players, the ranks and the give-up rule.

mod case;
mod fast;
mod naive;

pub use case::{Case, GiveUp, Outcome, State};
pub use fast::Fast;
pub use naive::Naive;

use crate::case::french_deck;
use crate::{Engine, Game, Setting};

/// The game Hit or Miss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HitOrMiss;

impl Game for HitOrMiss {
    const NAME: &'static str = "hit-or-miss";
    const SETTINGS: &'static [Setting] = &[
        Setting::size("players", 1..=10, 1..=10),
        Setting::size("ranks", 1..=13, 13..=13),
        Setting::rule("give-up", &["exact", "stall"]),
    ];
    const STANDARD_DECK: &'static [u8] = &french_deck(13);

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
}
