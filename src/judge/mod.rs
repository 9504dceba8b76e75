//! The online judges' input and output formats, for the built-in games.
//!
//! ```
//! use twindeck::games::{TenTwentyThirty, ten_twenty_thirty::Naive};
//! use twindeck::{Engine, judge};
//!
//! let cases = judge::sample::<TenTwentyThirty>();
//! let input = judge::write_input(&cases)?;
//! assert_eq!(judge::read_input(input.as_bytes())?, cases);
//!
//! let answers = judge::write_answers::<TenTwentyThirty>(&Naive.play_batch(&cases));
//! assert_eq!(answers, "Win : 66\nLoss: 82\nDraw: 73\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod layouts;
mod lexer;
mod plain;
mod reader;
pub(crate) mod round_trip;
mod source;
mod writer;

use std::io::Read;

pub(crate) use lexer::starts_with_numbers;
pub use reader::InputError;
pub(crate) use reader::Reader;
pub(crate) use sealed::Sealed;
pub(crate) use writer::*;
#[cfg(all(feature = "cli", unix))]
pub(crate) use {lexer::lines_of_tokens, reader::values_in_a_case};

use crate::diff::Engines;
use crate::model::{Case, Engine, Game, IllegalCase, JudgeFormat, Position};
use crate::simd::Simd;
use crate::text::decoded;

mod sealed {
    /// Keeps other crates from implementing [`Judged`](super::Judged), so that it can grow.
    pub trait Sealed {}
}

/// A built-in game: one that a judge set, and that the command line knows.
pub trait Judged: Game<Outcome: Sync> + Sealed {
    /// The judge's name for the problem.
    #[doc(hidden)]
    const ALIAS: &'static str;
    /// How the names of the game's fuzz targets begin.
    #[doc(hidden)]
    const FUZZ_PREFIX: &'static str;
    /// The judge's sample input.
    #[doc(hidden)]
    const SAMPLE: &'static str;

    /// Whether the statement lets line breaks fall anywhere, or puts each case on a line.
    #[doc(hidden)]
    const CASES_MAY_WRAP: bool;

    /// A game in the middle of play.
    #[doc(hidden)]
    type Position: Position<Self>;

    /// The fast engine at one level, if this CPU has it.
    #[doc(hidden)]
    fn fast(level: Simd) -> Option<impl Engine<Self>>;

    /// Lays a game out for a person, from all that the oracle showed.
    #[doc(hidden)]
    fn trace(case: &Case<Self>, outcome: &Self::Outcome, states: &[Self::State]) -> String;

    /// The states that a program's trace lines stand for, one at most for each of the oracle's. A
    /// line is a number and lists of cards. What it does not tell is taken from the oracle's state.
    #[doc(hidden)]
    fn states_written(lines: &[(u64, Vec<Vec<u8>>)], oracle: &[Self::State]) -> Vec<Self::State>;

    /// How many of the scout's states belong to the game, if it plays on past the end.
    #[doc(hidden)]
    fn states_played(_outcome: &Self::Outcome) -> usize {
        usize::MAX
    }

    /// Something besides the outcome that a census counts, if it happened in this game.
    #[doc(hidden)]
    fn census_event(_states: &[Self::State]) -> Option<&'static str> {
        None
    }
}

/// Every case of a judge input, read as forgivingly as `twindeck solve` reads it.
///
/// # Errors
/// If the input cannot be read, or is not this game's.
pub fn read_input<G: Judged>(input: impl Read) -> Result<Vec<Case<G>>, InputError> {
    Reader::new(decoded(input), false)?.collect()
}

/// A whole judge input, a case to a line. The format does not carry a case's rule.
///
/// # Errors
/// If a case is a small game, which the format cannot hold.
pub fn write_input<G: Judged>(cases: &[Case<G>]) -> Result<String, IllegalCase> {
    if let Some(case) = cases.iter().find(|case| !case.is_full_size()) {
        return Err(IllegalCase(format!("a judge's input cannot hold the small game {case}")));
    }
    Ok(String::from_utf8_lossy(&input(cases)).into_owned())
}

/// The judge's output for these outcomes, a line each.
pub fn write_answers<G: Judged>(outcomes: &[G::Outcome]) -> String {
    String::from_utf8_lossy(&answers::<G>(1, outcomes)).into_owned()
}

/// The cases of the judge's sample.
pub fn sample<G: Judged>() -> Vec<Case<G>> {
    read_input(G::SAMPLE.as_bytes()).expect("the sample is valid")
}

/// The naive engine against the fast one, at each of these levels that the CPU has.
pub(crate) fn engines<G: Judged>(levels: &[Simd]) -> Engines<G> {
    let mut engines = Engines::against(G::oracle());
    for fast in levels.iter().filter_map(|&level| G::fast(level)) {
        engines.checked.push(Box::new(fast));
    }
    engines
}

/// Code that takes any game looks at [`Game::JUDGE_FORMAT`] before it reads or writes.
#[inline(always)]
fn format<G: Game>() -> JudgeFormat<G> {
    G::JUDGE_FORMAT.expect("the game has a judge's format")
}
