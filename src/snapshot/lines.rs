//! The two kinds of line in the text of [`games`](super::games), written and read back.

use std::fmt;

use crate::model::PlainCase;
use crate::text::counted;

/// Two of 2,000 decks share a key of this many hex digits once in 2,000 suites.
const KEY_LENGTH: usize = 8;
const SEPARATOR: &str = " | ";

/// The start of the SHA-1 of the case's text.
pub(crate) fn key_of(case: &PlainCase) -> String {
    sha1_smol::Sha1::from(case.to_string()).digest().to_string()[..KEY_LENGTH].to_owned()
}

/// How one deck is played: the answer under each rule, and the length and a digest of the play.
#[derive(Clone, PartialEq)]
pub(super) struct Played {
    pub answer: String,
    pub moves: u64,
    pub digest: String,
}

/// The oracle's line for a deck.
pub(super) struct DeckLine {
    pub key: String,
    /// Why the hard suite holds the deck.
    pub label: String,
    pub played: Played,
}

/// A line with a `!`, on an engine that disagrees with the oracle.
#[derive(Clone, PartialEq)]
pub(super) struct Mark {
    pub key: String,
    pub engine: String,
    pub remark: Remark,
}

#[derive(Clone, PartialEq)]
pub(super) enum Remark {
    Played(Played),
    /// The first move that differs, as the oracle has it and as the engine does.
    OraclesMove(String),
    OwnMove(String),
    /// Why no move differs.
    NoMove(String),
    /// The deck, for a game that no command knows.
    Deck(String),
    /// That the engine is right under the standard rules.
    Rule(String),
    /// The command or the call that shows the game.
    Trace(String),
}

impl fmt::Display for Played {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} | {} {}", self.answer, counted(self.moves, "move"), self.digest)
    }
}

impl fmt::Display for DeckLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} | {} | {}", self.key, self.label, self.played)
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ! {} | ", self.key, self.engine)?;
        match &self.remark {
            Remark::Played(played) => write!(f, "{played}"),
            Remark::OraclesMove(line) => write!(f, "naive has | {line}"),
            Remark::OwnMove(line) => write!(f, "this has  | {line}"),
            Remark::NoMove(cause) => write!(f, "moves     | {cause}"),
            Remark::Deck(case) => write!(f, "deck      | {case}"),
            Remark::Rule(words) => write!(f, "rule      | {words}"),
            Remark::Trace(command) => write!(f, "trace     | {command}"),
        }
    }
}

/// The key, and what follows it and the `sign`.
fn split_key<'a>(line: &'a str, sign: &str) -> Option<(String, &'a str)> {
    let (key, rest) = line.split_at_checked(KEY_LENGTH)?;
    let is_key = key.bytes().all(|byte| byte.is_ascii_hexdigit());
    Some((key.to_owned(), rest.strip_prefix(sign).filter(|_| is_key)?))
}

impl Played {
    fn parse(text: &str) -> Option<Self> {
        let (answer, play) = text.rsplit_once(SEPARATOR)?;
        let [moves, _, digest] = Vec::from_iter(play.split(' '))[..] else { return None };
        let moves = moves.replace(',', "").parse().ok()?;
        Some(Self { answer: answer.to_owned(), moves, digest: digest.to_owned() })
    }
}

impl DeckLine {
    pub fn parse(line: &str) -> Option<Self> {
        let (key, rest) = split_key(line, SEPARATOR)?;
        let (label, played) = rest.split_once(SEPARATOR)?;
        Some(Self { key, label: label.to_owned(), played: Played::parse(played)? })
    }
}

impl Mark {
    /// Any line with a key and a `!` is one, however the rest of it has been edited.
    pub fn parse(line: &str) -> Option<Self> {
        let (key, rest) = split_key(line, " ! ")?;
        let (engine, rest) = rest.split_once(SEPARATOR).unwrap_or((rest, ""));
        let (kind, text) = rest.split_once(SEPARATOR).unwrap_or_default();
        let remark = match kind.trim_end() {
            "naive has" => Remark::OraclesMove(text.to_owned()),
            "this has" => Remark::OwnMove(text.to_owned()),
            "trace" => Remark::Trace(text.to_owned()),
            "deck" => Remark::Deck(text.to_owned()),
            "rule" => Remark::Rule(text.to_owned()),
            "moves" => Remark::NoMove(text.to_owned()),
            _ => Played::parse(rest).map_or(Remark::NoMove(rest.to_owned()), Remark::Played),
        };
        Some(Self { key, engine: engine.to_owned(), remark })
    }
}
