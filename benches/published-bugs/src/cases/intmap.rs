//! intmap 3.0.1, fixed in 3.1.0: an entry inserted into a map that was emptied cannot be looked up.
//!
//! Sources: <https://github.com/JesperAxelsson/rust-intmap/issues/85>, and the crate's changelog
//! for 3.1.0.

use std::collections::BTreeMap;

use intmap::{Entry, IntMap};

#[derive(Debug, arbitrary::Arbitrary, proptest_derive::Arbitrary)]
pub enum Op {
    Insert(u16, u8),
    InsertChecked(u16, u8),
    Remove(u16),
    Get(u16),
    Contains(u16),
    Update(u16, u8),
    EntryInsert(u16, u8),
    EntryRemove(u16),
    RetainBelow(u8),
    Clear,
}

#[derive(Default)]
pub struct Maps {
    tested: IntMap<u16, u8>,
    plain: BTreeMap<u16, u8>,
}

impl crate::Pair for Maps {
    type Op = Op;

    fn step(&mut self, op: &Op) {
        let Self { tested, plain } = self;
        match *op {
            Op::Insert(key, value) => {
                assert_eq!(tested.insert(key, value), plain.insert(key, value), "insert")
            }
            Op::InsertChecked(key, value) => {
                assert_eq!(
                    tested.insert_checked(key, value),
                    !plain.contains_key(&key),
                    "insert_checked"
                );
                plain.entry(key).or_insert(value);
            }
            Op::Remove(key) => assert_eq!(tested.remove(key), plain.remove(&key), "remove"),
            Op::Get(key) => assert_eq!(tested.get(key), plain.get(&key), "get"),
            Op::Contains(key) => {
                assert_eq!(tested.contains_key(key), plain.contains_key(&key), "contains_key")
            }
            Op::Update(key, value) => {
                let replace = |slot: &mut u8| std::mem::replace(slot, value);
                assert_eq!(
                    tested.get_mut(key).map(replace),
                    plain.get_mut(&key).map(replace),
                    "get_mut"
                );
            }
            Op::EntryInsert(key, value) => {
                let old = match tested.entry(key) {
                    Entry::Occupied(mut entry) => Some(entry.insert(value)),
                    Entry::Vacant(entry) => {
                        entry.insert(value);
                        None
                    }
                };
                assert_eq!(old, plain.insert(key, value), "insert by entry");
            }
            Op::EntryRemove(key) => {
                let old = match tested.entry(key) {
                    Entry::Occupied(entry) => Some(entry.remove()),
                    Entry::Vacant(_) => None,
                };
                assert_eq!(old, plain.remove(&key), "remove by entry");
            }
            Op::RetainBelow(limit) => {
                tested.retain(|_, value| *value < limit);
                plain.retain(|_, value| *value < limit);
            }
            Op::Clear => {
                tested.clear();
                plain.clear();
            }
        }
    }

    fn compare(&self) {
        assert_eq!(self.tested.len(), self.plain.len(), "len");
        let mut entries: Vec<_> = self.tested.iter().collect();
        entries.sort_unstable();
        assert!(
            entries.into_iter().eq(self.plain.iter().map(|(key, value)| (*key, value))),
            "contents"
        );
    }
}

/// This is the example from the issue.
pub fn witness() -> Vec<Op> {
    vec![Op::Insert(65, 0), Op::Remove(65), Op::EntryInsert(65, 1), Op::Contains(65)]
}
