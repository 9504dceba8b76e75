//! A window on an input stream, which decodes characters and can quote the line of an error.

use std::io::{self, Read};
use std::ops::Range;

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::text::printable;

const READ_BYTES: usize = 1 << 16;
/// How much of a line is quoted on each side of an error.
const CONTEXT_BYTES: usize = 160;

pub(super) struct Source<'a> {
    stream: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    at: usize,
    end: usize,
    exhausted: bool,
    /// The latest token, which errors point at. It stays in the buffer until the next one.
    mark: Range<usize>,
}

impl<'a> Source<'a> {
    /// With `decode`, UTF-16 is turned into UTF-8.
    pub fn new(mut stream: impl Read + 'a, decode: bool) -> io::Result<Self> {
        let mut start = Vec::new();
        stream.by_ref().take(2).read_to_end(&mut start)?;
        let wide = match start[..] {
            [0xff, 0xfe] | [1..=0x7f, 0] => Some(UTF_16LE),
            [0xfe, 0xff] | [0, 1..=0x7f] => Some(UTF_16BE),
            _ => None,
        };
        let stream = io::Cursor::new(start).chain(stream);
        let stream: Box<dyn Read> = match wide.filter(|_| decode) {
            None => Box::new(stream),
            wide => Box::new(DecodeReaderBytesBuilder::new().encoding(wide).build(stream)),
        };
        Ok(Self { stream, buffer: Vec::new(), at: 0, end: 0, exhausted: false, mark: 0..0 })
    }

    /// The bytes that can be had without waiting.
    pub fn ready(&self) -> &[u8] {
        &self.buffer[self.at..self.end]
    }

    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
    }

    /// Marks the last `bytes` consumed as the latest token.
    pub fn mark(&mut self, bytes: usize) {
        self.mark = self.at - bytes..self.at;
    }

    /// Reads more; false at the end of the stream.
    pub fn fill(&mut self) -> io::Result<bool> {
        let dropped = self.mark.start.saturating_sub(CONTEXT_BYTES);
        self.buffer.copy_within(dropped..self.end, 0);
        self.mark = self.mark.start - dropped..self.mark.end - dropped;
        (self.at, self.end) = (self.at - dropped, self.end - dropped);
        self.buffer.resize(self.buffer.len().max(self.end + READ_BYTES), 0);
        while !self.exhausted {
            match self.stream.read(&mut self.buffer[self.end..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
                Ok(0) => self.exhausted = true,
                Ok(count) => {
                    self.end += count;
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The character `offset` bytes ahead, and its length. A byte that is not UTF-8 is taken as
    /// Latin-1, which is how a Windows code page spells a non-breaking space.
    pub fn peek(&mut self, offset: usize) -> io::Result<Option<(char, usize)>> {
        while self.ready().len() <= offset && self.fill()? {}
        let Some(&first) = self.ready().get(offset) else { return Ok(None) };
        let length = first.leading_ones() as usize;
        if (2..=4).contains(&length) {
            while self.ready().len() < offset + length && self.fill()? {}
            let bytes = self.ready().get(offset..offset + length).unwrap_or_default();
            if let Some(character) = str::from_utf8(bytes).ok().and_then(|text| text.chars().next())
            {
                return Ok(Some((character, length)));
            }
        }
        Ok(Some((char::from(first), 1)))
    }

    /// The latest token's line, with carets under the token.
    pub fn quote(&self, line: u64) -> String {
        let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let before = &self.buffer[self.mark.start.saturating_sub(CONTEXT_BYTES)..self.mark.start];
        let after = &self.buffer[self.mark.end..self.end.min(self.mark.end + CONTEXT_BYTES)];
        let before = printable(before.rsplit(is_break).next().unwrap_or_default());
        let after = printable(after.split(is_break).next().unwrap_or_default());
        let token = printable(&self.buffer[self.mark.clone()]);
        let gutter = " ".repeat(line.to_string().len());
        let (indent, carets) =
            (" ".repeat(before.chars().count()), "^".repeat(token.chars().count()));
        format!("  {line} | {before}{token}{after}\n  {gutter} | {indent}{carets}")
    }
}
