//! An input as lines, tokens and numbers, and the input with some of them changed.

use bstr::ByteSlice;

/// Some bytes of the input.
pub(super) type Span = std::ops::Range<usize>;

pub(super) struct Text<'a> {
    bytes: &'a [u8],
    pub lines: Vec<Line>,
    pub numbers: Vec<Number>,
}

pub(super) struct Line {
    /// With its line feed.
    pub span: Span,
    pub tokens: Vec<Span>,
}

#[derive(Clone)]
pub(super) struct Number {
    pub span: Span,
    pub value: i64,
}

impl<'a> Text<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut text = Self { bytes, lines: Vec::new(), numbers: Vec::new() };
        let mut at = 0;
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            let mut tokens = Vec::new();
            for run in line.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace()) {
                let span = at..at + run.len();
                at = span.end;
                if let Ok(value) = String::from_utf8_lossy(run).parse() {
                    text.numbers.push(Number { span: span.clone(), value });
                }
                if !run[0].is_ascii_whitespace() {
                    tokens.push(span);
                }
            }
            text.lines.push(Line { span: at - line.len()..at, tokens });
        }
        text
    }

    /// Those that lie wholly within the span.
    pub fn numbers_in(&self, span: &Span) -> &[Number] {
        let from = &self.numbers[self.numbers.partition_point(|it| it.span.start < span.start)..];
        &from[..from.partition_point(|it| it.span.end <= span.end)]
    }

    /// The number keeps its sign. `everywhere` changes its equals too, as renaming a vertex must.
    pub fn with_size(&self, number: &Number, size: u64, everywhere: bool) -> Vec<u8> {
        let smaller = (number.value.signum() * size as i64).to_string();
        let equals = self.numbers.iter().filter(|other| other.value == number.value);
        let changed = equals.filter(|other| everywhere || other.span == number.span);
        self.edited(changed.map(|other| (other.span.clone(), smaller.clone())).collect())
    }

    /// Puts each text in place of its span, and leaves one space between a line's tokens.
    pub fn edited(&self, mut changes: Vec<(Span, String)>) -> Vec<u8> {
        changes.sort_by_key(|(span, _)| (span.start, usize::MAX - span.end));
        let (mut spliced, mut at) = (Vec::new(), 0);
        for (span, text) in changes {
            if span.start >= at {
                spliced.extend([&self.bytes[at..span.start], text.as_bytes()].concat());
                at = span.end;
            }
        }
        spliced.extend(&self.bytes[at..]);
        let mut tidy = Vec::new();
        for line in spliced.lines() {
            tidy.extend(bstr::join(" ", line.fields_with(|it| it.is_ascii_whitespace())));
            tidy.push(b'\n');
        }
        tidy
    }
}

pub(super) fn token_count(text: &[u8]) -> u64 {
    text.fields_with(|it| it.is_ascii_whitespace()).count() as u64
}
