//! The one check that every way in calls: some games, each alone in lockstep and then in batches.

use rustc_hash::FxHashMap;

use super::isolate::{Role, protect};
use super::{AnswerKey, BatchCount, Engines, Expected, Failure, Neighbourhood, StateCount};
use crate::model::random::rng_for;
use crate::model::{InPlay, Moves, PlainCase};

/// One game in this many is watched in a lane, among others. Its batch takes about as long as the
/// oracle takes for one game.
const WATCHED_ONE_IN: usize = 32;
/// Watching every lane plays the batch once for each, so it is only for small ones. A game and its
/// neighbours are fewer than this. Of a larger batch, a fuzz target watches only the middle game.
const MAX_LANES_WATCHED: usize = 128;

/// How one game is played among others.
#[derive(Clone, Copy)]
pub(crate) struct Among {
    /// It chooses the other games.
    pub seed: u64,
    pub is_watched: bool,
    /// The one engine that gets other games, if not all do. The rest get only the head of a procession.
    pub only: Option<Role>,
}

impl Among {
    pub fn all_watched(seed: u64) -> Self {
        Self { seed, is_watched: true, only: None }
    }
}

/// The batches in which the games are played, once each has been played alone.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Batching {
    /// The games are unrelated. This seed cuts them in two, and puts some in batches of every shape.
    Varied(u64),
    /// They are one batch, whose middle game is watched.
    Whole,
    /// They are one batch that has failed before, perhaps in one lane and for a few moves.
    EveryLane,
}

/// Hears what the check does. An `index` is that of a case that the check was given.
pub(crate) trait Listener {
    fn may_go_on(&mut self) -> bool {
        true
    }

    /// At least one engine has played this game, rightly or not.
    fn compared(&mut self, index: usize, expected: &Expected, states: StateCount);

    /// Every engine declines the game, or it is too long for the baseline.
    fn skipped(&mut self, _index: usize) {}

    /// A batch of games that were compared already has passed.
    fn compared_in_a_lane(&mut self, _states: StateCount) {}

    /// Each failure of one game or of one batch. There is at least one.
    fn caught(&mut self, failures: Vec<Failure>);
}

/// A game that has been played alone. Its moves are kept only if it is to be watched in a lane.
struct Played {
    expected: Expected,
    states: StateCount,
    is_watched: bool,
    /// The engines that played it rightly.
    right: Vec<Role>,
}

