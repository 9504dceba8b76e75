//! The check of a game from the middle of play. A state that takes luck to reach from a shuffle is a
//! few bytes to write down.

use super::isolate::{NoOutcome, Role, record};
use super::referee::Referee;
use super::{Detail, Failure, Label, Lockstep, StateCount, Tries, delta_debug};
use crate::model::{Answer, Game, InPlay, Moves};

/// A try counts for its moves, and this is enough to try every lower value of every byte a few times.
const TRIES: u64 = 100_000;
const MOVES_PER_TRY: usize = 32;

/// A position, and the engines that can play on from it.
pub(crate) struct MidGame {
    pub text: String,
    pub naive: Path,
    /// Each part of the fast engine that can start from here, at each level that was asked for.
    pub fast_paths: Vec<Path>,
}

/// It gives no outcome if it hands the game on to another path.
type PlayOn = dyn Fn(&mut Moves) -> Option<Answer>;

pub(crate) struct Path {
    name: String,
    play: Box<PlayOn>,
}

impl Path {
    pub fn new<G: Game>(
        name: String,
        play: impl Fn(&mut dyn FnMut(&G::State)) -> Option<G::Outcome> + 'static,
    ) -> Self {
        let play = move |moves: &mut Moves| play(&mut moves.recorder()).map(Answer::new::<G>);
        Self { name, play: Box::new(play) }
    }
}

impl MidGame {
    /// `bytes` are those that the position was decoded from.
    pub fn play_naively(&self, bytes: &[u8], moves: &mut Moves) -> Result<Answer, NoOutcome> {
        let played =
            record(Role::Baseline, InPlay::Position(bytes.into()), moves, &self.naive.play);
        played.map(|answer| answer.expect("the naive engine finishes every game"))
    }

    /// Plays each fast path in lockstep with the naive engine. `None` if the game is too long for
    /// that. It also gives the naive engine's number of moves.
    pub fn check(&self, bytes: &[u8]) -> (Result<Option<StateCount>, Box<Failure>>, usize) {
        let mut expected = Moves::default();
        let checked = self.compare(bytes, &mut expected).map_err(|mut failure| {
            let mut detail = Detail::default();
            detail.field(Label::Position, &self.text);
            detail.append(std::mem::take(&mut failure.detail));
            failure.detail = detail;
            failure
        });
        (checked, expected.len())
    }

    fn compare(
        &self,
        bytes: &[u8],
        expected: &mut Moves,
    ) -> Result<Option<StateCount>, Box<Failure>> {
        let in_play = || InPlay::Position(bytes.into());
        let referee = |role, path: &Path| Referee {
            role,
            name: path.name.clone(),
            baseline: self.naive.name.clone(),
            in_play: in_play(),
        };
        let right = match self.play_naively(bytes, expected) {
            Ok(answer) => answer,
            Err(NoOutcome::TooLong) => return Ok(None),
            Err(cause) => {
                return Err(referee(Role::Baseline, &self.naive).no_outcome(cause).into());
            }
        };
        let mut count = StateCount::default();
        for path in &self.fast_paths {
            let (role, mut shown) = (Role::Checked(0), Lockstep::room_beside(expected));
            let actual = record(role, in_play(), &mut shown, &path.play);
            // A rule may give up before the first move that a path shows, and the path plays on.
            if shown.moments().first() > expected.moments().last() {
                shown = Moves::default();
            }
            // A path that hands the game on answers only for the moves that it made.
            let actual = actual.map(|answer| answer.unwrap_or_else(|| right.clone()));
            count +=
                Lockstep::new(expected, &shown).judge(&right, actual, &|| referee(role, path))?;
        }
        Ok(Some(count))
    }
}

/// Fewer and lower bytes are a smaller position. Each better failure is given to `keep`.
pub(crate) fn shrink_position(
    mut bytes: Vec<u8>,
    failure: &Failure,
    decode: &dyn Fn(&[u8]) -> MidGame,
    keep: &mut dyn FnMut(Failure),
) {
    let tries = Tries::new(TRIES);
    let mut smallest = decode(&bytes).text.len();
    let mut fails = |bytes: &[u8]| {
        let position = decode(bytes);
        if position.text.len() > smallest || tries.are_spent() {
            return false;
        }
        let (checked, moves) = position.check(bytes);
        tries.spend(1 + (moves / MOVES_PER_TRY) as u64);
        let Some(same) = checked.err().filter(|again| again.symptom == failure.symptom) else {
            return false;
        };
        smallest = position.text.len();
        keep(*same);
        true
    };
    loop {
        let before = bytes.clone();
        for index in 0..bytes.len() {
            let own = bytes[index];
            let lower = (0..own).find(|&lower| {
                bytes[index] = lower;
                fails(&bytes)
            });
            bytes[index] = lower.unwrap_or(own);
        }
        bytes = delta_debug(bytes, &tries, &mut fails);
        if bytes == before {
            return;
        }
    }
}
