//! heapless 0.9.1, fixed in 0.9.4: `IndexMap::truncate` leaves the map inconsistent.
//!
//! Sources: <https://github.com/rust-embedded/heapless/issues/674>, and the crate's changelog for
//! 0.9.4.

use heapless::index_map::FnvIndexMap;

const CAPACITY: usize = 16;

#[derive(Debug, arbitrary::Arbitrary, proptest_derive::Arbitrary)]
pub enum Op {
    Insert(u8, u8),
    SwapRemove(u8),
    Get(u8),
    GetIndex(usize),
    RetainBelow(u8),
    Truncate(usize),
    Clear,
}

#[derive(Default)]
pub struct Maps {
    tested: FnvIndexMap<u8, u8, CAPACITY>,
    plain: Vec<(u8, u8)>,
}

fn position(entries: &[(u8, u8)], key: u8) -> Option<usize> {
    entries.iter().position(|entry| entry.0 == key)
}

impl crate::Pair for Maps {
    type Op = Op;

    fn step(&mut self, op: &Op) {
        let Self { tested, plain } = self;
        let len = plain.len();
        match *op {
            Op::Insert(key, value) => {
                let expected = match position(plain, key) {
                    Some(index) => Ok(Some(std::mem::replace(&mut plain[index].1, value))),
                    None if len == CAPACITY => Err((key, value)),
                    None => {
                        plain.push((key, value));
                        Ok(None)
                    }
                };
                assert_eq!(tested.insert(key, value), expected, "insert");
            }
            Op::SwapRemove(key) => {
                let expected = position(plain, key).map(|index| plain.swap_remove(index).1);
                assert_eq!(tested.swap_remove(&key), expected, "swap_remove");
            }
            Op::Get(key) => assert_eq!(
                tested.get(&key),
                position(plain, key).map(|index| &plain[index].1),
                "get"
            ),
            Op::GetIndex(index) => {
                let index = index % (len + 1);
                assert_eq!(
                    tested.get_index(index),
                    plain.get(index).map(|(key, value)| (key, value)),
                    "get_index"
                );
            }
            Op::RetainBelow(limit) => {
                tested.retain(|_, value| *value < limit);
                plain.retain(|&(_, value)| value < limit);
            }
            Op::Truncate(kept) => {
                tested.truncate(kept % (len + 1));
                plain.truncate(kept % (len + 1));
            }
            Op::Clear => {
                tested.clear();
                plain.clear();
            }
        }
    }

    fn compare(&self) {
        assert!(
            self.tested.iter().map(|(key, value)| (*key, *value)).eq(self.plain.iter().copied()),
            "contents"
        );
    }
}
