//! What is checked, and what is done about a failure. A [`Plan`](super::Plan) says on which cases.

use std::sync::{Arc, OnceLock};
use std::thread;

use super::Rerun;
use crate::diff::isolate::Guards;
use crate::diff::{Engines, Failure, StateCount};
use crate::judge::BuiltIn;
use crate::judge::round_trip::ParserCheck;
use crate::model::{InPlay, Moves, Rules};
use crate::report::Shuffles;
use crate::simd::Cpu;
use crate::store::{FindingStore, Saved};

#[derive(Clone)]
pub(crate) struct Harness {
    pub engines: Engines<'static>,
    /// `None` unless the engines are twindeck's own.
    pub own_code: Option<OwnCode>,
    pub rules: Rules,
    pub jobs: usize,
    pub guards: Guards,
    pub fail_fast: bool,
    /// Where new findings are saved.
    pub store: Option<FindingStore>,
    pub statistics: Statistics,
    pub rerun: Rerun,
    /// Made when the first finding needs them.
    pub shuffles: Arc<OnceLock<Shuffles>>,
}

/// A built-in game's fast engine and parser, at these SIMD levels.
#[derive(Clone)]
pub(crate) struct OwnCode {
    pub built_in: &'static BuiltIn,
    pub levels: Vec<Cpu>,
}

/// What a report tells of the baseline's games, besides their outcomes.
#[derive(Clone, Copy)]
pub(crate) enum Statistics {
    Measures,
    /// Games in which something happened, named by this. Measures cost more than a small game does.
    Events(fn(&Moves) -> Option<&'static str>),
}

/// The number of threads that this machine runs at once.
pub(crate) fn all_cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from))
}

impl Harness {
    pub fn new(engines: Engines<'static>, rerun: Rerun) -> Self {
        Self {
            engines,
            own_code: None,
            rules: Rules::AsGiven,
            jobs: all_cores(),
            guards: Guards::default(),
            fail_fast: false,
            store: None,
            statistics: Statistics::Measures,
            rerun,
            shuffles: Arc::default(),
        }
    }

    pub fn of_own_code(built_in: &'static BuiltIn, levels: Vec<Cpu>, rerun: Rerun) -> Self {
        let harness = Self::new(built_in.engines(&levels), rerun);
        Self { own_code: Some(OwnCode { built_in, levels }), ..harness }
    }

    /// What a run that replays these files checks.
    pub(super) fn describe(&self, saved: &[Saved]) -> String {
        let mut subject = self.engines.describe();
        let has = |is: fn(&InPlay) -> bool| {
            self.own_code.is_some()
                && saved.iter().flat_map(|it| &it.parts).any(|it| is(&it.in_play))
        };
        if has(|part| matches!(part, InPlay::Position(_))) {
            subject += "; each fast path, from the middle of a game";
        }
        if has(|part| matches!(part, InPlay::Text(_))) {
            subject += "; the parser";
        }
        subject
    }

    /// Plays just what failed once more, on the calling thread.
    pub(super) fn check_again(&self, failure: &Failure) -> Option<Failure> {
        let again = match (&failure.in_play, &self.own_code) {
            (InPlay::Position(bytes), Some(own)) => own.check_position(bytes).err(),
            (InPlay::Text(text), Some(own)) => own.check_parser(text).err(),
            (in_play, _) => {
                return self.engines.check_again(failure.engine, in_play.cases(), failure.place).0;
            }
        };
        again.map(|failure| *failure)
    }
}

impl OwnCode {
    /// The same at one level alone. The levels take turns as `turn` goes up.
    pub fn at_level(&self, turn: usize) -> Self {
        Self { built_in: self.built_in, levels: vec![self.levels[turn % self.levels.len()]] }
    }

    /// `None` if the game is too long for the oracle.
    pub fn check_position(&self, bytes: &[u8]) -> Result<Option<StateCount>, Box<Failure>> {
        (self.built_in.position)(bytes, &self.levels).check(bytes).0
    }

    /// Gives the number of valid cases that each level read back.
    pub fn check_parser(&self, text: &[u8]) -> Result<u64, Box<Failure>> {
        let check = |cpu| ParserCheck { built_in: self.built_in, cpu, text }.run();
        self.levels.iter().try_fold(0, |_, &cpu| check(cpu))
    }
}
