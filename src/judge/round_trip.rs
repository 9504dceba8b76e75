//! Checks the parser, whose quick path is as much optimized code as the engines are.

use std::io::{self, Read};

use fastrand::Rng;

use super::layouts::LaidOut;
use super::{Reader, input};
use crate::diff::isolate::{NoOutcome, Role, protect};
use crate::model::{Case, Game};
use crate::simd::Cpu;
use crate::text::{counted, decoded};

/// A few cases meet every seam between two, and keep a report short.
const MAX_CASES: usize = 3;
/// A pipe may end a read anywhere, and this is longer than any line of the quick path.
const MAX_PIECE_BYTES: usize = 600;

/// A text that the parser gets wrong.
pub(crate) struct Misread {
    pub summary: String,
    pub bytes: Vec<u8>,
}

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

/// Lays out a few valid cases and requires the same cases back. Gives their number.
pub(crate) fn check_a_layout<G: Game>(rng: &mut Rng, cpu: Cpu) -> Result<u64, Misread> {
    let count = rng.usize(1..=MAX_CASES);
    let LaidOut::<G> { cases, bytes } = LaidOut::new(rng, count);
    let size = if rng.bool() { usize::MAX } else { rng.usize(1..=MAX_PIECE_BYTES) };
    let deed = match parse(cpu, Pieces { bytes: &bytes, size }, false) {
        Ok(Ok(read)) if read == cases => return Ok(count as u64),
        Ok(Ok(read)) => match cases.iter().zip(&read).position(|(case, read)| case != read) {
            Some(at) => format!("reads case {} as {}", at + 1, read[at]),
            None => format!("reads {} of {count}", counted(read.len() as u64, "case")),
        },
        Ok(Err(cause)) => format!("refuses a valid input at {cause}"),
        Err(panic) => panic,
    };
    let pieces =
        if size < bytes.len() { format!(", given {size} bytes at a time,") } else { String::new() };
    Err(Misread { summary: format!("the parser ({}){pieces} {deed}", cpu.simd), bytes })
}

/// Any bytes must read the same whole and a byte at a time, which never takes the quick path. What
/// is accepted must survive being written out again, and `--strict` may only refuse more.
pub(crate) fn check_bytes<G: Game>(bytes: &[u8], cpu: Cpu) -> Result<(), Misread> {
    let misread = |deed: &str| Misread {
        summary: format!("the parser ({}) {deed}", cpu.simd),
        bytes: bytes.to_vec(),
    };
    let read = |bytes, size, strict| match parse::<G>(cpu, Pieces { bytes, size }, strict) {
        Ok(cases) => Ok(cases.ok()),
        Err(panic) => Err(misread(&panic)),
    };
    let (lenient, strict) = (read(bytes, usize::MAX, false)?, read(bytes, usize::MAX, true)?);
    if lenient != read(bytes, 1, false)? || strict != read(bytes, 1, true)? {
        return Err(misread("reads this differently on its quick and general paths"));
    } else if strict.is_some() && strict != lenient {
        return Err(misread("reads this differently under --strict"));
    }
    let Some(cases) = lenient else { return Ok(()) };
    let (written, is_strict) = (input(&cases), cases.iter().all(Case::is_standard));
    if read(&written, usize::MAX, is_strict)? != Some(cases) {
        return Err(misread("reads this as cases that do not survive a round trip"));
    }
    Ok(())
}

/// Reads as `solve` does. The inner error is the parser's refusal, and the outer tells of a panic.
fn parse<G: Game>(
    cpu: Cpu,
    bytes: Pieces,
    strict: bool,
) -> Result<Result<Vec<Case<G>>, String>, String> {
    let read = || {
        let mut reader = match strict {
            true => Reader::on(cpu, bytes, true)?,
            false => Reader::on(cpu, decoded(bytes), false)?,
        };
        let mut cases = Vec::new();
        while let Some(case) = reader.next() {
            cases.push(case?);
            reader.read_plain_cases(&mut cases, usize::MAX);
        }
        Ok(cases)
    };
    match protect::<G, _>(Role::Helper, &[], read) {
        Ok(cases) => Ok(cases.map_err(|cause: super::InputError| cause.to_string())),
        Err(NoOutcome::Panic { location, message }) => {
            Err(format!("panics at {location}: {message}"))
        }
        Err(NoOutcome::TooLong) => unreachable!("the parser shows no states"),
    }
}
