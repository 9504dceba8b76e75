//! A report's lines on one failing run: the input, the wrong line, and the program's last words.

use super::runner::{Attempt, Runner};
use super::{java, output, sanitizer};
use crate::model::Verdict;
use crate::text::printable;

const LINE_BYTES_SHOWN: usize = 200;
const STDERR_LINES_SHOWN: usize = 8;

/// At most `most` lines of a text, the first after a label.
pub(super) fn block(label: &str, text: &[u8], most: usize) -> String {
    let mut shown = String::new();
    let lines = text.trim_ascii_end().split(|&byte| byte == b'\n');
    for (index, line) in lines.enumerate().take(most + 1) {
        let line = if index == most { "...".to_owned() } else { shortened(line) };
        shown += &format!("{:10}{line}\n", if index == 0 { label } else { "" });
    }
    shown
}

/// `difference` is the line that the verdict rests on.
pub(super) fn describe(
    attempt: &Attempt,
    difference: Option<output::Difference>,
    runner: &Runner,
) -> String {
    let mut detail = String::new();
    // A sanitizer ends the program without writing out its answers so far.
    if let Some(difference) = difference
        && (!runner.is_sanitized || attempt.verdict == Verdict::WA)
    {
        detail += &side_by_side(difference);
    }
    let stderr = &attempt.run.stderr;
    if let Some(diagnosis) = sanitizer::diagnose(stderr).filter(|_| attempt.verdict == Verdict::RE)
    {
        detail += &format!("report:   {}\n", shortened(diagnosis.words.as_bytes()));
    } else if attempt.verdict > Verdict::WA && !last_words(stderr).is_empty() {
        detail += &block("stderr:", &last_words(stderr), STDERR_LINES_SHOWN);
    }
    detail
}

fn side_by_side((line, expected, actual): output::Difference) -> String {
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
    format!("expected: {expected}\nactual:   {actual}\n          {}^{place}\n", " ".repeat(same))
}

/// The last lines of a standard error, without what a JVM says of our own options.
pub(super) fn last_words(stderr: &[u8]) -> Vec<u8> {
    let is_ours =
        |line: &[u8]| memchr::memmem::find(line, java::OPTIONS_VARIABLE.as_bytes()).is_some();
    let lines = stderr.split(|&byte| byte == b'\n');
    let lines: Vec<_> = lines.filter(|line| !line.is_empty() && !is_ours(line)).collect();
    lines[lines.len().saturating_sub(STDERR_LINES_SHOWN)..].join(&b'\n')
}

/// The likely cause, if the program took no part in the run.
pub(super) fn silence(attempt: &Attempt) -> Option<&'static str> {
    match (attempt.run.stdout.is_empty(), attempt.run.has_read_input) {
        (true, false) => Some(
            "it never read its input, and printed nothing: does it open a file, as with `freopen`?",
        ),
        (false, false) => {
            Some("it never read its input: does it open a file, or hold its input in the source?")
        }
        (true, true) => Some(
            "it printed nothing: does it write to a file, or end before its output is flushed?",
        ),
        (false, true) => None,
    }
}

/// What the plain build makes of an input on which the sanitized one got this verdict.
pub(super) fn plain_build_note(is_plain_right: bool, sanitized: Verdict) -> String {
    if !is_plain_right {
        return "note:     the plain build fails on this input too\n".to_owned();
    }
    let cause = match sanitized {
        Verdict::WA => "the sanitized one fills uninitialized variables with a pattern",
        _ => "only by luck",
    };
    format!(
        "note:     the plain build answers this rightly, but {cause}; --sanitize off skips this check\n"
    )
}

fn shortened(line: &[u8]) -> String {
    printable(&line[..line.len().min(LINE_BYTES_SHOWN)])
        + if line.len() > LINE_BYTES_SHOWN { "..." } else { "" }
}
