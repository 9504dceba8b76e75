//! Splits an input into tokens, in bounded memory, however it was pasted or saved.

use std::char::REPLACEMENT_CHARACTER;
use std::io::{self, Read};

use arrayvec::ArrayString;

use super::buffer::Buffer;
use super::quick_path::Numbers;
use crate::simd::Cpu;
use crate::text::printable;

// Real inputs stay far below these limits, and endless junk is refused when it reaches one.
const MAX_TOKEN_BYTES: usize = 32;
const MAX_GAP_BYTES: usize = 1 << 20;
const MAX_TITLE_CHARACTERS: usize = 200;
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
    buffer: Buffer<'a>,
    strict: bool,
    line: u64,
    previous: char,
    /// The line of the latest token; 0 before the first.
    pub token_line: u64,
    numbers: Numbers,
}

impl<'a> Lexer<'a> {
    pub fn new(text: impl Read + 'a, strict: bool, cpu: Cpu) -> Self {
        let buffer = Buffer::new(text);
        let numbers = Numbers::new(cpu, !strict);
        Self { buffer, strict, line: 1, previous: '\n', token_line: 0, numbers }
    }

    /// The character `offset` bytes ahead, and the bytes that it takes. A lone NUL before it is
    /// skipped: saved without a byte-order mark, UTF-16 has one beside every digit and space. Two
    /// in a row are not, since they come with characters that would be misread.
    fn peek(&mut self, offset: usize) -> io::Result<Option<(char, usize)>> {
        let first = self.buffer.peek(offset)?;
        if self.strict || first != Some(('\0', 1)) {
            return Ok(first);
        }
        Ok(self.buffer.peek(offset + 1)?.map(|(character, bytes)| (character, bytes + 1)))
    }

    /// Skips lines such as "Sample Input" above the data, and gives a note for each.
    pub fn skip_titles(&mut self) -> Result<Vec<String>, Cause> {
        let mut notes = Vec::new();
        // A title may start with bytes that are not UTF-8, so here they are not yet spaces.
        let is_blank = |character| is_separator(character) && character != REPLACEMENT_CHARACTER;
        while !self.strict && notes.len() < MAX_TITLES && self.skip_gap(is_blank)? {
            let mut text = String::new();
            let mut length = 0;
            while let Some((character, bytes)) = self.peek(length)? {
                if matches!(character, '\n' | '\r') {
                    break;
                } else if text.chars().count() > MAX_TITLE_CHARACTERS {
                    return Ok(notes);
                }
                text.push(character);
                length += bytes;
            }
            if !is_title(&text, &self.buffer.ready()[..length]) {
                break;
            }
            let title = printable(text.trim_end().as_bytes());
            notes.push(format!("line {}: skipped the title \"{title}\"", self.line));
            self.buffer.advance(length);
            self.previous = '.';
        }
        Ok(notes)
    }

    /// Moves past blank characters; false at the end of the input.
    fn skip_gap(&mut self, is_blank: fn(char) -> bool) -> Result<bool, Cause> {
        let mut gap = 0;
        while let Some((character, bytes)) = self.peek(0)? {
            if !is_blank(character) {
                return Ok(true);
            }
            self.buffer.advance(bytes);
            gap += bytes;
            if self.strict && !matches!(character, ' ' | '\n') {
                self.mark(bytes);
                return Err(Cause(format!(
                    "--strict allows only spaces and line feeds, not {character:?}"
                )));
            } else if gap > MAX_GAP_BYTES {
                return Err(Cause("more than 1 MiB of blank space follows".to_owned()));
            }
            if character == '\r' || (character == '\n' && self.previous != '\r') {
                self.line += 1;
            }
            self.previous = character;
        }
        if self.strict && self.previous != '\n' {
            return Err(Cause("--strict needs a line feed at the end".to_owned()));
        }
        Ok(false)
    }

