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

mod buffer;
mod built_in;
pub(crate) mod layouts;
mod lexer;
mod quick_path;
mod reader;
pub(crate) mod round_trip;
mod writer;

use std::io::Read;

#[doc(hidden)]
pub use built_in::BuiltIn;
pub(crate) use lexer::starts_with_numbers;
pub use reader::InputError;
pub(crate) use reader::Reader;
pub(crate) use sealed::Sealed;
pub(crate) use writer::*;
#[cfg(all(feature = "cli", unix))]
pub(crate) use {lexer::lines_of_tokens, reader::values_in_a_case};

use crate::model::{Case, Game, IllegalCase, PlainCase, PlainGame, to_plain, typed};
use crate::text::decoded;

mod sealed {
    /// Keeps other crates from implementing [`Judged`](super::Judged), so that it can grow.
    pub trait Sealed {}
}

/// A built-in game: one that a judge set, and that the command line knows.
pub trait Judged: Game<Outcome: Sync> + Sealed {
    #[doc(hidden)]
    fn built_in() -> &'static BuiltIn;
}

/// Every case of a judge input, read as forgivingly as `twindeck solve` reads it.
///
/// # Errors
/// If the input cannot be read, or is not this game's.
pub fn read_input<G: Judged>(input: impl Read) -> Result<Vec<Case<G>>, InputError> {
    Ok(typed(&read_plainly(PlainGame::of::<G>(), input)?))
}

pub(crate) fn read_plainly(
    game: &'static PlainGame,
    input: impl Read,
) -> Result<Vec<PlainCase>, InputError> {
    Reader::new(game, decoded(input), false)?.collect()
}

/// A whole judge input, a case to a line. The format does not carry a case's rule.
///
/// # Errors
/// If a case is a small game, which the format cannot hold.
pub fn write_input<G: Judged>(cases: &[Case<G>]) -> Result<String, IllegalCase> {
    let cases = to_plain(cases);
    if let Some(case) = cases.iter().find(|case| !case.is_full_size()) {
        return Err(IllegalCase(format!("a judge's input cannot hold the small game {case}")));
    }
    Ok(String::from_utf8_lossy(&input(PlainGame::of::<G>(), &cases)).into_owned())
}

/// The judge's output for these outcomes, a line each.
pub fn write_answers<G: Judged>(outcomes: &[G::Outcome]) -> String {
    String::from_utf8_lossy(&typed_answers::<G>(1, outcomes)).into_owned()
}

/// The cases of the judge's sample.
pub fn sample<G: Judged>() -> Vec<Case<G>> {
    typed(&G::built_in().sample_cases())
}
