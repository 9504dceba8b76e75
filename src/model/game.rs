//! The seam: what a game gives the harness, and what an engine gives.

use std::any::TypeId;
use std::cell::Cell;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::Range;

use super::{Case, Measures, Setting};

/// A card game whose play is fixed by a deck and a few settings. Implement it on a unit struct.
pub trait Game: Copy + Debug + Eq + Hash + Send + Sync + 'static {
    /// Names the game in reports and findings, and names its folder of findings.
    const NAME: &'static str;
    /// What a case holds besides its cards, such as the number of piles. At most four.
    const SETTINGS: &'static [Setting];
    /// A full deck, in any order: at most 64 cards, with values from 1. No case holds more cards.
    const STANDARD_DECK: &'static [u8];

    /// The words that [`Game::outcome_kind`] gives.
    const OUTCOME_KINDS: &'static [&'static str];
    /// Rare games that every check starts from, as [`hunt`](crate::hunt) writes them.
    const HARD_SUITE: &'static str = "";
    /// The measures that matter most. Hunts spend more on them, and reports name them.
    const HEADLINE_MEASURES: &'static [&'static str] = &[];

    /// How a judge writes the game's inputs and answers. Only the built-in games have one.
    #[doc(hidden)]
    const JUDGE_FORMAT: Option<JudgeFormat<Self>> = None;

    /// How many numbers [`Game::endgames`] takes.
    #[doc(hidden)]
    const ENDGAMES: u64 = 0;

    /// How a game ends.
    type Outcome: Clone + Debug + Display + Eq + Send + 'static;
    /// What an engine may show after a move.
    type State: State;

    /// The plainly right engine that others are checked against.
    fn oracle() -> impl Engine<Self>;

    /// The word that reports count an outcome under, such as `"win"`.
    fn outcome_kind(outcome: &Self::Outcome) -> &'static str;

    /// The highest legal card under these settings.
    fn highest_card(_settings: &[u8]) -> u8 {
        Self::STANDARD_DECK.iter().copied().max().unwrap_or(1)
    }

    /// Describes a play by named numbers, which searches push to both extremes. The first is the
    /// game's length. `states` are those that the oracle or the scout showed, and both must give
    /// the same measures.
    fn measure(
        _case: &Case<Self>,
        _outcome: &Self::Outcome,
        states: &[Self::State],
        measures: &mut Measures,
    ) {
        measures.put("moves", states.len() as u64);
    }

    /// The quickest engine that shows states. It searches for rare games and gives screening a
    /// second opinion, but it never has the last word: the oracle settles every difference.
    fn scout() -> impl Engine<Self> {
        Self::oracle()
    }

    /// How rare a game looks from its outcome alone, higher being rarer. With it, searches filter
    /// shuffles at the full speed of [`Engine::play_batch`].
    fn promise(_outcome: &Self::Outcome) -> Option<u64> {
        None
    }

    /// Tries to build an unusual standard case by reasoning, as a starting point for searches.
    fn build_case(_seed: u64) -> Option<Case<Self>> {
        None
    }

    /// A search of the game's own, for records that annealing does not reach. It plays about
    /// `games` games and gives its best standard cases. A hunt starts by asking for one game, to
    /// learn whether there is such a search; only a long hunt asks for more.
    fn search(_seed: u64, _games: usize) -> Option<Vec<Case<Self>>> {
        None
    }

    /// Other cases that play exactly as this one does, with different cards. They multiply each
    /// rare game for faults that depend on the values, such as a hash collision.
    fn twins(_case: &Case<Self>) -> Vec<Case<Self>> {
        Vec::new()
    }

    /// A standard case for each of these numbered small positions, if any reaches it.
    #[doc(hidden)]
    fn endgames(_numbers: Range<u64>) -> Vec<Case<Self>> {
        Vec::new()
    }

    /// For each of a play's states, the lines that say what happened in its move.
    #[doc(hidden)]
    fn describe_moves(_case: &Case<Self>, states: &[Self::State]) -> Vec<Vec<String>> {
        let line = |state: &Self::State| {
            let rows =
                state.rows().into_iter().map(|(label, cards)| format!(" | {label}: {cards}"));
            vec![state.title() + &rows.collect::<String>()]
        };
        states.iter().map(line).collect()
    }
}

