//! Splits an input into tokens, in bounded memory, however it was pasted or saved.

use std::io::{self, Read};

use super::plain;
use super::source::Source;
use crate::text::printable;

const MAX_TOKEN_BYTES: usize = 32;
const MAX_GAP_BYTES: usize = 1 << 20;
const MAX_TITLE_BYTES: usize = 200;
const MAX_TITLES: usize = 5;
/// A line with more numbers than this is data with a typing mistake, not a title.
const MAX_TITLE_NUMBERS: usize = 3;

/// The cause of an error. The reader adds the place.
pub(super) struct Cause(pub String);

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        Self(format!("cannot read the input: {error}"))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    Number(u64),
    /// `A`, `J`, `Q` or `K`, as 1, 11, 12 or 13.
    Face(u8),
}

pub(super) struct Lexer<'a> {
    source: Source<'a>,
    strict: bool,
    line: u64,
    previous: char,
    /// The line of the latest token; 0 before the first.
    pub token_line: u64,
    values: [u8; 512],
}

impl<'a> Lexer<'a> {
    pub fn new(stream: impl Read + 'a, strict: bool) -> io::Result<Self> {
        let source = Source::new(stream, !strict)?;
        Ok(Self { source, strict, line: 1, previous: '\n', token_line: 0, values: [0; 512] })
    }

    /// Skips lines such as "Sample Input" above the data, and gives a note for each.
    pub fn skip_titles(&mut self) -> Result<Vec<String>, Cause> {
        let mut notes = Vec::new();
        while !self.strict && notes.len() < MAX_TITLES && self.skip_gap()? {
            let (mut text, mut length) = (String::new(), 0);
            while let Some((character, bytes)) = self.source.peek(length)? {
                if matches!(character, '\n' | '\r') {
                    break;
                } else if length > MAX_TITLE_BYTES {
                    return Ok(notes);
                }
                text.push(character);
                length += bytes;
            }
            if !is_title(&text) {
                break;
            }
            let title = printable(text.trim_end().as_bytes());
            notes.push(format!("line {}: skipped the title \"{title}\"", self.line));
            self.source.advance(length);
            self.previous = '.';
        }
        Ok(notes)
    }

    /// Moves to the start of the next token; false at the end of the input.
    fn skip_gap(&mut self) -> Result<bool, Cause> {
        let mut gap = 0;
        while let Some((character, bytes)) = self.source.peek(0)? {
            if !is_separator(character) {
                return Ok(true);
            }
            self.source.advance(bytes);
            gap += bytes;
            if self.strict && !matches!(character, ' ' | '\n') {
                self.mark(bytes);
                return Err(Cause(format!(
                    "--strict allows only spaces and line feeds, not {character:?}"
                )));
            } else if gap > MAX_GAP_BYTES {
                return Err(Cause("more than 1 MiB of blank space follows".to_owned()));
            }
            self.line +=
                u64::from(character == '\r' || (character == '\n' && self.previous != '\r'));
            self.previous = character;
        }
        if self.strict && self.previous != '\n' {
            return Err(Cause("--strict needs a line feed at the end".to_owned()));
        }
        Ok(false)
    }

    pub fn token(&mut self) -> Result<Option<Token>, Cause> {
        if !self.skip_gap()? {
            return Ok(None);
        }
        let (mut word, mut length) = (arrayvec::ArrayString::<{ 3 * MAX_TOKEN_BYTES }>::new(), 0);
        while let Some((character, bytes)) = self.source.peek(length)? {
            if is_separator(character) || length > MAX_TOKEN_BYTES {
                break;
            }
            word.push(character);
            length += bytes;
        }
        self.source.advance(length);
        self.mark(length);
        self.previous = '.';
        let refuse =
            |cause: &str| Err(Cause(format!("\"{}\" {cause}", printable(word.as_bytes()))));
        match read_word(&word) {
            _ if length > MAX_TOKEN_BYTES => refuse("starts a word of more than 32 bytes"),
            None if word.bytes().all(|byte| byte.is_ascii_digit()) => refuse("is too large"),
            None => refuse("is neither a whole number nor A, J, Q or K"),
            Some(token)
                if self.strict && !matches!(token, Token::Number(n) if *word == n.to_string()) =>
            {
                refuse("is not a plain number, which --strict needs")
            }
            token => Ok(token),
        }
    }

    fn mark(&mut self, bytes: usize) {
        self.source.mark(bytes);
        self.token_line = self.line;
    }

    /// If the next whole lines hold just `wanted` plain numbers and `accept` takes them, consumes
    /// those lines. Otherwise consumes nothing, and [`Self::token`] finds out what is there.
    pub fn plain_lines<T>(
        &mut self,
        wanted: usize,
        accept: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Option<T> {
        let ready = self.source.ready();
        let (mut length, mut lines, mut count) = (0, 0, 0);
        while count < wanted && lines <= 2 * wanted as u64 {
            length +=
                plain::read_line(&ready[length..], !self.strict, &mut self.values, &mut count)?;
            if lines == 0 && count > 0 && self.token_line == self.line {
                return None;
            }
            lines += 1;
        }
        let accepted = accept(Some(&self.values[..count]).filter(|_| count == wanted)?)?;
        let through_last_digit = ready[..length].trim_ascii_end().len();
        self.source.advance(through_last_digit);
        self.line += lines - 1;
        self.mark(1);
        self.source.advance(length - through_last_digit);
        (self.line, self.previous) = (self.line + 1, '\n');
        Some(accepted)
    }

    /// Whether reading on may have to wait for the stream.
    pub fn is_drained(&self) -> bool {
        self.source.ready().iter().all(u8::is_ascii_whitespace)
    }

    pub fn quote(&self) -> String {
        self.source.quote(self.token_line)
    }
}

fn is_separator(character: char) -> bool {
    // Ctrl-Z, the byte-order mark and the zero-width space are invisible to whoever saved them.
    character.is_whitespace()
        || matches!(
            character,
            ',' | ';' | '"' | '`' | '，' | '；' | '\x1a' | '\u{feff}' | '\u{200b}'
        )
}

fn read_word(word: &str) -> Option<Token> {
    match word {
        "A" | "a" => Some(Token::Face(1)),
        "J" | "j" => Some(Token::Face(11)),
        "Q" | "q" => Some(Token::Face(12)),
        "K" | "k" => Some(Token::Face(13)),
        _ => word
            .chars()
            .try_fold(0u64, |number, character| {
                let full_width =
                    ('０'..='９').contains(&character).then(|| character as u32 - '０' as u32);
                number.checked_mul(10)?.checked_add(character.to_digit(10).or(full_width)?.into())
            })
            .map(Token::Number),
    }
}

/// A title has a real word and few numbers, or is a rule such as `-----`.
fn is_title(line: &str) -> bool {
    let words = || line.split(is_separator);
    let is_real = |word: &str| {
        word.chars().filter(|c| c.is_alphabetic()).map(char::len_utf8).sum::<usize>() > 1
    };
    let numbers = words().filter(|word| !word.is_empty() && read_word(word).is_some()).count();
    line.trim() == "10-20-30"
        || (words().any(is_real) && numbers <= MAX_TITLE_NUMBERS)
        || line.chars().all(|c| c.is_ascii_punctuation() || c == ' ')
}
