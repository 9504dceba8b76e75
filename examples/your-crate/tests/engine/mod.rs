//! The engine as twindeck sees it. The tests, the fuzz target and the bench target share this file,
//! so the library itself does not depend on twindeck.

use twindeck::Engine;
use twindeck::games::TenTwentyThirty;
use twindeck::games::ten_twenty_thirty::{Case, Outcome, State};
use your_crate::{End, Ring, play};

pub struct MyEngine;

impl Engine<TenTwentyThirty> for MyEngine {
    fn play(&self, case: &Case) -> Outcome {
        outcome(play(case.cards(), case.piles(), |_| {}))
    }

    fn play_showing(&self, case: &Case, show: &mut dyn FnMut(&State)) -> Outcome {
        outcome(play(case.cards(), case.piles(), |table| {
            let piles = table.piles().iter().map(Ring::cards);
            show(&State::new(table.deals, table.deck.cards(), piles, table.next_pile));
        }))
    }
}

fn outcome(end: End) -> Outcome {
    match end {
        End::Win(deals) => Outcome::Win(deals),
        End::Loss(deals) => Outcome::Loss(deals),
        End::Draw(deals) => Outcome::Draw(deals),
    }
}
