//! Finds a real fault in release 0.1.8 of the `rangemap` crate, which 0.1.9 mends: an insertion can
//! leave two touching ranges of one value unmerged.
//!
//! `cargo run --example range_map`

use std::ops::RangeInclusive;

use rangemap::RangeInclusiveMap;
use twindeck::ops::{Pair, Search};

/// What can be done to a map.
#[derive(Debug, arbitrary::Arbitrary)]
pub enum Op {
    /// Gives a value to the keys between two others.
    Insert(u8, u8, char),
    /// Asks for a key's value.
    Get(u8),
}

/// The crate's map, beside a slot for each key.
pub struct Maps {
    mine: RangeInclusiveMap<u8, char>,
    plain: [Option<char>; 256],
}

impl Default for Maps {
    fn default() -> Self {
        Self { mine: RangeInclusiveMap::new(), plain: [None; 256] }
    }
}

impl Pair for Maps {
    type Op = Op;

    fn step(&mut self, op: &Op) {
        match *op {
            Op::Insert(a, b, value) => {
                self.mine.insert(a.min(b)..=a.max(b), value);
                self.plain[a.min(b).into()..=a.max(b).into()].fill(Some(value));
            }
            Op::Get(key) => assert_eq!(self.mine.get(&key), self.plain[usize::from(key)].as_ref()),
        }
    }

    fn compare(&self) {
        let mine = Vec::from_iter(self.mine.iter().map(|(keys, &value)| (keys.clone(), value)));
        assert_eq!(mine, merged_ranges(&self.plain));
    }
}

fn merged_ranges(slots: &[Option<char>]) -> Vec<(RangeInclusive<u8>, char)> {
    let (mut ranges, mut start) = (Vec::new(), 0);
    for alike in slots.chunk_by(|a, b| a == b) {
        let keys = start as u8..=(start + alike.len() - 1) as u8;
        ranges.extend(alike[0].map(|value| (keys, value)));
        start += alike.len();
    }
    ranges
}

fn main() -> Result<(), twindeck::CheckError> {
    // In a test this would be one call: `twindeck::ops::check::<Maps>()`.
    let report = Search::<Maps>::new().findings("target/findings").run()?;
    print!("{report}");
    assert!(!report.failing_operations().is_empty(), "the fault should have been found");
    Ok(())
}
