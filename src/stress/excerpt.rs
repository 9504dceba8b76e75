//! A report's lines on one failing run: the input, the wrong line, and the program's last words.

use super::runner::{Attempt, Purpose, Runner};
use super::{exec, output};
use crate::diff::{Detail, Label};
use crate::model::Verdict;
use crate::text::printable;

const LINE_BYTES_SHOWN: usize = 200;
const STDERR_LINES_SHOWN: usize = 8;

/// The start of a text, made safe to print.
pub(super) fn first_lines(text: &[u8], count: usize) -> String {
    let mut lines = text.trim_ascii_end().split(|&byte| byte == b'\n');
    let mut shown: Vec<_> = lines.by_ref().take(count).map(shortened).collect();
    shown.extend(lines.next().map(|_| "...".to_owned()));
    shown.join("\n")
}

/// `difference` is the line that the verdict rests on.
pub(super) fn describe(
    attempt: &Attempt,
    difference: Option<output::Difference>,
    runner: &Runner,
) -> Detail {
    let mut detail = Detail::default();
    // A sanitizer ends the program without writing out its answers so far.
    if let Some(difference) = difference
        && (runner.purpose != Purpose::Sanitized || attempt.verdict == Verdict::WA)
    {
        detail.append(side_by_side(difference));
    }
    let stderr = last_words(&attempt.run.stderr);
    if let Some(diagnosis) = &attempt.diagnosis {
        detail.field(Label::Report, shortened(diagnosis.words.as_bytes()));
    } else if attempt.verdict > Verdict::WA && !stderr.is_empty() {
        detail.field(Label::Stderr, first_lines(&stderr, STDERR_LINES_SHOWN));
    }
    detail
}

fn side_by_side(output::Difference { line, expected, actual }: output::Difference) -> Detail {
    let same = match (expected, actual) {
        (Some(one), Some(other)) => one.iter().zip(other).take_while(|(a, b)| a == b).count(),
        _ => 0,
    };
    // A long line is shown from a little before the difference.
    let skipped = if same < LINE_BYTES_SHOWN { 0 } else { same - LINE_BYTES_SHOWN / 4 };
    let [expected, actual] = [expected, actual].map(|line| match line {
        None => "(no line)".to_owned(),
        Some([]) => "(an empty line)".to_owned(),
        Some(line) if skipped > 0 => format!("...{}", shortened(&line[skipped..])),
        Some(line) => shortened(line),
    });
    let same = expected.chars().zip(actual.chars()).take_while(|(one, other)| one == other).count();
    let place = if line > 0 { format!(" line {}", line + 1) } else { String::new() };
    let mut detail = Detail::default();
    detail.field(Label::Expected, expected);
    detail.field(Label::Actual, format!("{actual}\n{}^{place}", " ".repeat(same)));
    detail
}

/// The last lines of a standard error, without what a JVM says of our own options.
pub(super) fn last_words(stderr: &[u8]) -> Vec<u8> {
    let lines = stderr.split(|&byte| byte == b'\n');
    let lines: Vec<_> =
        lines.filter(|line| !line.is_empty() && !exec::is_echo_of_options(line)).collect();
    lines[lines.len().saturating_sub(STDERR_LINES_SHOWN)..].join(&b'\n')
}

/// The likely cause, if the program took no part in the run.
pub(super) fn silence(attempt: &Attempt) -> Option<&'static str> {
    attempt.run.stdout.is_empty().then_some(
        "it printed nothing: does it use files, as with `freopen`, or end before its output is flushed?",
    )
}

fn shortened(line: &[u8]) -> String {
    printable(&line[..line.len().min(LINE_BYTES_SHOWN)])
        + if line.len() > LINE_BYTES_SHOWN { "..." } else { "" }
}
