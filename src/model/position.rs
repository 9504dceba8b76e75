//! A game in the middle of play. A state that takes luck to reach from a shuffle is a few bytes to
//! write down.

use std::fmt::Display;

use super::Game;

/// Where a game can be started from, for the fuzz targets that do so.
pub trait Position<G: Game>: Display + Sized + 'static {
    /// Any bytes decode, and always to the same position.
    fn decode(bytes: &[u8]) -> Self;

    /// The naive engine's play from here.
    fn play_naively(&self, show: &mut dyn FnMut(&G::State)) -> G::Outcome;

    /// Each part of the fast engine that can start from here, at each level that the CPU has.
    fn fast_paths(&self) -> Vec<FastPath<'_, G>>;
}

pub struct FastPath<'a, G: Game> {
    pub(crate) name: String,
    /// `None` if the path hands the game on to another.
    #[expect(clippy::type_complexity, reason = "it is `play_showing`, as a closure")]
    pub(crate) play: Box<dyn Fn(&mut dyn FnMut(&G::State)) -> Option<G::Outcome> + 'a>,
}

impl<'a, G: Game> FastPath<'a, G> {
    pub(crate) fn new(
        name: String,
        play: impl Fn(&mut dyn FnMut(&G::State)) -> Option<G::Outcome> + 'a,
    ) -> Self {
        Self { name, play: Box::new(play) }
    }
}
