//! Checks the parser, whose quick path is as much optimized code as the engines are.

use std::hash::BuildHasher;
use std::io::{self, Read};

use fastrand::Rng;
use rustc_hash::FxBuildHasher;

use super::layouts::LaidOut;
use super::{BuiltIn, input};
use crate::diff::isolate::{Role, protect};
use crate::diff::{Failure, Label, Symptom};
use crate::model::{InPlay, PlainCase};
use crate::simd::Cpu;
use crate::text::{counted, decoded, printable};

/// A layout is read once, and a fuzzer's bytes five times and slowly, so the two then cost alike.
const LAYOUTS_PER_TEXT: usize = 4;
const LINES_SHOWN: usize = 12;
/// A few cases meet every seam between two, and keep a report short.
const MAX_CASES: usize = 3;
/// A pipe may end a read anywhere, and this is longer than any line of the quick path.
const MAX_PIECE_BYTES: usize = 600;

/// Gives at most `size` bytes to each read.
struct Pieces<'a> {
    bytes: &'a [u8],
    size: usize,
}

impl Read for Pieces<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = buffer.len().min(self.size);
        self.bytes.read(&mut buffer[..size])
    }
}

/// The check of one text, and of the valid inputs that it seeds.
pub(crate) struct ParserCheck<'a> {
    pub built_in: &'a BuiltIn,
    pub cpu: Cpu,
    pub text: &'a [u8],
}

impl ParserCheck<'_> {
    /// Gives the number of valid cases that were read back.
    pub fn run(&self) -> Result<u64, Box<Failure>> {
        self.check_the_text()?;
        let rng = &mut Rng::with_seed(FxBuildHasher.hash_one(self.text));
        (0..LAYOUTS_PER_TEXT).map(|_| self.check_a_layout(rng)).sum()
    }

    /// Lays out a few valid cases and requires the same cases back. Gives their number.
    fn check_a_layout(&self, rng: &mut Rng) -> Result<u64, Box<Failure>> {
        let count = rng.usize(1..=MAX_CASES);
        let LaidOut { cases, bytes } = LaidOut::new(self.built_in.game, rng, count);
        let size = if rng.bool() { usize::MAX } else { rng.usize(1..=MAX_PIECE_BYTES) };
        let deed = match self.parse(&bytes, size, false)? {
            Ok(read) if read == cases => return Ok(count as u64),
            Ok(read) => match cases.iter().zip(&read).position(|(case, read)| case != read) {
                Some(at) => format!("reads case {} as {}", at + 1, read[at]),
                None => format!("reads {} of {count}", counted(read.len() as u64, "case")),
            },
            Err(cause) => format!("refuses a valid input at {cause}"),
        };
        let pieces = if size < bytes.len() {
            format!(", given {size} bytes at a time,")
        } else {
            String::new()
        };
        // The layout is kept in place of the text that seeded it, if it shows a fault by itself.
        let by_itself = ParserCheck { text: &bytes, ..*self }.check_the_text();
        let mut failure = self.misread(&bytes, &format!("{pieces} {deed}"));
        if let Err(same) = by_itself {
            failure.in_play = same.in_play;
        }
        Err(failure)
    }

    /// Any bytes must read the same whole and a byte at a time, which never takes the quick path. What
    /// is accepted must survive being written out again, and `--strict` may only refuse more.
    fn check_the_text(&self) -> Result<(), Box<Failure>> {
        let Self { text, .. } = *self;
        let read = |bytes, size, strict| self.parse(bytes, size, strict).map(Result::ok);
        let (lenient, strict) = (read(text, usize::MAX, false)?, read(text, usize::MAX, true)?);
        if lenient != read(text, 1, false)? || strict != read(text, 1, true)? {
            return Err(
                self.misread(text, " reads this differently on its quick and general paths")
            );
        } else if strict.is_some() && strict != lenient {
            return Err(self.misread(text, " reads this differently under --strict"));
        }
        let Some(cases) = lenient else { return Ok(()) };
        let written = input(self.built_in.game, &cases);
        if read(&written, usize::MAX, cases.iter().all(PlainCase::is_standard))? != Some(cases) {
            return Err(self.misread(text, " reads this as cases that do not survive a round trip"));
        }
        Ok(())
    }

    /// Reads `size` bytes at a time. The inner error is the parser's refusal, and the outer its panic.
    fn parse(
        &self,
        bytes: &[u8],
        size: usize,
        strict: bool,
    ) -> Result<Result<Vec<PlainCase>, String>, Box<Failure>> {
        let (read_whole, mut pieces) = (self.built_in.read_whole, Pieces { bytes, size });
        let read = || match strict {
            true => read_whole(self.cpu, &mut pieces, true),
            false => read_whole(self.cpu, &mut decoded(pieces), false),
        };
        match protect(Role::Checked(0), InPlay::Text(self.text.into()), read) {
            Ok(cases) => Ok(cases.map_err(|cause| cause.to_string())),
            Err(cause) => Err(self.misread(bytes, &format!(" {cause}"))),
        }
    }

    /// The input is shown with its spaces and line ends, since they are most often the cause.
    fn misread(&self, bytes: &[u8], deed: &str) -> Box<Failure> {
        let (deed, quotation) = deed.split_once('\n').unwrap_or((deed, ""));
        let summary = format!("the parser ({}){deed}", self.cpu.simd);
        let mut failure = Failure::new(
            Symptom::Misread,
            Role::Checked(0),
            InPlay::Text(self.text.into()),
            summary,
        );
        let lines = bytes.split_inclusive(|&byte| byte == b'\n').map(printable);
        failure.detail.field(Label::Input, Vec::from_iter(lines.take(LINES_SHOWN)).join("\n"));
        failure.detail.text(quotation);
        failure.into()
    }
}
