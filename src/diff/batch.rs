//! The check of a batch: by the outcomes of all its games, and one of them move by move.

use rustc_hash::{FxHashMap, FxHashSet};

use super::isolate::{Role, protect, record};
use super::side_by_side::rows_alone;
use super::{Engines, Expected, Failure, Lockstep, Place, StateCount, Symptom};
use crate::model::{Answer, InPlay, Moves, PlainCase, WatchedGame};

/// Enough copies of a game to fill the byte lanes of the widest vector.
const MAX_COPIES: usize = 64;
/// Only so many games of a batch that panics are each tried alone, since a larger one is shrunk first.
const MAX_SUSPECTS: usize = 256;

/// What the outcomes of a batch are held to.
#[derive(Clone, Copy)]
pub(crate) enum AnswerKey<'a> {
    /// The baseline's outcome for each game.
    Baseline(&'a [&'a Answer]),
    /// A quick second opinion, which is called screening. The baseline settles every difference.
    SecondOpinion,
}

/// How much of a batch was compared.
#[derive(Default)]
pub(crate) struct BatchCount {
    pub states: StateCount,
    /// The different games that were held to the second opinion.
    pub screened: u64,
    /// Those that the lanes left to the one-game path, which may be the second opinion itself.
    pub fell_back: Vec<PlainCase>,
}

