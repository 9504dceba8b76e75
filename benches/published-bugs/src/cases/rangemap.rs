//! rangemap 0.1.8, fixed in 0.1.9: touching ranges with the same value are not always joined.
//!
//! Sources: jeffparsons/rangemap 24, and the crate's changelog for 0.1.9.

use rangemap::RangeInclusiveMap;

const KEYS: usize = 1 << u8::BITS;

#[derive(Debug, arbitrary::Arbitrary, proptest_derive::Arbitrary)]
pub enum Op {
    Insert(u8, u8, u8),
    Remove(u8, u8),
    Get(u8),
}

pub struct Maps {
    tested: RangeInclusiveMap<u8, u8>,
    /// This has one slot for each key.
    plain: Vec<Option<u8>>,
}

impl Default for Maps {
    fn default() -> Self {
        Self { tested: RangeInclusiveMap::new(), plain: vec![None; KEYS] }
    }
}

impl crate::Pair for Maps {
    type Op = Op;

    fn step(&mut self, op: &Op) {
        let Self { tested, plain } = self;
        match *op {
            Op::Insert(a, b, value) => {
                tested.insert(a.min(b)..=a.max(b), value);
                plain[a.min(b) as usize..=a.max(b) as usize].fill(Some(value));
            }
            Op::Remove(a, b) => {
                tested.remove(a.min(b)..=a.max(b));
                plain[a.min(b) as usize..=a.max(b) as usize].fill(None);
            }
            Op::Get(key) => assert_eq!(tested.get(&key).copied(), plain[key as usize], "get"),
        }
    }

    fn compare(&self) {
        let (mut runs, mut start) = (vec![], 0);
        for run in self.plain.chunk_by(|a, b| a == b) {
            if let Some(value) = run[0] {
                runs.push((start as u8..=(start + run.len() - 1) as u8, value));
            }
            start += run.len();
        }
        assert!(
            self.tested.iter().map(|(keys, value)| (keys.clone(), *value)).eq(runs),
            "contents"
        );
    }
}
