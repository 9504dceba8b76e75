//! rb_tree 0.3.2, fixed in 0.3.3 and 0.4.0: `remove` panics while it rebalances the tree.
//!
//! Sources: <https://github.com/dbyr/rb_tree/issues/3> and
//! <https://github.com/dbyr/rb_tree/issues/5>.

use std::collections::BTreeMap;

use rb_tree::RBMap;

#[derive(Debug, arbitrary::Arbitrary, proptest_derive::Arbitrary)]
pub enum Op {
    Insert(u16, u8),
    Remove(u16),
    Get(u16),
    Update(u16, u8),
    OrInsert(u16, u8),
    PopFirst,
    PopLast,
    Peek,
    RetainBelow(u8),
    Clear,
}

pub struct Maps {
    tested: RBMap<u16, u8>,
    plain: BTreeMap<u16, u8>,
}

impl Default for Maps {
    fn default() -> Self {
        Self { tested: RBMap::new(), plain: BTreeMap::new() }
    }
}

impl crate::Pair for Maps {
    type Op = Op;

    fn step(&mut self, op: &Op) {
        let Self { tested, plain } = self;
        match *op {
            Op::Insert(key, value) => assert_eq!(
                tested.insert(key, value).map(|(_, old)| old),
                plain.insert(key, value),
                "insert"
            ),
            Op::Remove(key) => assert_eq!(tested.remove(&key), plain.remove(&key), "remove"),
            Op::Get(key) => assert_eq!(tested.get(&key), plain.get(&key), "get"),
            Op::Update(key, value) => {
                let replace = |slot: &mut u8| std::mem::replace(slot, value);
                assert_eq!(
                    tested.get_mut(&key).map(replace),
                    plain.get_mut(&key).map(replace),
                    "get_mut"
                );
            }
            Op::OrInsert(key, value) => assert_eq!(
                tested.entry(key).or_insert(value),
                plain.entry(key).or_insert(value),
                "or_insert"
            ),
            Op::PopFirst => assert_eq!(tested.pop_pair(), plain.pop_first(), "pop_pair"),
            Op::PopLast => assert_eq!(tested.pop_pair_back(), plain.pop_last(), "pop_pair_back"),
            Op::Peek => {
                assert_eq!(tested.peek_pair(), plain.first_key_value(), "peek_pair");
                assert_eq!(tested.peek_pair_back(), plain.last_key_value(), "peek_pair_back");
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
        assert!(self.tested.iter().eq(&self.plain), "contents");
    }
}

/// This is the example from the first issue.
pub fn witness() -> Vec<Op> {
    (17..=28).map(|key| Op::Insert(key, 0)).chain([Op::Remove(27), Op::Remove(26)]).collect()
}