impl Engines<'_> {
    pub fn check(&self, cases: &[PlainCase], batching: Batching, listener: &mut dyn Listener) {
        let mut games: Vec<Played> = Vec::new();
        // The place in `games` of each case that was compared, in order.
        let mut order = Vec::new();
        // One batch often repeats a few decks, and the baseline is slow.
        let mut places = FxHashMap::default();
        for (index, case) in cases.iter().enumerate() {
            if !listener.may_go_on() {
                break;
            }
            if let Some(&place) = places.get(case) {
                let Played { expected, states, .. } = &games[place];
                listener.compared(index, expected, *states);
                order.push(place);
            } else if let Some(mut game) = self.check_alone(index, case, listener) {
                game.is_watched = match batching {
                    Batching::Varied(_) => games.len().is_multiple_of(WATCHED_ONE_IN),
                    Batching::EveryLane if cases.len() <= MAX_LANES_WATCHED => true,
                    _ => {
                        games.len().is_multiple_of(WATCHED_ONE_IN)
                            || *case == cases[cases.len() / 2]
                    }
                };
                if !game.is_watched {
                    game.expected.moves = Moves::default();
                }
                if !matches!(batching, Batching::Varied(_)) {
                    places.insert(case, games.len());
                }
                order.push(games.len());
                games.push(game);
            }
        }
        for (turn, role) in self.checked_roles().enumerate() {
            let games = order.iter().map(|&place| &games[place]);
            let games = Vec::from_iter(games.filter(|game| game.right.contains(&role)));
            match batching {
                _ if games.is_empty() => {}
                Batching::Varied(seed) => {
                    self.in_varied_batches(role, turn, &games, seed, listener)
                }
                _ => self.in_one_batch(role, &games, batching, listener),
            }
        }
    }

    /// Checks one game alone, and then among neighbours or at the head of a procession. The others are screened.
    /// `None` if the game is skipped.
    pub fn check_among_neighbours(
        &self,
        case: &PlainCase,
        Among { seed, is_watched, only }: Among,
    ) -> Result<Option<BatchCount>, Box<Failure>> {
        let Some((game, failures)) = self.play_alone(case)? else { return Ok(None) };
        if let Some(failure) = failures.into_iter().next() {
            return Err(failure.into());
        }
        let mut total = BatchCount { states: game.states, ..BatchCount::default() };
        for role in game.right {
            let can_play = |other: &PlainCase| self.can_compare(role, other);
            let procession =
                self.has_batch_code(role).then(|| Neighbourhood::procession(case, seed, &can_play));
            let is_chosen = only.is_none_or(|only| only == role);
            let neighbours = || is_chosen.then(|| Neighbourhood::of(case, seed, &can_play));
            let Some(Neighbourhood { mut cases, at }) = procession.flatten().or_else(neighbours)
            else {
                continue;
            };
            if !is_chosen {
                cases.truncate(cases.iter().take_while(|other| *other == case).count());
            }
            let is_watched = is_watched && is_chosen;
            let watched = is_watched.then_some((at, &game.expected));
            let count = self.check_batch(role, &cases, AnswerKey::SecondOpinion, watched);
            let count = count.map_err(|mut failures| failures.swap_remove(0))?;
            total.states += count.states;
            // Each engine gets the same games. Unwatched, the game itself is among those that are screened.
            total.screened =
                total.screened.max(count.screened.saturating_sub((!is_watched).into()));
        }
        Ok(Some(total))
    }

    /// Whether batches of many shapes could show more of this engine than one batch does.
    pub fn has_batch_code(&self, role: Role) -> bool {
        protect(role, InPlay::games(&[]), || self.get(role).has_own_batch_code()).unwrap_or(true)
    }

    fn check_alone(
        &self,
        index: usize,
        case: &PlainCase,
        listener: &mut dyn Listener,
    ) -> Option<Played> {
        match self.play_alone(case) {
            Ok(Some((game, failures))) => {
                listener.compared(index, &game.expected, game.states);
                if !failures.is_empty() {
                    listener.caught(failures);
                }
                return Some(game);
            }
            Ok(None) => listener.skipped(index),
            Err(baselines_failure) => listener.caught(vec![*baselines_failure]),
        }
        None
    }

    fn play_alone(&self, case: &PlainCase) -> Result<Option<(Played, Vec<Failure>)>, Box<Failure>> {
        let mut roles =
            Vec::from_iter(self.checked_roles().filter(|&it| self.can_compare(it, case)));
        if roles.is_empty() {
            return Ok(None);
        }
        let Some(expected) = self.expect(case)? else { return Ok(None) };
        let (mut states, mut failures) = (StateCount::default(), Vec::new());
        roles.retain(|&role| {
            let checked = self.check_game(role, &expected);
            checked.map(|count| states += count).map_err(|failure| failures.push(*failure)).is_ok()
        });
        if self.reference.as_ref().is_some_and(|reference| reference.plays(case)) {
            failures.extend(self.check_game(Role::Reference, &expected).err().map(|it| *it));
        }
        Ok(Some((Played { expected, states, is_watched: false, right: roles }, failures)))
    }

    fn in_one_batch(
        &self,
        role: Role,
        games: &[&Played],
        batching: Batching,
        listener: &mut dyn Listener,
    ) {
        let lanes = match batching {
            Batching::Whole if games.len() == 1 => Vec::new(),
            Batching::Whole => vec![games.len() / 2],
            _ if games.len() <= MAX_LANES_WATCHED => Vec::from_iter(0..games.len()),
            _ => (0..MAX_LANES_WATCHED).step_by(WATCHED_ONE_IN).chain([games.len() / 2]).collect(),
        };
        let lanes = lanes.into_iter().filter(|&at| games[at].is_watched);
        for watched in [None].into_iter().chain(lanes.map(Some)) {
            if self.together(role, games, watched, listener).is_none() {
                return;
            }
        }
    }

    /// The engines take turns at the watched games, but each gets the first.
    fn in_varied_batches(
        &self,
        role: Role,
        turn: usize,
        games: &[&Played],
        seed: u64,
        listener: &mut dyn Listener,
    ) {
        let rng = &mut rng_for(seed, 0);
        // Over many blocks, the engines get batches of every size.
        let (first, second) = games.split_at(rng.usize(..games.len()));
        for part in [first, second].into_iter().filter(|part| !part.is_empty()) {
            self.together(role, part, None, listener);
        }
        let has_batch_code = self.has_batch_code(role);
        for (nth, &game) in games.iter().filter(|game| game.is_watched).enumerate() {
            let (batch, at) = Neighbourhood::among(game, games, rng);
            if nth > 0 && nth % self.checked.len() != turn {
                continue;
            }
            let states = self.together(role, &batch, Some(at), listener);
            let shows_its_lanes = states.is_some_and(|states| states.compared > 0);
            // Watched lanes may be other code than unwatched ones.
            if has_batch_code && (nth == 0 || rng.bool()) {
                self.together(role, &batch, None, listener);
            }
            if !(has_batch_code || shows_its_lanes) || !listener.may_go_on() {
                return;
            }
        }
    }

    /// `None` after a failure.
    fn together(
        &self,
        role: Role,
        games: &[&Played],
        watched: Option<usize>,
        listener: &mut dyn Listener,
    ) -> Option<StateCount> {
        let cases = Vec::from_iter(games.iter().map(|game| game.expected.case));
        let answers = Vec::from_iter(games.iter().map(|game| &game.expected.answer));
        let watched = watched.map(|at| (at, &games[at].expected));
        let checked = self.check_batch(role, &cases, AnswerKey::Baseline(&answers), watched);
        let count = checked.map_err(|failures| listener.caught(failures)).ok()?;
        listener.compared_in_a_lane(count.states);
        Some(count.states)
    }
}
