//! The case, outcome and observed state: all that the two engines share.

use std::borrow::Borrow;
use std::fmt;

use crate::model::case::{MAX_CARDS, copy_cards};

/// The game 10-20-30.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TenTwentyThirty;

/// 1 to 52 cards of values 1 to 10, and 1 to 7 piles.
pub type Case = crate::model::Case<TenTwentyThirty>;

impl Case {
    /// The number of piles at the start.
    #[inline]
    pub fn piles(&self) -> usize {
        usize::from(self.settings()[0])
    }
}

/// How a game ends, with the number of deals made.
///
/// ```
/// use twindeck::Engine;
/// use twindeck::games::ten_twenty_thirty::{Case, Naive, Outcome};
///
/// let case: Case = "piles=1 cards=5 2 3".parse()?;
/// assert_eq!((case.piles(), case.cards()), (1, &[5, 2, 3][..]));
/// assert_eq!(Naive.play(&case), Outcome::Win(3));
/// # Ok::<(), twindeck::IllegalCase>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// No pile is left.
    Win(u64),
    /// The deck is empty.
    Loss(u64),
    /// A state has come round for the first time.
    Draw(u64),
}

impl Outcome {
    /// The number of deals made.
    pub fn deals(self) -> u64 {
        let (Self::Win(deals) | Self::Loss(deals) | Self::Draw(deals)) = self;
        deals
    }

    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Win(_) => "Win : ",
            Self::Loss(_) => "Loss: ",
            Self::Draw(_) => "Draw: ",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.label(), self.deals())
    }
}

/// The table after a deal and all its pick-ups.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    pub(super) deal: u64,
    /// The deck, then each pile, then zeros.
    pub(super) cards: [u8; MAX_CARDS],
    /// Where the deck and each pile end in `cards`, then zeros.
    pub(super) ends: [u8; 8],
    pub(super) pile_count: u8,
    pub(super) next_pile: u8,
}

impl State {
    /// The table after deal number `deal`, counted from 1: the deck top first, and the piles that
    /// remain, left to right, each earliest card first. `next_pile` is the index among those of
    /// the pile that gets the next card, or 0 if none remains.
    ///
    /// ```
    /// use twindeck::Engine;
    /// use twindeck::games::ten_twenty_thirty::{Case, Naive, State};
    ///
    /// let case: Case = "piles=2 cards=5 8 3 9".parse()?;
    /// let mut states = Vec::new();
    /// Naive.play_showing(&case, &mut |state| states.push(state.clone()));
    ///
    /// // A pile that has had no card yet is shown too.
    /// assert_eq!(states[0], State::new(1, [8, 3, 9], [vec![5], vec![]], 1));
    /// assert_eq!(states[2], State::new(3, [9], [vec![5, 3], vec![8]], 1));
    /// # Ok::<(), twindeck::IllegalCase>(())
    /// ```
    ///
    /// # Panics
    /// On more than 7 piles or 64 cards.
    #[inline]
    pub fn new(
        deal: u64,
        deck: impl IntoIterator<Item: Borrow<u8>>,
        piles: impl IntoIterator<Item: IntoIterator<Item: Borrow<u8>>>,
        next_pile: usize,
    ) -> Self {
        let (mut cards, mut ends, mut count) = ([0; MAX_CARDS], [0; 8], 0);
        ends[0] = copy_cards(&mut cards, deck) as u8;
        for pile in piles {
            ends[count + 1] =
                ends[count] + copy_cards(&mut cards[ends[count].into()..], pile) as u8;
            count += 1;
        }
        Self { deal, cards, ends, pile_count: count as u8, next_pile: next_pile as u8 }
    }

    /// The deck, top card first.
    #[inline]
    pub fn deck(&self) -> &[u8] {
        &self.cards[..usize::from(self.ends[0])]
    }

    /// The piles that remain, left to right.
    #[inline]
    pub fn piles(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..usize::from(self.pile_count)).map(|index| self.pile(index))
    }

    #[inline]
    pub(super) fn pile(&self, index: usize) -> &[u8] {
        &self.cards[usize::from(self.ends[index])..usize::from(self.ends[index + 1])]
    }
}
