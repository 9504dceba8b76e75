//! The case, outcome and observed state: all that the two engines share.

use std::borrow::Borrow;
use std::fmt;

use arrayvec::ArrayVec;

use crate::model::case::{MAX_CARDS, copy_cards, spaced};

pub(super) const MAX_PLAYERS: usize = 10;

/// The game Hit or Miss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HitOrMiss;

/// 1 to 52 cards of 1 to 13 ranks, 1 to 10 players, and a rule for giving up.
pub type Case = crate::model::Case<HitOrMiss>;

/// When a game is called unwinnable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GiveUp {
    /// Only when it truly never ends.
    Exact,
    /// When a player has made more than `ranks * cards in hand` moves since their last hit. Some
    /// public solutions use this rule, and it gives up on some winnable games.
    Stall,
}

impl Case {
    /// The number of players.
    #[inline]
    pub fn players(&self) -> usize {
        usize::from(self.settings()[0])
    }

    /// The highest card, after which a count wraps to 1.
    #[inline]
    pub fn ranks(&self) -> u8 {
        self.settings()[1]
    }

    /// The rule for giving up.
    #[inline]
    pub fn give_up(&self) -> GiveUp {
        if self.settings()[2] == 0 { GiveUp::Exact } else { GiveUp::Stall }
    }

    /// The same game under another rule.
    pub fn with_give_up(self, rule: GiveUp) -> Self {
        self.with_setting(2, rule as u8)
    }
}

/// How a game ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Outcome {
    last_cards: [u8; MAX_PLAYERS],
    winners: Option<u8>,
}

impl Outcome {
    /// The game never ends, or the stall rule gave up on it.
    pub const UNWINNABLE: Self = Self { last_cards: [0; MAX_PLAYERS], winners: None };

    /// A won game, with the last card that each player got rid of.
    ///
    /// ```
    /// use twindeck::Engine;
    /// use twindeck::games::hit_or_miss::{Case, Naive, Outcome};
    ///
    /// let case: Case = "players=2 ranks=3 give-up=exact cards=1 2 3".parse()?;
    /// assert_eq!(Naive.play(&case), Outcome::win(&[3, 3]));
    /// # Ok::<(), twindeck::IllegalCase>(())
    /// ```
    ///
    /// # Panics
    /// On more than 10 cards.
    #[inline]
    pub fn win(last_cards: &[u8]) -> Self {
        let mut outcome = Self { winners: Some(last_cards.len() as u8), ..Self::UNWINNABLE };
        outcome.last_cards[..last_cards.len()].copy_from_slice(last_cards);
        outcome
    }

    /// The last card that each player got rid of, if the game is won.
    pub fn last_cards(&self) -> Option<&[u8]> {
        self.winners.map(|count| &self.last_cards[..usize::from(count)])
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.last_cards().map_or("unwinnable".to_owned(), spaced))
    }
}

impl fmt::Debug for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// One player just after their turn.
#[derive(Debug, PartialEq, Eq)]
pub struct State {
    pub(super) round: u64,
    pub(super) player: u8,
    pub(super) hit: Option<u8>,
    pub(super) count: u8,
    pub(super) hand: ArrayVec<u8, MAX_CARDS>,
}

impl State {
    /// The player at index `player` (from 0) just after their turn in `round` (from 1): the card
    /// they got rid of, if any, the count they will say next, and their hand, top card first.
    /// Players move in order, so the hand includes a card passed on earlier in the same round.
    ///
    /// ```
    /// use twindeck::Engine;
    /// use twindeck::games::hit_or_miss::{Case, Naive, State};
    ///
    /// let case: Case = "players=2 ranks=3 give-up=exact cards=3 2 1".parse()?;
    /// let mut states = Vec::new();
    /// Naive.play_showing(&case, &mut |state| states.push(state.clone()));
    ///
    /// // The first player says 1, misses the 3, and will say 2. The second has no card, and stays at 1.
    /// assert_eq!(states[0], State::new(1, 0, None, 2, [2, 1, 3]));
    /// assert_eq!(states[1], State::new(1, 1, None, 1, [0; 0]));
    /// // The first player hits the 2, and the second misses it in the same round.
    /// assert_eq!(states[2], State::new(2, 0, Some(2), 3, [1, 3]));
    /// assert_eq!(states[3], State::new(2, 1, None, 2, [2]));
    /// # Ok::<(), twindeck::IllegalCase>(())
    /// ```
    ///
    /// # Panics
    /// On more than 64 cards.
    #[inline]
    pub fn new(
        round: u64,
        player: usize,
        hit: Option<u8>,
        count: u8,
        hand: impl IntoIterator<Item: Borrow<u8>>,
    ) -> Self {
        let mut cards = [0; MAX_CARDS];
        let size = copy_cards(&mut cards, hand);
        let mut hand = ArrayVec::from(cards);
        hand.truncate(size);
        Self { round, player: player as u8, hit, count, hand }
    }

    /// The card that the player got rid of on this turn.
    #[inline]
    pub fn hit(&self) -> Option<u8> {
        self.hit
    }

    /// The player's hand, top card first.
    #[inline]
    pub fn hand(&self) -> &[u8] {
        &self.hand
    }
}

// Derived, this copies the hand card by card, which takes a third of a hunt's time.
impl Clone for State {
    #[inline]
    fn clone(&self) -> Self {
        Self { hand: self.hand().try_into().expect("the capacity is the same"), ..*self }
    }
}
