//! The outcome of a game whose type the harness does not know.

use std::any::Any;
use std::fmt;

use super::Game;

pub(crate) struct Answer(Box<dyn AnyOutcome>);

struct Typed<G: Game>(G::Outcome);

trait AnyOutcome: Any + Send {
    fn copy(&self) -> Answer;
    fn equals(&self, other: &Answer) -> bool;
    fn text(&self) -> &dyn fmt::Display;
    fn kind(&self) -> &'static str;
    fn promise(&self) -> Option<u64>;
    fn write_line(&self, out: &mut Vec<u8>, number: u64);
}

impl<G: Game> AnyOutcome for Typed<G> {
    fn copy(&self) -> Answer {
        Answer::new::<G>(self.0.clone())
    }

    fn equals(&self, other: &Answer) -> bool {
        self.0 == *other.outcome::<G>()
    }

    fn text(&self) -> &dyn fmt::Display {
        &self.0
    }

    fn kind(&self) -> &'static str {
        G::outcome_kind(&self.0)
    }

    fn promise(&self) -> Option<u64> {
        G::promise(&self.0)
    }

    fn write_line(&self, out: &mut Vec<u8>, number: u64) {
        if let Some(format) = G::JUDGE_FORMAT {
            (format.write_answer)(out, number, &self.0);
        }
    }
}

impl Answer {
    pub fn new<G: Game>(outcome: G::Outcome) -> Self {
        Self(Box::new(Typed::<G>(outcome)))
    }

    pub fn outcome<G: Game>(&self) -> &G::Outcome {
        let any: &dyn Any = &*self.0;
        &any.downcast_ref::<Typed<G>>().expect("a check is of one game").0
    }

    /// See [`Game::outcome_kind`].
    pub fn kind(&self) -> &'static str {
        self.0.kind()
    }

    /// See [`Game::promise`].
    pub fn promise(&self) -> Option<u64> {
        self.0.promise()
    }

    /// Appends the judge's line for the case with this number, if the game has a judge.
    pub fn write_line(&self, out: &mut Vec<u8>, number: u64) {
        self.0.write_line(out, number);
    }
}

impl Clone for Answer {
    fn clone(&self) -> Self {
        self.0.copy()
    }
}

impl PartialEq for Answer {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(other)
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.text().fmt(f)
    }
}
