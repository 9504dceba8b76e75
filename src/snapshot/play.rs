//! One game as an engine plays it, whatever goes wrong.

use crate::diff::isolate::{NoOutcome, Role, protect, record};
use crate::diff::matched;
use crate::model::{Case, Engine, Game, State};

const ENDLESS: &str = "does not end";
pub(super) const DECLINED: &str = "declined";

pub(super) struct Play<G: Game> {
    /// In the order of their moments.
    pub states: Vec<G::State>,
    pub answer: String,
    pub has_outcome: bool,
}

impl<G: Game> Play<G> {
    /// If the oracle fails, the states that it got to will do.
    pub fn of_oracle(case: &Case<G>) -> Self {
        Self::watched(Role::Baseline, &G::oracle(), case)
    }

    /// The engine plays both watched and not, and an answer that differs is given too.
    pub fn of(engine: &dyn Engine<G>, case: &Case<G>) -> Self {
        if !engine.plays(case) {
            return Self { states: Vec::new(), answer: DECLINED.to_owned(), has_outcome: false };
        }
        let mut play = Self::watched(Role::Helper, engine, case);
        // An engine that never ends could not be stopped unwatched.
        if play.answer != ENDLESS {
            let unwatched = describe(protect(Role::Helper, &[*case], || engine.play(case)));
            if unwatched != play.answer {
                play.answer = format!("{unwatched} (watched: {})", play.answer);
            }
        }
        play
    }

    fn watched(role: Role, engine: &dyn Engine<G>, case: &Case<G>) -> Self {
        let mut states = Vec::new();
        let outcome = record(role, engine, case, &mut states);
        states.sort_by_key(State::moment);
        Self { states, has_outcome: outcome.is_ok(), answer: describe(outcome) }
    }

    /// The index of the oracle's first state that this play shows otherwise.
    pub fn first_difference(&self, oracle: &Self) -> Option<usize> {
        let mut pairs = matched(&oracle.states, &self.states);
        pairs.find(|&(at, own)| oracle.states[at] != *own).map(|(at, _)| at)
    }
}

/// A panic's place is left out, since any edit would move it.
pub(super) fn describe(outcome: Result<impl ToString, NoOutcome>) -> String {
    match outcome {
        Ok(outcome) => outcome.to_string(),
        Err(NoOutcome::Panic { message, .. }) => format!("panics: {message}"),
        Err(NoOutcome::TooLong) => ENDLESS.to_owned(),
    }
}
