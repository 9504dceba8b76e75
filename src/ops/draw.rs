//! Draws a run of operations by swarm testing: each phase has its own few kinds, weights and styles
//! of argument. With every kind at once, removals would keep the structure small.

use fastrand::Rng;

use super::arguments::{Arguments, Field, log_uniform, pick};
use super::kinds::{Kind, Kinds, Part, add_lengths};
use crate::model::Operation;

/// This fills a third level of a tree whose nodes have 64 keys.
pub(super) const MAX_LENGTH: usize = 8192;
/// A run with long strings or lists ends early, so that it is no slower than others.
const MAX_BYTES: usize = 256 << 10;
const MAX_PHASES: usize = 16;
const MAX_WEIGHT: usize = 32;
/// In characters or items. A rope's leaves hold about this much.
const MAX_CONTENTS: usize = 1024;
/// Some operations are random bytes, so that none is out of reach if its form was misread.
const RANDOM_PHASE_ONE_IN: u8 = 64;
const MAX_RANDOM_BYTES: usize = 128;

/// At most `length` operations.
pub(super) fn draw(kinds: &Kinds, rng: &mut Rng, length: usize) -> Vec<Operation> {
    let mut ends = Vec::from_iter((1..log_uniform(rng, MAX_PHASES)).map(|_| rng.usize(..=length)));
    ends.push(length);
    ends.sort_unstable();
    ends.dedup();

    let arguments = &mut Arguments::new(rng.fork());
    let (mut run, mut bytes, mut total_bytes) = (Vec::with_capacity(length), Vec::new(), 0);
    for end in ends {
        let (mut makers, mut lots) = (Vec::new(), Vec::new());
        if !kinds.all.is_empty() && rng.u8(..RANDOM_PHASE_ONE_IN) > 0 {
            for index in 0..log_uniform(rng, 2 * kinds.all.len()) {
                makers.push(Maker::new(&kinds.all[rng.usize(..kinds.all.len())], arguments));
                lots.extend(std::iter::repeat_n(index, log_uniform(rng, MAX_WEIGHT)));
            }
        }
        while run.len() < end && total_bytes < MAX_BYTES {
            if makers.is_empty() {
                bytes.resize(rng.usize(1..=MAX_RANDOM_BYTES), 0);
                rng.fill(&mut bytes);
            } else {
                makers[pick(rng, &lots)].make(arguments, &mut bytes);
            }
            total_bytes += bytes.len();
            run.push(bytes[..].into());
        }
    }
    run
}

/// Makes one phase's operations of one kind and form.
struct Maker<'a> {
    tag: &'a [u8],
    /// Each has the fields of its numbers, or of one of its items.
    parts: Vec<(Part, Vec<Field>)>,
    max_contents: usize,
}

impl<'a> Maker<'a> {
    fn new(kind: &'a Kind, arguments: &mut Arguments) -> Self {
        let form = &kind.forms[arguments.rng.usize(..kind.forms.len())];
        let max_contents = log_uniform(&mut arguments.rng, MAX_CONTENTS);
        let parts = form.iter().map(|&part| match part {
            Part::Numbers(bytes) | Part::Items(bytes) => (part, arguments.fields(bytes)),
            Part::Fixed(_) | Part::Text => (part, Vec::new()),
        });
        Self { tag: &kind.tag, parts: parts.collect(), max_contents }
    }

    fn make(&mut self, arguments: &mut Arguments, bytes: &mut Vec<u8>) {
        self.tag.clone_into(bytes);
        let mut strings = Vec::new();
        for (part, fields) in &mut self.parts {
            let start = bytes.len();
            match *part {
                Part::Fixed(byte) => bytes.push(byte),
                Part::Numbers(_) => arguments.write_numbers(fields, bytes),
                Part::Text | Part::Items(_) => {
                    bytes.extend(arguments.contents(*part, fields, self.max_contents))
                }
            }
            if *part == Part::Text {
                strings.push((start, bytes.len() - start));
            }
        }
        add_lengths(bytes, &strings);
    }
}