/// See [`Game::JUDGE_FORMAT`].
#[doc(hidden)]
pub struct JudgeFormat<G: Game> {
    pub(crate) layout: JudgeLayout,
    /// Appends the answer line of a case, given its number from 1.
    pub(crate) write_answer: fn(&mut Vec<u8>, u64, &G::Outcome),
}

/// How a judge lays out an input.
#[derive(Clone, Copy)]
pub(crate) struct JudgeLayout {
    /// Whether the number of cases comes first. If not, a `0` comes last.
    pub is_counted: bool,
    /// How many of the settings are written before each deck.
    pub written_settings: usize,
    /// How the names of the game's fuzz targets begin.
    pub fuzz_prefix: &'static str,
}

/// What can be seen of a game after one move. Only a game of your own needs to implement it.
///
/// ```
/// #[derive(Clone, PartialEq, Eq)]
/// struct AfterTrick {
///     number: u64,
///     hand: Vec<u8>,
/// }
///
/// impl twindeck::State for AfterTrick {
///     fn moment(&self) -> u64 {
///         self.number
///     }
///
///     fn title(&self) -> String {
///         format!("trick {}", self.number)
///     }
///
///     fn rows(&self) -> Vec<(String, String)> {
///         let cards = Vec::from_iter(self.hand.iter().map(u8::to_string));
///         vec![("hand".to_owned(), cards.join(" "))]
///     }
/// }
/// ```
pub trait State: Clone + Eq + Send + 'static {
    /// Places the move in the game: later moves have higher numbers. Two engines' states are
    /// compared where their moments are equal.
    fn moment(&self) -> u64;

    /// The move in words, such as `deal 12`.
    fn title(&self) -> String;

    /// The state as labelled rows of space-separated cards or numbers.
    fn rows(&self) -> Vec<(String, String)>;

    /// The same, with labels that take the `earlier` states of the game into account.
    #[doc(hidden)]
    fn rows_after(&self, _earlier: &[Self]) -> Vec<(String, String)> {
        self.rows()
    }

    /// Appends bytes that differ between any two states, and that no release changes.
    #[doc(hidden)]
    fn serialize(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.moment().to_le_bytes());
        for (label, cards) in self.rows() {
            bytes.extend(format!("{label}: {cards}\n").bytes());
        }
    }

    /// Whose state this is, if each shows one player only. A report's last agreed state is the
    /// same player's.
    fn player(&self) -> usize {
        0
    }
}

/// The index of a game in a batch, and where its states go.
#[doc(hidden)]
pub struct WatchedLane<'a, S> {
    pub(crate) at: usize,
    pub(crate) show: &'a mut dyn FnMut(&S),
}

thread_local! {
    /// The latest engine to use the default `play_batch`. Rust has no other way to tell who does.
    static PLAYED_ONE_BY_ONE: Cell<Option<TypeId>> = const { Cell::new(None) };
}

