//! The door: a typed game, case or engine turns into a plain one here. The harness sees only the
//! plain forms, so it is compiled once, and a user's crate compiles little more than this file.

use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{Deref, Range};
use std::sync::Arc;

use super::{Answer, Case, Engine, Game, JudgeLayout, Measures, Moves, Setting, WatchedLane};

/// A [`Game`] as data. Each field is the item of the same name.
pub(crate) struct PlainGame {
    pub name: &'static str,
    pub settings: &'static [Setting],
    pub standard_deck: &'static [u8],
    pub outcome_kinds: &'static [&'static str],
    pub hard_suite: &'static str,
    pub headline_measures: &'static [&'static str],
    pub judge_layout: Option<JudgeLayout>,
    pub endgame_count: u64,
    pub highest_card: fn(&[u8]) -> u8,
    pub oracle: fn() -> PlainEngine<'static>,
    pub scout: fn() -> PlainEngine<'static>,
    pub build_case: fn(u64) -> Option<PlainCase>,
    pub search: fn(u64, usize) -> Option<Vec<PlainCase>>,
    pub twins: fn(&PlainCase) -> Vec<PlainCase>,
    pub endgames: fn(Range<u64>) -> Vec<PlainCase>,
    pub describe_moves: fn(&PlainCase, &Moves) -> Vec<Vec<String>>,
    /// It replaces the measures by those of one play.
    pub measure: fn(&PlainCase, &Answer, &Moves, &mut Measures),
}

impl PlainGame {
    pub const fn of<G: Game>() -> &'static Self {
        const {
            assert!(Case::<G>::has_room_for(G::SETTINGS.len(), G::STANDARD_DECK.len()));
            &Self {
                name: G::NAME,
                settings: G::SETTINGS,
                standard_deck: G::STANDARD_DECK,
                outcome_kinds: G::OUTCOME_KINDS,
                hard_suite: G::HARD_SUITE,
                headline_measures: G::HEADLINE_MEASURES,
                judge_layout: match G::JUDGE_FORMAT {
                    Some(format) => Some(format.layout),
                    None => None,
                },
                endgame_count: G::ENDGAMES,
                highest_card: G::highest_card,
                oracle: || PlainEngine::new(G::oracle()),
                scout: || PlainEngine::new(G::scout()),
                build_case: |seed| Some(G::build_case(seed)?.plain()),
                search: |seed, games| Some(to_plain(&G::search(seed, games)?)),
                twins: |case| to_plain(&G::twins(&case.typed())),
                endgames: |numbers| to_plain(&G::endgames(numbers)),
                describe_moves: |case, moves| G::describe_moves(&case.typed(), moves.states()),
                measure: |case, answer, moves, measures| {
                    measures.start(answer.kind());
                    G::measure(&case.typed(), answer.outcome::<G>(), moves.states(), measures);
                },
            }
        }
    }
}

/// A legal case that carries its game as data.
#[derive(Clone, Copy)]
pub(crate) struct PlainCase {
    pub game: &'static PlainGame,
    pub(super) values: Case<()>,
}

impl<G: Game> Case<G> {
    pub(crate) fn plain(&self) -> PlainCase {
        PlainCase { game: PlainGame::of::<G>(), values: self.cast() }
    }
}

impl PlainCase {
    /// The `values` must be legal in the game.
    pub fn of(game: &'static PlainGame, values: Case<()>) -> Self {
        Self { game, values }
    }

    /// `G` must be the case's game.
    pub fn typed<G>(&self) -> Case<G> {
        self.values.cast()
    }
}

impl PartialEq for PlainCase {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values
    }
}

impl Eq for PlainCase {}

impl Hash for PlainCase {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.values.hash(hasher);
    }
}

pub(crate) fn to_plain<G: Game>(cases: &[Case<G>]) -> Vec<PlainCase> {
    cases.iter().map(Case::plain).collect()
}

pub(crate) fn typed<G>(cases: &[PlainCase]) -> Vec<Case<G>> {
    cases.iter().map(PlainCase::typed).collect()
}