    pub fn token(&mut self) -> Result<Option<Token>, Cause> {
        if !self.skip_gap(is_separator)? {
            return Ok(None);
        }
        let mut word = ArrayString::<{ 2 * MAX_TOKEN_BYTES }>::new();
        let mut length = 0;
        while let Some((character, bytes)) = self.peek(length)? {
            if is_separator(character) || word.len() > MAX_TOKEN_BYTES {
                break;
            }
            word.push(character);
            length += bytes;
        }
        self.buffer.advance(length);
        self.mark(length);
        self.previous = '.';
        let refuse =
            |cause: &str| Err(Cause(format!("\"{}\" {cause}", printable(word.as_bytes()))));
        match read_word(&word) {
            _ if word.len() > MAX_TOKEN_BYTES => refuse("starts a word of more than 32 bytes"),
            None if word.bytes().all(|byte| byte.is_ascii_digit()) => refuse("is too large"),
            None if word.contains('\0') => refuse("holds NULs: save the file as UTF-8"),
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
        self.buffer.mark(bytes);
        self.token_line = self.line;
    }

    /// If the next whole lines hold just `wanted` plain numbers and `accept` takes them, consumes
    /// those lines. Otherwise consumes nothing, and [`Self::token`] finds out what is there.
    #[inline]
    pub fn plain_lines<T>(
        &mut self,
        wanted: usize,
        accept: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Option<T> {
        let ready = self.buffer.ready();
        let (mut length, mut lines) = (0, 0);
        self.numbers.clear();
        while self.numbers.values().len() < wanted && lines <= 2 * wanted as u64 {
            length += self.numbers.read_line(&ready[length..])?;
            if lines == 0 && !self.numbers.values().is_empty() && self.token_line == self.line {
                return None;
            }
            lines += 1;
        }
        if self.numbers.values().len() != wanted {
            return None;
        }
        let accepted = accept(self.numbers.values())?;
        let through_last_digit = ready[..length].trim_ascii_end().len();
        self.buffer.advance(through_last_digit);
        self.line += lines - 1;
        self.mark(1);
        self.buffer.advance(length - through_last_digit);
        self.line += 1;
        self.previous = '\n';
        Some(accepted)
    }

    /// Whether reading on may have to wait for the stream.
    #[cfg(feature = "cli")]
    pub fn is_drained(&self) -> bool {
        self.buffer.ready().iter().all(u8::is_ascii_whitespace)
    }

    pub fn quote(&self) -> String {
        self.buffer.quote(self.token_line)
    }
}

fn is_separator(character: char) -> bool {
    // Ctrl-Z, the byte-order mark and the zero-width space are invisible to whoever saved them.
    // A byte that is not UTF-8 is most often a code page's non-breaking space.
    character.is_whitespace()
        || character == REPLACEMENT_CHARACTER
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
        _ => read_number(word).map(Token::Number),
    }
}

fn read_number(word: &str) -> Option<u64> {
    let mut number: u64 = 0;
    for character in word.chars() {
        let digit = match character {
            '０'..='９' => character as u32 - '０' as u32,
            _ => character.to_digit(10)?,
        };
        number = number.checked_mul(10)?.checked_add(digit.into())?;
    }
    Some(number)
}

/// A title has a real word and few numbers, or is a rule such as `-----`. `bytes` are the line's.
fn is_title(line: &str, bytes: &[u8]) -> bool {
    let words = || line.split(is_separator).filter(|word| !word.is_empty());
    // One letter may be a card, unless it is outside ASCII.
    let is_real = |word: &str| word.replace(|c: char| !c.is_alphabetic(), "").len() > 1;
    // Blank space that is not UTF-8 repeats one byte, and a word does not.
    let has_undecodable_word = line.contains(REPLACEMENT_CHARACTER)
        && bytes.windows(2).any(|pair| pair[0] != pair[1] && pair.iter().all(|b| !b.is_ascii()));
    let has_word = words().any(is_real) || has_undecodable_word;
    let numbers = words().filter(|word| read_word(word).is_some()).count();
    let is_rule =
        line.chars().all(|c| c.is_ascii_punctuation() || matches!(c, ' ' | REPLACEMENT_CHARACTER));
    line.trim() == "10-20-30" || (has_word && numbers <= MAX_TITLE_NUMBERS) || is_rule
}

/// Whether text starts as a judge input of any game does, be it damaged further on or not.
pub(crate) fn starts_with_numbers(text: impl Read) -> bool {
    /// Well short of a deck, and far more than a fuzzer's bytes spell by chance.
    const TELLING_TOKENS: usize = 20;
    let mut lexer = Lexer::new(text, false, Cpu::default());
    lexer.skip_titles().is_ok() && (0..TELLING_TOKENS).all(|_| matches!(lexer.token(), Ok(Some(_))))
}

/// The line that each token of a valid input is on.
#[cfg(all(feature = "cli", unix))]
pub(crate) fn lines_of_tokens(file: &[u8]) -> Vec<u64> {
    let mut lexer = Lexer::new(crate::text::decoded(file), false, Cpu::default());
    let mut lines = Vec::new();
    if lexer.skip_titles().is_ok() {
        while let Ok(Some(_)) = lexer.token() {
            lines.push(lexer.token_line);
        }
    }
    lines
}
