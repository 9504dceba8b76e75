//! The text of a finding. docs/findings.md gives the format.

use std::io::{self, BufRead, Read};
use std::path::Path;

use crate::model::{Finding, PlainGame};

pub(crate) const EXTENSION: &str = "finding";
const HEADER: &str = "twindeck finding";
const VERSION: &str = "1";
/// How far to look for the header, past comments and blank lines.
const MAX_PREAMBLE_BYTES: usize = 1 << 20;

pub(super) fn has_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == EXTENSION)
}

/// The lines with which every finding starts.
pub(crate) fn head(game: &str) -> String {
    format!("{HEADER} {VERSION}\ngame: {game}\n")
}

pub(crate) fn to_text(finding: &Finding) -> String {
    let mut text = head(finding.cases[0].game.name);
    for case in &finding.earlier {
        text += &format!("earlier: {case}\n");
    }
    for case in &finding.cases {
        text += &format!("case: {case}\n");
    }
    for case in &finding.original {
        text += &format!("original: {case}\n");
    }
    text
}

/// Whether the text is a finding's. What had to be read to tell is added to `taken`.
pub(super) fn comes_next(text: &mut impl BufRead, taken: &mut Vec<u8>) -> io::Result<bool> {
    // A digit starts a judge input, whose writer may want answers before the line ends.
    while text.fill_buf()?.first().is_some_and(|byte| !byte.is_ascii_digit())
        && taken.len() < MAX_PREAMBLE_BYTES
    {
        let start = taken.len();
        text.take(MAX_PREAMBLE_BYTES as u64).read_until(b'\n', taken)?;
        if let Some((line, _)) = content_lines(&String::from_utf8_lossy(&taken[start..])).next() {
            return Ok(line.starts_with(HEADER));
        }
    }
    Ok(false)
}

/// A finding's text, after its [`head`].
pub(crate) struct Body<'a> {
    pub game: &'a str,
    /// Each with its number.
    pub lines: Vec<(&'a str, usize)>,
    /// The number of the line after the head.
    pub start: usize,
}

pub(crate) fn body(text: &str) -> Result<Body<'_>, String> {
    let mut lines = content_lines(text);
    let (header, number) = lines.next().unwrap_or(("", 1));
    let Some(version) = header.strip_prefix(HEADER).map(str::trim) else {
        return Err(format!("line {number}: a finding starts with `{HEADER} {VERSION}`"));
    };
    if version != VERSION {
        return Err(format!(
            "line {number}: this release reads format {VERSION}, not {version:?}; upgrade twindeck"
        ));
    }
    let (name, number) = lines.next().unwrap_or(("", number + 1));
    let Some(name) = name.strip_prefix("game:") else {
        return Err(format!("line {number}: expected `game:`"));
    };
    Ok(Body { game: name.trim(), lines: lines.collect(), start: number + 1 })
}

/// Reads a finding's text; `None` if it is of another game.
pub(super) fn parse(game: &'static PlainGame, text: &str) -> Result<Option<Finding>, String> {
    let Body { game: name, lines, start } = body(text)?;
    if name != game.name {
        return Ok(None);
    }
    let mut finding = Finding::of(&[]);
    for (line, number) in lines {
        let (list, case) = match line.split_once(':') {
            Some(("earlier", case)) => (&mut finding.earlier, case),
            Some(("case", case)) => (&mut finding.cases, case),
            Some(("original", case)) => (&mut finding.original, case),
            _ => return Err(format!("line {number}: expected `case:` or `original:`")),
        };
        list.push(game.parse(case).map_err(|cause| format!("line {number}: {cause}"))?);
    }
    if finding.cases.is_empty() {
        return Err(format!("line {start}: expected `case:`"));
    }
    Ok(Some(finding))
}

/// The lines that are neither blank nor comments, with their numbers. LF, CRLF and CR all end one.
fn content_lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let text = text.trim_start_matches('\u{feff}');
    let lines = text.split('\n').flat_map(|line| line.trim_end().split('\r'));
    lines.map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
}