/// An [`Engine`] of any game. Its methods are those of [`AnyEngine`].
#[derive(Clone)]
pub(crate) struct PlainEngine<'a>(Arc<dyn AnyEngine + 'a>);

/// The index of one game of a batch, and the list that takes its states.
pub(crate) struct WatchedGame<'a> {
    pub at: usize,
    pub moves: &'a mut Moves,
}

/// The harness calls these once for a case or a batch. See [`Engine`] for those of the same names.
pub(crate) trait AnyEngine: Send + Sync {
    fn name(&self) -> String;
    fn plays(&self, case: &PlainCase) -> bool;
    fn has_own_batch_code(&self) -> bool;
    fn play(&self, case: &PlainCase) -> Answer;
    fn play_showing(&self, case: &PlainCase, moves: &mut Moves) -> Answer;
    fn play_batch(&self, cases: &[PlainCase], watched: Option<WatchedGame>) -> Vec<Answer>;
    fn play_in_lanes(
        &self,
        cases: &[PlainCase],
        watched: Option<WatchedGame>,
    ) -> Vec<Option<Answer>>;
    /// Plays a batch, and calls `click` just before and just after the engine's own work.
    fn time_batch(&self, cases: &[PlainCase], click: &mut dyn FnMut()) -> Vec<Answer>;
}

impl<'a> PlainEngine<'a> {
    pub fn new<G: Game>(engine: impl Engine<G>) -> Self {
        Self::boxed(Box::new(engine))
    }

    pub fn boxed<G: Game>(engine: Box<dyn Engine<G>>) -> Self {
        Self(Arc::new(Door(engine, PhantomData)))
    }

    pub fn borrowed<G: Game>(engine: &'a dyn Engine<G>) -> Self {
        Self(Arc::new(Door(engine, PhantomData)))
    }
}

impl<'a> Deref for PlainEngine<'a> {
    type Target = dyn AnyEngine + 'a;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

/// It holds the engine as a trait object, so that a game's many engines share this code.
struct Door<G, E>(E, PhantomData<G>);

impl<G: Game, E: Deref<Target = dyn Engine<G>> + Send + Sync> AnyEngine for Door<G, E> {
    fn name(&self) -> String {
        self.0.name()
    }

    fn plays(&self, case: &PlainCase) -> bool {
        self.0.plays(&case.typed())
    }

    fn has_own_batch_code(&self) -> bool {
        self.0.has_own_batch_code()
    }

    fn play(&self, case: &PlainCase) -> Answer {
        Answer::new::<G>(self.0.play(&case.typed()))
    }

    fn play_showing(&self, case: &PlainCase, moves: &mut Moves) -> Answer {
        Answer::new::<G>(self.0.play_showing(&case.typed(), &mut moves.recorder()))
    }

    fn play_batch(&self, cases: &[PlainCase], watched: Option<WatchedGame>) -> Vec<Answer> {
        answers::<G>(match watched {
            Some(WatchedGame { at, moves }) => {
                self.0.play_batch_showing(&typed(cases), at, &mut moves.recorder())
            }
            None => self.0.play_batch(&typed(cases)),
        })
    }

    fn play_in_lanes(
        &self,
        cases: &[PlainCase],
        watched: Option<WatchedGame>,
    ) -> Vec<Option<Answer>> {
        let outcomes = match watched {
            Some(WatchedGame { at, moves }) => {
                let lane = WatchedLane { at, show: &mut moves.recorder() };
                self.0.play_in_lanes(&typed(cases), Some(lane))
            }
            None => self.0.play_in_lanes(&typed(cases), None),
        };
        outcomes.into_iter().map(|outcome| outcome.map(Answer::new::<G>)).collect()
    }

    fn time_batch(&self, cases: &[PlainCase], click: &mut dyn FnMut()) -> Vec<Answer> {
        let cases = typed(cases);
        click();
        let outcomes = self.0.play_batch(std::hint::black_box(&cases));
        click();
        answers::<G>(outcomes)
    }
}

fn answers<G: Game>(outcomes: Vec<G::Outcome>) -> Vec<Answer> {
    outcomes.into_iter().map(Answer::new::<G>).collect()
}
