//! Where the right answers come from. The naive engine is slower than most programs, so the fast one
//! answers the bulk of the decks, but it never has the last word.

use std::sync::{Mutex, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::diff::isolate::lock;
use crate::diff::play_out;
use crate::model::{Answer, PlainCase, PlainGame};

pub(crate) struct Answers {
    pub game: &'static PlainGame,
    /// `None` for a game that is too long for the naive engine.
    by_naive: Mutex<FxHashMap<PlainCase, Option<Answer>>>,
    /// A case that the fast engine has answered wrongly.
    pub fast_engines_fault: OnceLock<PlainCase>,
}

/// What a report needs of one right answer.
#[derive(Clone, Copy)]
pub(super) struct Right {
    pub kind: &'static str,
    pub promise: Option<u64>,
    pub is_naives: bool,
}

impl Answers {
    pub fn new(game: &'static PlainGame) -> Self {
        Self { game, by_naive: Mutex::default(), fast_engines_fault: OnceLock::new() }
    }

    /// Has the naive engine answer these, now and from now on.
    pub(super) fn ask_naive(&self, mut cases: Vec<PlainCase>) {
        cases.retain(|case| !lock(&self.by_naive).contains_key(case));
        cases.into_par_iter().for_each(|case| {
            let answer = play_out(&case).ok().map(|(answer, _)| answer);
            lock(&self.by_naive).insert(case, answer);
        });
    }

    /// The judge's output for these cases, and what each answer is.
    pub(super) fn of(&self, cases: &[PlainCase]) -> (Vec<u8>, Vec<Right>) {
        let fast = (self.game.scout)().play_batch(cases, None);
        let by_naive = lock(&self.by_naive);
        let (mut text, mut rights) = (Vec::new(), Vec::new());
        for ((case, fast), number) in cases.iter().zip(&fast).zip(1..) {
            let naive = by_naive.get(case).and_then(Option::as_ref);
            if naive.is_some_and(|naive| naive != fast) {
                let _ = self.fast_engines_fault.set(*case);
            }
            let answer = naive.unwrap_or(fast);
            answer.write_line(&mut text, number);
            rights.push(Right {
                kind: answer.kind(),
                promise: answer.promise(),
                is_naives: naive.is_some(),
            });
        }
        (text, rights)
    }
}