impl Engines<'_> {
    /// Checks one engine's batch, with the game at the `watched` index in lockstep. It gives a
    /// failure for each game that is wrong, or one for the whole batch.
    pub fn check_batch(
        &self,
        role: Role,
        cases: &[PlainCase],
        key: AnswerKey,
        watched: Option<(usize, &Expected)>,
    ) -> Result<BatchCount, Vec<Failure>> {
        let is_screened = matches!(key, AnswerKey::SecondOpinion);
        let (actual, states) = self
            .play_batch(role, cases, is_screened, watched)
            .map_err(|failure| vec![self.pinpoint(*failure)])?;
        let mut count = BatchCount { states, ..BatchCount::default() };
        let mut failures = Vec::new();
        if let AnswerKey::Baseline(expected) = key {
            for (at, (actual, expected)) in actual.into_iter().zip(expected).enumerate() {
                let wrong = actual.filter(|actual| actual != *expected);
                failures
                    .extend(wrong.map(|wrong| self.wrong_lane(role, cases, at, expected, wrong)));
            }
        } else if let Err(failure) = self.screen(role, cases, actual, watched, &mut count) {
            failures.push(*failure);
        }
        if failures.is_empty() {
            return Ok(count);
        }
        failures[0] = self.pinpoint(failures[0].clone());
        Err(failures)
    }

    /// Gives the baseline's play, if it has one and the engine's outcome is right.
    fn settle_difference(
        &self,
        role: Role,
        cases: &[PlainCase],
        at: usize,
        actual: &Answer,
    ) -> Result<Option<Expected>, Box<Failure>> {
        match self.expect(&cases[at])? {
            Some(expected) if *actual != expected.answer => {
                // Most often the game is wrong by itself too.
                self.check_game(role, &expected)?;
                Err(self.wrong_lane(role, cases, at, &expected.answer, actual.clone()).into())
            }
            expected => Ok(expected),
        }
    }

    /// Plays again just what failed, or something smaller in its place. It also gives the number of
    /// moves that the baseline played, which is what a try costs.
    pub fn check_again(
        &self,
        role: Role,
        cases: &[PlainCase],
        place: Place,
    ) -> (Option<Failure>, usize) {
        if !cases.iter().all(|case| self.can_compare(role, case)) {
            return (None, 0);
        }
        let at = match place {
            Place::Batch => {
                return (self.play_batch(role, cases, false, None).err().map(|it| *it), 0);
            }
            Place::Alone => 0,
            Place::Lane(at) => at,
        };
        let expected = match self.expect(&cases[at]) {
            Ok(Some(expected)) if role != Role::Baseline => expected,
            played => return (played.err().map(|failure| *failure), 0),
        };
        let checked = match place {
            Place::Alone => self.check_game(role, &expected).map(drop),
            _ => self.check_lane(role, cases, at, &expected),
        };
        (checked.err().map(|failure| *failure), expected.moves.len())
    }

    /// Checks one game of a batch in lockstep, and then unwatched.
    fn check_lane(
        &self,
        role: Role,
        cases: &[PlainCase],
        at: usize,
        expected: &Expected,
    ) -> Result<(), Box<Failure>> {
        self.play_batch(role, cases, false, Some((at, expected)))?;
        match self.play_batch(role, cases, false, None)?.0.swap_remove(at) {
            Some(wrong) if wrong != expected.answer => {
                Err(self.wrong_lane(role, cases, at, &expected.answer, wrong).into())
            }
            _ => Ok(()),
        }
    }

    /// The outcomes, which are as many as the cases, once the watched game has been found right.
    fn play_batch(
        &self,
        role: Role,
        cases: &[PlainCase],
        in_lanes_only: bool,
        watched: Option<(usize, &Expected)>,
    ) -> Result<(Vec<Option<Answer>>, StateCount), Box<Failure>> {
        let (engine, referee) = (self.get(role), || self.referee(role, cases));
        let mut shown = watched.map(|(_, it)| Lockstep::room_beside(&it.moves)).unwrap_or_default();
        let played = record(role, InPlay::games(cases), &mut shown, |moves| {
            let watched = watched.map(|(at, _)| WatchedGame { at, moves });
            if in_lanes_only {
                return engine.play_in_lanes(cases, watched);
            }
            engine.play_batch(cases, watched).into_iter().map(Some).collect()
        });
        if let Ok(answers) = &played
            && answers.len() != cases.len()
        {
            let place = watched.map_or(Place::Batch, |(at, _)| Place::Lane(at));
            return Err(Failure { place, ..referee().wrong_count(answers.len()) }.into());
        }
        let Some((at, expected)) = watched else {
            let whole_batch =
                |cause| Failure { place: Place::Batch, ..referee().no_outcome(cause) };
            return Ok((played.map_err(whole_batch)?, StateCount::default()));
        };
        // A lane that hands its game on answers only for the moves that it made.
        let actual = match &played {
            Ok(answers) => Ok(answers[at].as_ref().unwrap_or(&expected.answer).clone()),
            Err(cause) => Err(cause.clone()),
        };
        let lockstep = Lockstep::new(&expected.moves, &shown);
        match lockstep.judge(&expected.answer, actual, &referee) {
            Ok(states) => Ok((played.unwrap_or_default(), states)),
            Err(failure) => {
                let failure = self.with_the_move_left_out(*failure, expected, &lockstep);
                Err(referee().in_lane(at, &expected.answer, failure).into())
            }
        }
    }

    fn screen(
        &self,
        role: Role,
        cases: &[PlainCase],
        actual: Vec<Option<Answer>>,
        watched: Option<(usize, &Expected)>,
        count: &mut BatchCount,
    ) -> Result<(), Box<Failure>> {
        let mut opinions = FxHashMap::with_capacity_and_hasher(cases.len(), <_>::default());
        opinions.extend(watched.map(|(at, expected)| (&cases[at], Some(expected.answer.clone()))));
        let known = opinions.len();
        let mut fell_back = FxHashSet::default();
        for (at, (case, actual)) in cases.iter().zip(actual).enumerate() {
            let Some(actual) = actual else {
                count.fell_back.extend(fell_back.insert(case).then_some(case));
                continue;
            };
            let opinion = opinions.entry(case).or_insert_with(|| self.second_opinion_of(case));
            if opinion.as_ref() == Some(&actual) {
                continue;
            }
            let Some(expected) = self.settle_difference(role, cases, at, &actual)? else {
                continue;
            };
            if self.second_opinion != Role::Scout {
                // The second opinion is a checked engine's, and it was wrong, if only this once.
                self.check_game(self.second_opinion, &expected)?;
                let referee = self.referee(self.second_opinion, &[*case]);
                let summary = format!("{} went wrong once", referee.name);
                return Err(referee.failure(Symptom::WrongInBatch, summary).into());
            }
            *opinion = Some(expected.answer);
        }
        count.screened = (opinions.len() - known) as u64;
        Ok(())
    }

    fn second_opinion_of(&self, case: &PlainCase) -> Option<Answer> {
        let role = self.second_opinion;
        self.get(role).plays(case).then(|| self.play(role, case).ok())?
    }

    fn wrong_lane(
        &self,
        role: Role,
        cases: &[PlainCase],
        at: usize,
        expected: &Answer,
        actual: Answer,
    ) -> Failure {
        let referee = self.referee(role, cases);
        referee.in_lane(at, expected, referee.wrong_outcome(expected, Ok(actual)))
    }

    /// Watches the lane that is to blame, which may show the first wrong move. Any game can bring the
    /// whole batch down, so a panic is blamed on a game that brings it about among copies of itself.
    pub(super) fn pinpoint(&self, failure: Failure) -> Failure {
        let (role, cases) = (failure.engine, failure.in_play.cases());
        let mut lane = failure.place.lane();
        if failure.is_panic() && cases.len() > 1 {
            let panics = |case: &PlainCase| {
                let copies = vec![*case; cases.len().min(MAX_COPIES)];
                protect(role, InPlay::games(&copies), || self.get(role).play_batch(&copies, None))
                    .is_err()
            };
            if lane.is_none_or(|at| !panics(&cases[at])) {
                lane = cases.iter().take(MAX_SUSPECTS).position(panics).or(lane);
            }
        }
        let watched = lane.and_then(|at| self.check_again(role, cases, Place::Lane(at)).0);
        watched.unwrap_or(failure)
    }

    /// Where a lane's states are right, this names the first that the engine shows of the game alone
    /// and did not show there. A player's slip leaves out the later players' moves, so players count first.
    fn with_the_move_left_out(
        &self,
        mut failure: Failure,
        expected: &Expected,
        lane: &Lockstep,
    ) -> Failure {
        if lane.pairs.is_empty() || lane.difference().is_some() {
            return failure;
        }
        let (moves, mut alone) = (&expected.moves, Moves::default());
        let _ = self.play_showing(failure.engine, &expected.case, &mut alone);
        let in_the_lane = FxHashSet::from_iter(lane.agreed());
        let left_out = Lockstep::new(moves, &alone).pairs.into_iter().map(|(at, _)| at);
        let left_out = left_out.filter(|at| !in_the_lane.contains(at));
        if let Some(at) = left_out.min_by_key(|&at| (moves.player(at), at)) {
            failure.moment = moves.moments()[at];
            failure.detail = lane.last_agreed(at, Some(moves.player(at)));
            let heading = format!("the batch never shows {}", moves.title(at));
            failure.detail.table(heading, rows_alone(moves, at));
        }
        failure
    }
}
