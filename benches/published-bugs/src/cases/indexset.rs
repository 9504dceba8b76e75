//! indexset 0.4.0, fixed in 0.4.1: inserting a duplicate into a full node leaves the index of
//! positions stale.
//!
//! Sources: <https://github.com/lucidarium-systems/indexset/pull/12>, and the crate's changelog for
//! 0.4.1.

use indexset::BTreeSet;

#[derive(Debug, arbitrary::Arbitrary, proptest_derive::Arbitrary)]
pub enum Op {
    Insert(u16),
    Remove(u16),
    Contains(u16),
    GetIndex(usize),
    PopIndex(usize),
    Rank(u16),
    PopFirst,
    PopLast,
    FirstLast,
    Append(Vec<u16>),
    Clear,
}

#[derive(Default)]
pub struct Sets {
    tested: BTreeSet<u16>,
    /// This is kept sorted.
    plain: Vec<u16>,
}

fn insert_sorted(values: &mut Vec<u16>, value: u16) -> bool {
    let Err(index) = values.binary_search(&value) else { return false };
    values.insert(index, value);
    true
}

impl crate::Pair for Sets {
    type Op = Op;

    fn step(&mut self, op: &Op) {
        let Self { tested, plain } = self;
        let len = plain.len();
        match *op {
            Op::Insert(value) => {
                assert_eq!(tested.insert(value), insert_sorted(plain, value), "insert")
            }
            Op::Remove(value) => {
                let removed = plain.binary_search(&value).map(|index| plain.remove(index));
                assert_eq!(tested.remove(&value), removed.is_ok(), "remove");
            }
            Op::Contains(value) => {
                assert_eq!(tested.contains(&value), plain.binary_search(&value).is_ok(), "contains")
            }
            Op::GetIndex(index) => assert_eq!(
                tested.get_index(index % (len + 1)),
                plain.get(index % (len + 1)),
                "get_index"
            ),
            Op::PopIndex(_) if len == 0 => {}
            Op::PopIndex(index) => {
                assert_eq!(tested.pop_index(index % len), plain.remove(index % len), "pop_index")
            }
            Op::Rank(value) => assert_eq!(
                tested.rank(&value),
                plain.partition_point(|&other| other < value),
                "rank"
            ),
            Op::PopFirst => {
                assert_eq!(tested.pop_first(), (len > 0).then(|| plain.remove(0)), "pop_first")
            }
            Op::PopLast => assert_eq!(tested.pop_last(), plain.pop(), "pop_last"),
            Op::FirstLast => assert_eq!(
                (tested.first(), tested.last()),
                (plain.first(), plain.last()),
                "first and last"
            ),
            Op::Append(ref values) => {
                tested.append(&mut values.iter().copied().collect());
                for &value in values {
                    insert_sorted(plain, value);
                }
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

/// Fills a node, inserts a duplicate, and asks for a position in the node's upper half.
pub fn witness() -> Vec<Op> {
    const NODE_SIZE: u16 = 1024;
    (0..NODE_SIZE).map(Op::Insert).chain([Op::Insert(0), Op::GetIndex(1000)]).collect()
}
