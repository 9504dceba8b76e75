//! Writes valid cases in every layout that the parser accepts, to test that it reads them back.

use fastrand::Rng;

use super::layout as judges_layout;
use crate::model::random::shuffled;
use crate::model::{PlainCase, PlainGame};

/// Around the 64 bytes that the quick path reads at once, and the 256 of its longest line.
const LONG_GAPS: [usize; 8] = [12, 30, 61, 64, 100, 128, 150, 260];
/// Blank space that only the general lexer reads.
const ODD_GAPS: [&str; 8] = ["\t", ",", ", ", ";", "\" \"", "\u{a0}", "\u{3000}", "\u{200b}"];

/// Some cases, and a judge input that holds them.
pub(crate) struct LaidOut {
    pub cases: Vec<PlainCase>,
    pub bytes: Vec<u8>,
}

/// The habits of one input. Each `_one_in` is 1 for always, and huge for next to never.
struct Layout {
    /// The spaces between numbers are as many as this, or any number up to it.
    spaces: usize,
    varies_spaces: bool,
    long_gap_one_in: u32,
    indent: usize,
    trailing_spaces: usize,
    /// A line ends after this many numbers of a case.
    numbers_on_a_line: usize,
    line_break_one_in: u32,
    blank_lines: usize,
    /// Whether a case starts on the line that the one before ends on.
    runs_cases_together: bool,
    line_end: &'static str,
    /// Tabs, commas, face cards, leading zeros and the like.
    oddity_one_in: u32,
}

impl LaidOut {
    pub fn new(game: &'static PlainGame, rng: &mut Rng, count: usize) -> Self {
        let cases: Vec<PlainCase> = (0..count).map(|_| extreme_case(game, rng)).collect();
        let layout = Layout::new(rng);
        let mut text = String::new();
        if layout.is_odd(rng) {
            text = format!("Sample Input{}", layout.line_end);
        }
        if judges_layout(game).is_counted {
            text += &count.to_string();
            layout.end_line(rng, &mut text);
        }
        for case in &cases {
            layout.write_case(rng, case, &mut text);
        }
        if !judges_layout(game).is_counted && !layout.is_odd(rng) {
            text.push('0');
            layout.end_line(rng, &mut text);
        }
        if rng.u8(..8) == 0 {
            text.truncate(text.trim_end().len());
        }
        let marked = || "\u{feff}".to_owned() + &text;
        let bytes = match rng.u8(..32) {
            0 => marked().into_bytes(),
            1 => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => text.into_bytes(),
        };
        Self { cases, bytes }
    }
}

/// A shuffle, or a deck whose numbers are all as short or as long as they can be, or a mix of two.
fn extreme_case(game: &'static PlainGame, rng: &mut Rng) -> PlainCase {
    let mut case = shuffled(game, rng);
    let highest = (game.highest_card)(case.settings());
    let (short, long) = (rng.u8(1..=9), rng.u8(10..=highest));
    let cards = case.cards_mut();
    match rng.u8(..8) {
        0 => cards.fill_with(|| rng.u8(1..=9)),
        1 => cards.fill_with(|| rng.u8(10..=highest)),
        2 => cards.sort_unstable(),
        3 => cards.sort_unstable_by(|one, other| other.cmp(one)),
        4 => {
            let long_in_256 = rng.u8(..);
            cards.fill_with(|| if rng.u8(..) < long_in_256 { long } else { short });
        }
        _ => {}
    }
    case
}

impl Layout {
    /// Each habit is most often the plain one, so that most text stays on the quick path.
    fn new(rng: &mut Rng) -> Self {
        const NEVER: u32 = u32::MAX;
        let long_gap = LONG_GAPS[rng.usize(..LONG_GAPS.len())];
        let (few, some) = (rng.usize(1..=4), rng.usize(1..=long_gap));
        Self {
            spaces: one_of(rng, &[1, 1, 1, 2, 3, few + 1]),
            varies_spaces: rng.bool(),
            long_gap_one_in: one_of(rng, &[NEVER, NEVER, NEVER, 60]),
            indent: one_of(rng, &[0, 0, few, some]),
            trailing_spaces: one_of(rng, &[0, 0, few, some]),
            numbers_on_a_line: one_of(rng, &[usize::MAX, usize::MAX, few, some]),
            line_break_one_in: one_of(rng, &[NEVER, NEVER, NEVER, 20]),
            blank_lines: one_of(rng, &[0, 0, 0, 0, 1, few]),
            runs_cases_together: rng.u8(..8) == 0,
            line_end: one_of(rng, &["\n", "\n", "\n", "\n", "\r\n", "\r\n", "\r\n", "\r"]),
            oddity_one_in: one_of(rng, &[NEVER, NEVER, NEVER, NEVER, 100, 3]),
        }
    }

    fn is_odd(&self, rng: &mut Rng) -> bool {
        rng.u32(..self.oddity_one_in) == 0
    }

    fn write_case(&self, rng: &mut Rng, case: &PlainCase, text: &mut String) {
        let settings = &case.settings()[..judges_layout(case.game).written_settings];
        let numbers = [settings, case.cards()].concat();
        push_spaces(text, self.indent);
        for (&number, written) in numbers.iter().zip(1..) {
            if self.is_odd(rng) {
                *text += &odd_spelling(rng, number, written > settings.len());
            } else {
                *text += itoa::Buffer::new().format(number);
            }
            if written == numbers.len() && !self.runs_cases_together {
                self.end_line(rng, text);
            } else if written % self.numbers_on_a_line == 0
                || rng.u32(..self.line_break_one_in) == 0
            {
                self.end_line(rng, text);
                push_spaces(text, self.indent);
            } else {
                self.write_gap(rng, text);
            }
        }
    }

    fn write_gap(&self, rng: &mut Rng, text: &mut String) {
        if self.is_odd(rng) {
            *text += one_of(rng, &ODD_GAPS);
        } else if rng.u32(..self.long_gap_one_in) == 0 {
            let longest = one_of(rng, &LONG_GAPS);
            push_spaces(text, rng.usize(1..=longest));
        } else {
            push_spaces(
                text,
                if self.varies_spaces { rng.usize(1..=self.spaces) } else { self.spaces },
            );
        }
    }

    fn end_line(&self, rng: &mut Rng, text: &mut String) {
        push_spaces(text, self.trailing_spaces);
        *text += &self.line_end.repeat(1 + rng.usize(..=self.blank_lines));
    }
}

fn odd_spelling(rng: &mut Rng, number: u8, is_card: bool) -> String {
    let full_width = |digit: char| char::from_u32(digit as u32 - '0' as u32 + '０' as u32);
    match (number, rng.u8(..3)) {
        (1 | 11..=13, 0) if is_card => {
            ["a", "J", "q", "K"][usize::from(number.saturating_sub(10))].to_owned()
        }
        (_, 1) => number.to_string().chars().filter_map(full_width).collect(),
        _ => format!("0{number}"),
    }
}

fn one_of<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn push_spaces(text: &mut String, count: usize) {
    text.extend(std::iter::repeat_n(' ', count));
}
