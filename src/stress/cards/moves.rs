//! The first wrong move of a program that writes its moves when asked. docs/stress.md has the format.

use crate::diff::{Detail, Label, Lockstep, first_wrong_move, play_out};
use crate::judge::{self, BuiltIn};
use crate::model::PlainCase;
use crate::stress::runner::Runner;

const HINT: &str = "to see the first wrong move, write the moves to standard error when TWINDECK_TRACE is set (docs/stress.md)";

/// A report's lines on the program's moves in this case.
pub(super) fn describe(built_in: &BuiltIn, runner: &Runner, case: &PlainCase) -> Detail {
    let (Ok(stderr), Ok((_, expected))) =
        (runner.trace(&judge::input(case.game, &[*case])), play_out(case))
    else {
        return Detail::default();
    };
    let text = String::from_utf8_lossy(&stderr);
    let lines: Vec<_> = text.lines().filter_map(read_line).collect();
    let written = (built_in.states_written)(&lines, &expected);
    first_wrong_move(&Lockstep::new(&expected, &written), "the program").unwrap_or_else(|| {
        let mut detail = Detail::default();
        detail.field(Label::Note, HINT);
        detail
    })
}

/// The number and the lists of cards in a line such as `@ 3: 11 | 4 7 7`.
fn read_line(line: &str) -> Option<(u64, Vec<Vec<u8>>)> {
    let (number, lists) = line.trim_start().strip_prefix('@')?.split_once(':')?;
    let cards = |list: &str| list.split_whitespace().map(|card| card.parse().ok()).collect();
    Some((number.trim().parse().ok()?, lists.split('|').map(cards).collect::<Option<_>>()?))
}