/// Plays a game. Any `Fn(&Case<G>) -> G::Outcome` is an engine that gives only outcomes.
pub trait Engine<G: Game>: Send + Sync + 'static {
    /// Plays one case to its end.
    fn play(&self, case: &Case<G>) -> G::Outcome;

    /// Plays one case and shows states on the way, which gets the engine lockstep comparison.
    /// It may skip moves, show them in any order, and play on past the end to confirm a cycle.
    ///
    /// This engine plays Hit or Miss for one player, and shows each turn.
    ///
    /// ```
    /// use std::collections::VecDeque;
    /// use twindeck::games::hit_or_miss::{Case, GiveUp, HitOrMiss, Outcome, State};
    ///
    /// struct OnePlayer;
    ///
    /// impl twindeck::Engine<HitOrMiss> for OnePlayer {
    ///     fn plays(&self, case: &Case) -> bool {
    ///         case.players() == 1 && case.give_up() == GiveUp::Exact
    ///     }
    ///
    ///     fn play(&self, case: &Case) -> Outcome {
    ///         self.play_showing(case, &mut |_| {})
    ///     }
    ///
    ///     fn play_showing(&self, case: &Case, show: &mut dyn FnMut(&State)) -> Outcome {
    ///         let mut hand = VecDeque::from(case.cards().to_vec());
    ///         let (mut round, mut count, mut misses) = (0, 1, 0);
    ///         while misses < hand.len() * usize::from(case.ranks()) {
    ///             let hit = (hand[0] == count).then_some(count);
    ///             if hit.is_some() {
    ///                 hand.pop_front();
    ///                 misses = 0;
    ///             } else {
    ///                 hand.rotate_left(1);
    ///                 misses += 1;
    ///             }
    ///             (round, count) = (round + 1, count % case.ranks() + 1);
    ///             show(&State::new(round, 0, hit, count, &hand));
    ///             if let Some(last) = hit && hand.is_empty() {
    ///                 return Outcome::win(&[last]);
    ///             }
    ///         }
    ///         Outcome::UNWINNABLE
    ///     }
    /// }
    ///
    /// twindeck::Check::new(OnePlayer).cases(300).assert();
    /// ```
    fn play_showing(&self, case: &Case<G>, _show: &mut dyn FnMut(&G::State)) -> G::Outcome {
        self.play(case)
    }

    /// Plays many cases and gives their outcomes in the same order.
    fn play_batch(&self, cases: &[Case<G>]) -> Vec<G::Outcome> {
        PLAYED_ONE_BY_ONE.set(Some(TypeId::of::<Self>()));
        cases.iter().map(|case| self.play(case)).collect()
    }

    /// Whether the engine has a `play_batch` of its own, and so is worth giving many batches.
    #[doc(hidden)]
    fn has_own_batch_code(&self) -> bool {
        PLAYED_ONE_BY_ONE.set(None);
        self.play_batch(&[]);
        PLAYED_ONE_BY_ONE.get() != Some(TypeId::of::<Self>())
    }

    /// Plays a batch, and shows the states of the case at index `watched` as the batch's own code
    /// plays it. That finds the first wrong move of a fault which shows only in a batch.
    ///
    /// ```
    /// use twindeck::Engine;
    /// use twindeck::games::ten_twenty_thirty::{Fast, TenTwentyThirty};
    ///
    /// let cases = Vec::from_iter(twindeck::shuffles::<TenTwentyThirty>(1).take(64));
    /// let mut shown = Vec::new();
    /// let outcomes = Fast::default().play_batch_showing(&cases, 5, &mut |state| shown.push(state.clone()));
    ///
    /// // Every game has its outcome, and only the sixth has shown its deals.
    /// assert_eq!(outcomes.len(), 64);
    /// assert_eq!(shown[0].deck(), &cases[5].cards()[1..]);
    /// ```
    fn play_batch_showing(
        &self,
        cases: &[Case<G>],
        _watched: usize,
        _show: &mut dyn FnMut(&G::State),
    ) -> Vec<G::Outcome> {
        self.play_batch(cases)
    }

    /// A batch as the lanes alone play it: `None` for each game that falls back to [`Engine::play`].
    #[doc(hidden)]
    fn play_in_lanes(
        &self,
        cases: &[Case<G>],
        watched: Option<WatchedLane<G::State>>,
    ) -> Vec<Option<G::Outcome>> {
        let outcomes = match watched {
            Some(WatchedLane { at, show }) => self.play_batch_showing(cases, at, show),
            None => self.play_batch(cases),
        };
        outcomes.into_iter().map(Some).collect()
    }

    /// Whether the engine is meant to handle this case. Cases it declines are never given to it,
    /// so an engine for full-size games only returns [`Case::is_standard`].
    fn plays(&self, _case: &Case<G>) -> bool {
        true
    }

    /// Heads the engine's column in reports.
    fn name(&self) -> String {
        "engine".to_owned()
    }
}

impl<G, F> Engine<G> for F
where
    G: Game,
    F: Fn(&Case<G>) -> G::Outcome + Send + Sync + 'static,
{
    fn play(&self, case: &Case<G>) -> G::Outcome {
        self(case)
    }
}
