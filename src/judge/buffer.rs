//! A window on a stream of text, which can quote the line of an error.

use std::io::{self, Read};
use std::ops::Range;

use crate::text::printable;

/// What a pipe holds.
const READ_BYTES: usize = 1 << 16;
/// How much of a line is quoted on each side of an error.
const CONTEXT_BYTES: usize = 160;

pub(super) struct Buffer<'a> {
    stream: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    at: usize,
    end: usize,
    exhausted: bool,
    /// The latest token, which errors point at. It stays in the buffer until the next one.
    mark: Range<usize>,
}

impl<'a> Buffer<'a> {
    pub fn new(stream: impl Read + 'a) -> Self {
        let stream = Box::new(stream);
        Self { stream, buffer: Vec::new(), at: 0, end: 0, exhausted: false, mark: 0..0 }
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
    fn fill(&mut self) -> io::Result<bool> {
        let dropped = self.mark.start.saturating_sub(CONTEXT_BYTES);
        self.buffer.copy_within(dropped..self.end, 0);
        self.mark = self.mark.start - dropped..self.mark.end - dropped;
        self.at -= dropped;
        self.end -= dropped;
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

    /// The character `offset` bytes ahead, and its length. A byte that is not UTF-8 comes as
    /// [`char::REPLACEMENT_CHARACTER`].
    pub fn peek(&mut self, offset: usize) -> io::Result<Option<(char, usize)>> {
        loop {
            let ahead = self.ready().get(offset..).unwrap_or_default();
            let ahead = &ahead[..ahead.len().min(char::MAX.len_utf8())];
            let chunk = ahead.utf8_chunks().next();
            if let Some(character) = chunk.and_then(|chunk| chunk.valid().chars().next()) {
                return Ok(Some((character, character.len_utf8())));
            }
            // The rest of the character may be yet to come.
            let has = ahead.len();
            if has == char::MAX.len_utf8() || !self.fill()? {
                return Ok((has > 0).then_some((char::REPLACEMENT_CHARACTER, 1)));
            }
        }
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
