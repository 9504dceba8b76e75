//! A run as a fuzzer's bytes. Any bytes decode, and to the same operations' bytes in every release.
//!
//! An input is a list of records. A byte from 1 to 254 comes before an operation of that many bytes,
//! and a 255 before a length of two bytes and a longer one.
//! A 0 comes before a count of further operations, which go on as the last two did. That lets an
//! input of libFuzzer's usual 4,096 bytes hold a run of thousands.

use crate::model::Operation;

const GO_ON: u8 = 0;
const LONG: u8 = u8::MAX;
/// It is part of the format, so it does not follow the search's longest run.
const MAX_OPERATIONS: usize = 8192;

pub(super) fn decode(mut bytes: &[u8]) -> Vec<Operation> {
    let mut run = Vec::new();
    while run.len() < MAX_OPERATIONS {
        let (length, rest) = match *bytes {
            [] | [_] => break,
            [GO_ON, count, ref rest @ ..] => {
                (0..count).for_each(|_| run.extend(next_after(&run)));
                bytes = rest;
                continue;
            }
            [LONG, low, high, ref rest @ ..] => (u16::from_le_bytes([low, high]), rest),
            [length, ref rest @ ..] => (length.into(), rest),
        };
        let operation;
        (operation, bytes) = rest.split_at(rest.len().min(length.into()));
        run.push(operation.into());
    }
    run.truncate(MAX_OPERATIONS);
    run
}

/// As many operations as fit.
pub(super) fn encode(run: &[Operation], max_size: usize) -> Vec<u8> {
    let (mut bytes, mut at) = (Vec::new(), 0);
    while at < run.len() {
        let goes_on = |&next: &usize| next_after(&run[..next]).as_ref() == Some(&run[next]);
        let count = (at..run.len()).take(u8::MAX.into()).take_while(goes_on).count();
        let record = match u8::try_from(run[at].len()) {
            _ if count > 0 => vec![GO_ON, count as u8],
            Ok(length) if ![GO_ON, LONG].contains(&length) => [&[length], &run[at][..]].concat(),
            _ => [&[LONG], &(run[at].len() as u16).to_le_bytes()[..], &run[at]].concat(),
        };
        if bytes.len() + record.len() > max_size {
            break;
        }
        bytes.extend(record);
        at += count.max(1);
    }
    bytes
}

/// Twice the last operation less the one before, as numbers that have their low byte first.
fn next_after(run: &[Operation]) -> Option<Operation> {
    let [before, last] = run.last_chunk()?;
    let mut carry = 0;
    let next = before.iter().zip(&last[..]).map(|(&before, &last)| {
        let sum = carry + 2 * i32::from(last) - i32::from(before);
        carry = sum >> u8::BITS;
        sum as u8
    });
    Some(next.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_inputs_keep_their_meaning() {
        let run = |operations: &[&[u8]]| {
            Vec::from_iter(operations.iter().map(|&bytes| Operation::from(bytes)))
        };
        let counting = run(&[&[9, 250, 0], &[9, 253, 0], &[9, 0, 1], &[9, 3, 1], &[7]]);
        let bytes = [3, 9, 250, 0, 3, 9, 253, 0, 0, 2, 1, 7];
        assert_eq!(decode(&bytes), counting);
        assert_eq!(encode(&counting, 100), bytes);
        assert_eq!(decode(&encode(&counting, 11)), counting[..4]);
        let long = [&[255, 44, 1], &[7; 300][..], &[255, 0, 0]].concat();
        assert_eq!((decode(&long), encode(&decode(&long), 400)), (run(&[&[7; 300], &[]]), long));
        assert_eq!(decode(&[0, 5, 200, 1, 2]), run(&[&[1, 2]]));
        assert_eq!(decode(&[&[1, 1, 1, 2], &[0, 255].repeat(50)[..]].concat()).len(), 8192);
    }
}
