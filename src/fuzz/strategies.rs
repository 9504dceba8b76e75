//! [proptest] strategies for cases, behind the `proptest` feature.
//!
//! ```
//! use proptest::prelude::*;
//! use twindeck::games::{HitOrMiss, hit_or_miss::Fast};
//!
//! proptest!(|(case in twindeck::fuzz::strategies::rare::<HitOrMiss>())| {
//!     twindeck::fuzz::check(&[case], Fast::default());
//! });
//! ```
//!
//! A standard or rare case shrinks to a standard one, with lower settings and the cards nearer to
//! their order. Any other shrinks to as few cards as it can.

use std::fmt;
use std::marker::PhantomData;

use fastrand::Rng;
use proptest::prelude::Rng as _;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::diff::shrink_game::*;
use crate::generate::climb::fresh_start;
use crate::generate::rare::nearby;
use crate::generate::suite::{self, Entry};
use crate::model::random::{odd_case, shuffled};
use crate::model::{Case, Game, PlainCase, PlainGame};

/// proptest allows about a thousand tries, and these take a little over half.
const TINY_DECKS_FOR_EACH_LENGTH: usize = 40;

/// Uniform shuffles of the standard deck, at standard sizes and under the standard rules.
pub fn standard<G: Game>() -> impl Strategy<Value = Case<G>> {
    Cases::<G> { kind: Kind::Standard, suite: Vec::new(), game: PhantomData }
}

/// Standard cases that shuffles seldom give: the hard suite's, their twins and neighbours, and
/// those that the game builds.
pub fn rare<G: Game>() -> impl Strategy<Value = Case<G>> {
    Cases::<G> { kind: Kind::Rare, suite: suite::embedded(PlainGame::of::<G>()), game: PhantomData }
}

/// Any legal case: odd decks, small games and every variant of the rules.
pub fn any_case<G: Game>() -> impl Strategy<Value = Case<G>> {
    Cases::<G> { kind: Kind::Any, suite: Vec::new(), game: PhantomData }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Standard,
    Rare,
    Any,
}

struct Cases<G> {
    kind: Kind,
    suite: Vec<Entry>,
    game: PhantomData<G>,
}

impl<G: Game> fmt::Debug for Cases<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} cases of {}", self.kind, G::NAME)
    }
}

impl<G: Game> Strategy for Cases<G> {
    type Tree = Descent<G>;
    type Value = Case<G>;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let (game, rng) = (PlainGame::of::<G>(), &mut Rng::with_seed(runner.rng().next_u64()));
        let case = match self.kind {
            Kind::Standard => shuffled(game, rng),
            Kind::Rare => rare_case(game, rng, &self.suite),
            Kind::Any => any_rule_case(game, rng),
        };
        let stays_standard = self.kind != Kind::Any;
        Ok(Descent {
            failing: None,
            current: case,
            untried: Vec::new(),
            stays_standard,
            game: PhantomData,
        })
    }
}

/// Half are the suite's own decks or their twins, since a change most often makes a game ordinary.
fn rare_case(game: &'static PlainGame, rng: &mut Rng, suite: &[Entry]) -> PlainCase {
    match (rng.u8(..4), rng.choice(suite)) {
        (0 | 1, Some(entry)) => {
            let mut alike = (game.twins)(&entry.case);
            alike.retain(PlainCase::is_standard);
            alike.push(entry.case);
            alike[rng.usize(..alike.len())]
        }
        (2, Some(_)) => nearby(game, rng, suite, 1)[0],
        _ => fresh_start(game, rng),
    }
}

fn any_rule_case(game: &'static PlainGame, rng: &mut Rng) -> PlainCase {
    let length = rng.usize(1..=game.standard_deck.len());
    let mut case = odd_case(game, rng, length, None);
    for (index, setting) in game.settings.iter().enumerate().filter(|(_, s)| s.is_rule()) {
        case = case.with_setting(index, rng.u8(setting.legal.clone()));
    }
    case
}

/// Tries simpler cases in turn, and starts again from the first that fails. proptest's own vectors
/// drop one card at a time, which changes every later deal, so they stop at about twice the cards.
struct Descent<G> {
    /// The simplest case known to fail.
    failing: Option<PlainCase>,
    current: PlainCase,
    /// The most promising last.
    untried: Vec<PlainCase>,
    stays_standard: bool,
    game: PhantomData<G>,
}

impl<G: Game> ValueTree for Descent<G> {
    type Value = Case<G>;

    fn current(&self) -> Case<G> {
        self.current.typed()
    }

    /// proptest calls this when the current case has failed.
    fn simplify(&mut self) -> bool {
        let case = self.current;
        if self.failing == Some(case) {
            return false;
        }
        self.untried.clear();
        if self.stays_standard {
            self.untried
                .extend(with_a_lower_setting(&case).into_iter().filter(PlainCase::is_standard));
            self.untried.extend(with_a_stretch_sorted(&case));
        } else {
            if self.failing.is_none() {
                let tiny = tiny_decks(case, TINY_DECKS_FOR_EACH_LENGTH);
                self.untried.extend(tiny.filter(|tiny| tiny.cards().len() < case.cards().len()));
            }
            self.untried.extend(with_fewer_cards(&case));
            self.untried.extend(with_a_lower_setting(&case));
            self.untried.extend(with_a_lower_card(&case));
        }
        self.untried.reverse();
        self.failing = Some(case);
        self.complicate()
    }

    /// And this when it has passed, or a filter has refused it. The last change is back to the
    /// failing case, and it must be reported like any other.
    fn complicate(&mut self) -> bool {
        let unreported = self.failing.filter(|&failing| failing != self.current);
        let Some(next) = self.untried.pop().or(unreported) else { return false };
        self.current = next;
        true
    }
}

/// The case with some cards put in order, longest stretches first.
fn with_a_stretch_sorted(case: &PlainCase) -> Vec<PlainCase> {
    let size = case.cards().len();
    let mut cases = Vec::new();
    let mut stretch = size;
    while stretch > 1 {
        for end in (stretch..=size).rev().step_by(stretch.div_ceil(2)) {
            let mut sorted = *case;
            sorted.cards_mut()[end - stretch..end].sort_unstable();
            if sorted != *case {
                cases.push(sorted);
            }
        }
        stretch = stretch.div_ceil(2);
    }
    cases
}
