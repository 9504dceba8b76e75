//! Compares a program's output with the right answers.

use crate::model::Verdict;

/// AC, PE or WA. It is PE when the words, numbers and signs are right and only the spacing is not.
pub(super) fn judge(expected: &[u8], actual: &[u8], byte_for_byte: bool) -> Verdict {
    if expected == actual || first_difference(expected, actual, byte_for_byte).is_none() {
        Verdict::AC
    } else if tokens(expected).eq(tokens(actual)) {
        Verdict::PE
    } else {
        Verdict::WA
    }
}

/// A line's index, and that line of each output if it has one.
#[derive(Clone, Copy)]
pub(super) struct Difference<'a> {
    pub line: usize,
    pub expected: Option<&'a [u8]>,
    pub actual: Option<&'a [u8]>,
}

pub(super) fn first_difference<'a>(
    expected: &'a [u8],
    actual: &'a [u8],
    byte_for_byte: bool,
) -> Option<Difference<'a>> {
    first_line_where(expected, actual, byte_for_byte, |expected, actual| expected != actual)
}

/// The first line that is wrong in more than its spacing.
pub(super) fn first_wrong_line<'a>(expected: &'a [u8], actual: &'a [u8]) -> Option<Difference<'a>> {
    first_line_where(expected, actual, false, |expected, actual| {
        tokens(expected).ne(tokens(actual))
    })
}

fn first_line_where<'a>(
    expected: &'a [u8],
    actual: &'a [u8],
    byte_for_byte: bool,
    differ: fn(&[u8], &[u8]) -> bool,
) -> Option<Difference<'a>> {
    let lines = |text: &'a [u8]| {
        let lines = text.split_inclusive(|&byte| byte == b'\n');
        lines
            .map(move |line| Some(if byte_for_byte { line } else { line.trim_ascii_end() }))
            .chain([None])
    };
    let mut pairs = (0..)
        .zip(lines(expected).zip(lines(actual)))
        .map(|(line, (expected, actual))| Difference { line, expected, actual });
    pairs.find(|&Difference { expected, actual, .. }| {
        expected.zip(actual).map_or(expected != actual, |(one, other)| differ(one, other))
    })
}

/// Runs of digits, runs of letters, and single signs. So `1 11` and `11 1` stay different.
fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let together = |one: &u8, other: &u8| {
        (one.is_ascii_digit() && other.is_ascii_digit())
            || (one.is_ascii_alphabetic() && other.is_ascii_alphabetic())
    };
    text.chunk_by(together).filter(|token| !token[0].is_ascii_whitespace())
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::{AC, PE, WA};

    #[test]
    fn only_line_ends_are_forgiven() {
        for (actual, usual, byte_for_byte) in [
            ("Win : 1 11\nx\n", AC, AC),
            ("Win : 1 11\r\nx\r\n", AC, PE),
            ("Win : 1 11  \nx", AC, PE),
            ("Win: 1 11\nx\n", PE, PE),
            (" Win : 1 11\nx\n", PE, PE),
            ("Win : 1 11 x\n", PE, PE),
            ("Win : 1 11\nx\n\n", PE, PE),
            ("Win : 11 1\nx\n", WA, WA),
            ("win : 1 11\nx\n", WA, WA),
            ("Win : 1 11\n", WA, WA),
            ("Win : 1 11\nx\nx\n", WA, WA),
            ("", WA, WA),
        ] {
            let verdicts =
                [false, true].map(|exact| judge(b"Win : 1 11\nx\n", actual.as_bytes(), exact));
            assert_eq!(verdicts, [usual, byte_for_byte], "{actual:?}");
        }
    }
}
