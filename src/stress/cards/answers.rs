//! Where the right answers come from. The naive engine is slower than most programs, so the fast one
//! answers the bulk of the decks, but it never has the last word.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::diff::isolate::{EngineThread, Guards, Role, lock, protect};
use crate::diff::play_out;
use crate::model::{Answer, InPlay, PlainCase, PlainGame};

pub(crate) struct Answers {
    pub game: &'static PlainGame,
    /// `None` for a game that is too long for the naive engine.
    by_naive: Mutex<FxHashMap<PlainCase, Option<Answer>>>,
    is_fast_engine_lost: AtomicBool,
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
        Self {
            game,
            by_naive: Mutex::default(),
            is_fast_engine_lost: false.into(),
            fast_engines_fault: OnceLock::new(),
        }
    }

    /// Has the naive engine answer these, now and from now on.
    pub(super) fn ask_naive(&self, mut cases: Vec<PlainCase>) {
        cases.retain(|case| !lock(&self.by_naive).contains_key(case));
        cases.into_par_iter().for_each(|case| {
            let answer = play_out(&case).ok().map(|(answer, _)| answer);
            lock(&self.by_naive).insert(case, answer);
        });
    }

    /// Empty once that engine has failed to give a batch's outcomes, as a faulty edit of it may.
    fn by_the_fast_engine(&self, cases: &[PlainCase]) -> Vec<Answer> {
        if self.is_fast_engine_lost.load(SeqCst) {
            return Vec::new();
        }
        let (scout, batch) = ((self.game.scout)(), cases.to_vec());
        let play =
            move || protect(Role::Scout, InPlay::games(&batch), || scout.play_batch(&batch, None));
        match EngineThread::new(Guards { has_handlers: false, ..Guards::default() }).run(play) {
            Ok(Ok(answers)) if answers.len() == cases.len() => return answers,
            _ => self.is_fast_engine_lost.store(true, SeqCst),
        }
        Vec::new()
    }

    /// The judge's output for these cases, and what each answer is.
    pub(super) fn of(&self, cases: &[PlainCase]) -> (Vec<u8>, Vec<Right>) {
        let fast = self.by_the_fast_engine(cases);
        if fast.is_empty() {
            self.ask_naive(cases.to_vec());
        }
        let by_naive = lock(&self.by_naive);
        let (mut text, mut rights) = (Vec::new(), Vec::new());
        for (at, case) in cases.iter().enumerate() {
            let fast = fast.get(at);
            let naive = by_naive.get(case).and_then(Option::as_ref);
            if naive.is_some() && naive != fast {
                let _ = self.fast_engines_fault.set(*case);
            }
            let answer = naive.or(fast).expect("one of the engines finishes the game");
            answer.write_line(&mut text, at as u64 + 1);
            rights.push(Right {
                kind: answer.kind(),
                promise: answer.promise(),
                is_naives: naive.is_some(),
            });
        }
        (text, rights)
    }
}
