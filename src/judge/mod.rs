//! The online judges' input and output formats.

mod lexer;
mod plain;
mod reader;
mod source;

pub(crate) use reader::{InputError, Reader};

use crate::compare::engines::Engines;
use crate::isolate::record::outcome_of;
use crate::model::{Case, Engine, Game};
use crate::simd::Simd;

/// A built-in game: one that a judge set, and that the command line knows.
pub trait Judged: Game {
    /// The judge's name for the problem.
    const ALIAS: &'static str;
    /// How the names of the game's fuzz targets begin.
    const FUZZ_PREFIX: &'static str;
    /// The judge's sample input.
    const SAMPLE: &'static str;
    /// Whether the number of cases comes first. If not, a `0` comes last.
    const COUNTED: bool;
    /// How many of the settings are written before each deck.
    const WRITTEN_SETTINGS: usize;

    /// The fast engine at one level, if this CPU has it.
    fn fast(level: Simd) -> Option<impl Engine<Self>>;

    /// Appends the answer line of case `number`, counted from 1.
    fn write_answer(out: &mut Vec<u8>, number: u64, outcome: &Self::Outcome);

    /// Lays a game out for a person, from all that the oracle showed.
    fn trace(case: &Case<Self>, outcome: &Self::Outcome, states: &[Self::State]) -> String;

    /// How many of the scout's states belong to the game, if it plays on past the end.
    fn states_played(_outcome: &Self::Outcome) -> usize {
        usize::MAX
    }

    /// Something besides the outcome that a census counts, if it happened in this game.
    fn census_event(_states: &[Self::State]) -> Option<&'static str> {
        None
    }
}

/// The naive engine, then the fast one at each of these levels that the CPU has.
pub(crate) fn engines<G: Judged>(levels: &[Simd]) -> Engines<G> {
    let mut engines = Engines(vec![Box::new(G::oracle())]);
    levels
        .iter()
        .filter_map(|&level| G::fast(level))
        .for_each(|fast| engines.0.push(Box::new(fast)));
    engines
}

/// What comes before and after `count` cases in an input.
pub(crate) fn frame<G: Judged>(count: u64) -> (String, &'static str) {
    if G::COUNTED { (format!("{count}\n"), "") } else { (String::new(), "0\n") }
}

/// Appends a full-size case as one line.
pub(crate) fn write_case<G: Judged>(out: &mut Vec<u8>, case: &Case<G>) {
    write_small_numbers(out, case.settings()[..G::WRITTEN_SETTINGS].iter().chain(case.cards()));
}

/// Appends a line of numbers below 100.
pub(crate) fn write_small_numbers<'a>(
    out: &mut Vec<u8>,
    numbers: impl IntoIterator<Item = &'a u8>,
) {
    let (mut line, mut end) = ([0; 256], 0);
    for &number in numbers {
        // A one-digit number overwrites its own zero: a branch here would be mispredicted.
        line[end] = b'0' + number / 10;
        end += usize::from(number >= 10);
        line[end] = b'0' + number % 10;
        line[end + 1] = b' ';
        end += 2;
    }
    out.extend_from_slice(&line[..end.saturating_sub(1)]);
    out.push(b'\n');
}

/// A whole input file.
pub(crate) fn input<G: Judged>(cases: &[Case<G>]) -> Vec<u8> {
    let (head, tail) = frame::<G>(cases.len() as u64);
    let mut out = head.into_bytes();
    cases.iter().for_each(|case| write_case(&mut out, case));
    out.extend_from_slice(tail.as_bytes());
    out
}

/// The answer lines for cases numbered from `first`.
pub(crate) fn answers<G: Judged>(first: u64, outcomes: &[G::Outcome]) -> Vec<u8> {
    let mut out = Vec::with_capacity(outcomes.len() * 32);
    (first..)
        .zip(outcomes)
        .for_each(|(number, outcome)| G::write_answer(&mut out, number, outcome));
    out
}

/// The input and the oracle's answers, if the format can hold the cases.
pub(crate) fn files<G: Judged>(cases: &[Case<G>]) -> Option<[Vec<u8>; 2]> {
    let answer =
        |case: &Case<G>| case.is_full_size().then(|| outcome_of(&G::oracle(), case).ok())?;
    let outcomes: Vec<_> = cases.iter().map(answer).collect::<Option<_>>()?;
    Some([input(cases), answers::<G>(1, &outcomes)])
}

/// Every case of an input held in memory.
pub(crate) fn parse<G: Judged>(input: &[u8], strict: bool) -> Result<Vec<Case<G>>, InputError> {
    Reader::new(input, strict)?.collect()
}

/// The cases of the judge's sample.
pub(crate) fn sample<G: Judged>() -> Vec<Case<G>> {
    parse(G::SAMPLE.as_bytes(), true).expect("the sample is valid")
}
