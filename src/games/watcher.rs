//! How a batch kernel shows one of its games. It holds no rule of either game.

use crate::model::{Case, Game};

/// Batch code is generic over this, so the code that is watched is the code that runs.
pub(super) trait Watcher<G: Game> {
    /// A constant, so that all the watching is compiled out when it is false.
    const IS_WATCHING: bool;

    /// Whether this very element of the batch is the one to show.
    fn watches(&self, case: &Case<G>) -> bool;

    fn show(&mut self, state: &G::State);
}

pub(super) struct Nobody;

impl<G: Game> Watcher<G> for Nobody {
    const IS_WATCHING: bool = false;

    fn watches(&self, _: &Case<G>) -> bool {
        false
    }

    fn show(&mut self, _: &G::State) {}
}

pub(super) struct OneGame<'a, G: Game> {
    pub case: &'a Case<G>,
    pub show: &'a mut dyn FnMut(&G::State),
}

impl<G: Game> Watcher<G> for OneGame<'_, G> {
    const IS_WATCHING: bool = true;

    fn watches(&self, case: &Case<G>) -> bool {
        // A batch may hold the same deck twice.
        std::ptr::eq(case, self.case)
    }

    fn show(&mut self, state: &G::State) {
        (self.show)(state);
    }
}
