//! `OrdMap` against `BTreeMap`. The parent module chooses the release. It may also switch off a
//! query with a known shallow bug, so that a deeper one can be measured.

use std::collections::BTreeMap;

use super::{CHECK_NEIGHBOURS, OrdMap, RANGES, Ranges};

#[derive(Debug, arbitrary::Arbitrary, proptest_derive::Arbitrary)]
pub enum Op {
    Insert(u16, u8),
    Remove(u16),
    Get(u16),
    GetPrev(u16),
    GetNext(u16),
    Range(u16, u16),
    MinMax,
    Snapshot,
    DiffSnapshot,
    Clear,
}

#[derive(Default)]
pub struct Maps {
    tested: OrdMap<u16, u8>,
    plain: BTreeMap<u16, u8>,
    tested_snapshot: OrdMap<u16, u8>,
    plain_snapshot: BTreeMap<u16, u8>,
}

impl crate::Pair for Maps {
    type Op = Op;

    fn step(&mut self, op: &Op) {
        let Self { tested, plain, tested_snapshot, plain_snapshot } = self;
        match *op {
            Op::Insert(key, value) => {
                assert_eq!(tested.insert(key, value), plain.insert(key, value), "insert")
            }
            Op::Remove(key) => assert_eq!(tested.remove(&key), plain.remove(&key), "remove"),
            Op::Get(key) => assert_eq!(tested.get(&key), plain.get(&key), "get"),
            Op::GetPrev(_) | Op::GetNext(_) if !CHECK_NEIGHBOURS => {}
            Op::GetPrev(key) => {
                assert_eq!(tested.get_prev(&key), plain.range(..=key).next_back(), "get_prev")
            }
            Op::GetNext(key) => {
                assert_eq!(tested.get_next(&key), plain.range(key..).next(), "get_next")
            }
            Op::Range(a, b) => match RANGES {
                Ranges::Closed => {
                    let keys = a.min(b)..=a.max(b);
                    assert!(tested.range(keys.clone()).eq(plain.range(keys)), "range");
                }
                Ranges::From => assert!(tested.range(a..).eq(plain.range(a..)), "range"),
                Ranges::Unchecked => {}
            },
            Op::MinMax => {
                assert_eq!(
                    tested.get_min().map(|(key, value)| (key, value)),
                    plain.first_key_value(),
                    "min"
                );
                assert_eq!(
                    tested.get_max().map(|(key, value)| (key, value)),
                    plain.last_key_value(),
                    "max"
                );
            }
            Op::Snapshot => (*tested_snapshot, *plain_snapshot) = (tested.clone(), plain.clone()),
            Op::DiffSnapshot => {
                let changed = plain
                    .iter()
                    .filter(|(key, value)| plain_snapshot.get(key) != Some(value))
                    .count();
                let removed = plain_snapshot.keys().filter(|key| !plain.contains_key(key)).count();
                assert_eq!(tested_snapshot.diff(tested).count(), changed + removed, "diff");
            }
            Op::Clear => {
                tested.clear();
                plain.clear();
            }
        }
    }

    fn compare(&self) {
        assert_eq!(self.tested.len(), self.plain.len(), "len");
        assert!(self.tested.iter().eq(self.plain.iter()), "contents");
    }
}
