//! Random edits of a run. The shrinker keeps those that make it smaller, and the fuzzer those that
//! reach new code.

use std::collections::BTreeSet;
use std::ops::Range;

use fastrand::Rng;

use super::arguments::{WIDTHS, log_uniform, pick};
use super::draw::draw;
use super::kinds::Kinds;
use crate::model::Operation;

/// The widest number, in bytes.
const WORD: usize = size_of::<u64>();
const WHOLE_RUN_ONE_IN: u8 = 8;

#[derive(Clone, Copy)]
enum Edit {
    Drop,
    Move,
    Sort,
    /// A stretch gives way to fresh operations, of which there are no more.
    Redraw,
    /// One operation gets another's arguments.
    Borrow,
    /// A stretch becomes its first operation, with one argument counting up or down.
    Count,
    /// One number becomes small, in a stretch of operations.
    Lower,
    /// One byte value becomes smaller wherever it is, so that equal arguments stay equal.
    Rename,
    /// Every number gives way to its rank among them all, which keeps their order.
    Rank,
    /// The same for the items of one list.
    RankItems,
    /// One operation loses part of a string or list.
    Shorten,
}

const EDITS: [Edit; 11] = [
    Edit::Drop,
    Edit::Move,
    Edit::Sort,
    Edit::Redraw,
    Edit::Borrow,
    Edit::Count,
    Edit::Lower,
    Edit::Rename,
    Edit::Rank,
    Edit::RankItems,
    Edit::Shorten,
];

/// `run` must not be empty.
pub(super) fn edit(kinds: &Kinds, rng: &mut Rng, run: &mut Vec<Operation>) {
    // The last operation is the one that shows the fault, and all before it often go together.
    let is_all_but_the_last = run.len() > 1 && rng.u8(..WHOLE_RUN_ONE_IN) == 0;
    let stretch =
        if is_all_but_the_last { 0..run.len() - 1 } else { stretch_of(rng, 0..run.len()) };
    let first = run[stretch.start].clone();
    let tag = kinds.find(&first).map_or(0, |kind| kind.tag.len()).min(first.len());
    // Numbers have their low byte first, and the first argument is the one that most often matters.
    let at = (tag + log_uniform(rng, first.len() - tag + 1) - 1).min(first.len().saturating_sub(1));
    let has_arguments = tag < first.len();
    match pick(rng, &EDITS) {
        Edit::Move => run[stretch].rotate_left(1),
        Edit::Sort => run[stretch].sort_by(|a, b| a.iter().rev().cmp(b.iter().rev())),
        Edit::Rank => rank(run, tag, pick(rng, &WIDTHS), 0),
        // Each item of a list has one byte between it and the next.
        Edit::RankItems => rank(&mut run[stretch][..1], at, pick(rng, &WIDTHS), 1),
        Edit::Redraw => {
            let length = rng.usize(stretch.len().div_ceil(2)..=stretch.len());
            run.splice(stretch, draw(kinds, rng, length));
        }
        Edit::Borrow => {
            if let Some(kind) = kinds.find(&run[rng.usize(..run.len())]) {
                run[stretch.start] = kind.with_arguments_of(&run[rng.usize(..run.len())]);
            }
        }
        Edit::Count if has_arguments => {
            let (step, mut bytes) = (pick(rng, &[0, 1, 1, 2, -1]), first.to_vec());
            for operation in &mut run[stretch] {
                *operation = bytes[..].into();
                add(&mut bytes[at..], step);
            }
        }
        Edit::Lower if has_arguments => {
            let number = at..first.len().min(at + log_uniform(rng, WORD));
            let small = log_uniform(rng, 1 << u8::BITS) - 1;
            change_bytes(&mut run[stretch], |bytes| {
                if bytes.len() == first.len() && bytes[..tag] == first[..tag] {
                    bytes[number.clone()].fill(0);
                    bytes[at] = small as u8;
                }
            });
        }
        Edit::Rename if has_arguments => {
            let smaller = log_uniform(rng, usize::from(first[at]) + 1) - 1;
            change_bytes(run, |bytes| {
                let same = bytes.iter_mut().skip(tag).filter(|byte| **byte == first[at]);
                same.for_each(|byte| *byte = smaller as u8);
            });
        }
        Edit::Shorten if has_arguments => change_bytes(&mut run[stretch][..1], |bytes| {
            let cut = bytes.drain(stretch_of(rng, tag..first.len())).len();
            // The last byte may be the length of the string that was cut.
            if let Some(last) = bytes.last_mut().filter(|_| rng.bool()) {
                *last = last.wrapping_sub(cut as u8);
            }
        }),
        _ => _ = run.drain(stretch),
    }
}

/// A part of `whole` that is not empty.
fn stretch_of(rng: &mut Rng, whole: Range<usize>) -> Range<usize> {
    let length = log_uniform(rng, whole.len());
    let start = rng.usize(whole.start..=whole.end - length);
    start..start + length
}

fn change_bytes(operations: &mut [Operation], mut change: impl FnMut(&mut Vec<u8>)) {
    for operation in operations {
        let mut bytes = operation.to_vec();
        change(&mut bytes);
        *operation = bytes.into();
    }
}

/// Takes each operation's bytes from `start` for numbers of this `width`, with a `gap` after each.
fn rank(run: &mut [Operation], start: usize, width: usize, gap: usize) {
    let value = |chunk: &[u8]| {
        chunk.iter().take(width).rfold(0, |high, &low| high << u8::BITS | u64::from(low))
    };
    let chunks =
        run.iter().flat_map(|bytes| bytes.get(start..).unwrap_or_default().chunks(width + gap));
    let values = Vec::from_iter(BTreeSet::from_iter(chunks.map(value)));
    change_bytes(run, |bytes| {
        for chunk in bytes.get_mut(start..).unwrap_or_default().chunks_mut(width + gap) {
            let rank = values.partition_point(|&lower| lower < value(chunk)) as u64;
            chunk
                .iter_mut()
                .take(width)
                .zip(rank.to_le_bytes())
                .for_each(|(byte, new)| *byte = new);
        }
    });
}

/// Adds to the number that the bytes make, which has its low byte first.
fn add(bytes: &mut [u8], mut carry: i32) {
    for byte in bytes {
        carry += i32::from(*byte);
        (*byte, carry) = (carry as u8, carry >> u8::BITS);
    }
}
