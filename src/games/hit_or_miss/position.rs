//! One player in the middle of a game: plain data, which both engines can start from.

use std::fmt;

use super::GiveUp;
use crate::model::case::spaced;

/// The hand and the arrivals hold 1 to 52 cards between them.
#[derive(Clone, Debug)]
pub struct Position {
    pub(super) ranks: u8,
    pub(super) give_up: GiveUp,
    /// The count that the player says next.
    pub(super) count: u8,
    /// Top card first.
    pub(super) hand: Vec<u8>,
    /// In order, and at most one to a round.
    pub(super) arrivals: Vec<Arrival>,
    /// Where an engine with lanes puts the player. It makes no difference to the game.
    pub(super) lane: usize,
}

/// A card that the player receives.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    /// It comes after the player's move in this round, counted from 1.
    pub after_round: u64,
    pub card: u8,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ranks, give_up, count, lane, .. } = self;
        let rule = format!("{give_up:?}").to_lowercase();
        writeln!(f, "ranks={ranks} give-up={rule} count={count} lane={lane}")?;
        let hand = if self.hand.is_empty() { "empty".to_owned() } else { spaced(&self.hand) };
        write!(f, "hand    {hand}")?;
        for Arrival { after_round, card } in &self.arrivals {
            write!(f, "\nafter round {after_round}, a {card} arrives")?;
        }
        Ok(())
    }
}
