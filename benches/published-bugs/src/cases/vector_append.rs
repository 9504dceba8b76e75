//! im 15.1.0, fixed in its fork imbl 2.0.0: `Vector::append` panics.
//!
//! Sources: <https://github.com/jneem/imbl/issues/33>, and imbl's changelog for 2.0.0.

use std::collections::VecDeque;
use std::mem;

use im::Vector;

#[derive(Debug, arbitrary::Arbitrary, proptest_derive::Arbitrary)]
pub enum Op {
    PushFront(u32),
    PushBack(u32),
    PopFront,
    PopBack,
    Insert(usize, u32),
    Remove(usize),
    Set(usize, u32),
    Get(usize),
    /// Appends a fresh vector of this many elements.
    Append(u8, u32),
    /// Splits the tail off into the spare vector.
    SplitOff(usize),
    AppendSpare,
    SwapSpare,
    Clear,
}

#[derive(Default)]
pub struct Vectors {
    tested: Vector<u32>,
    plain: VecDeque<u32>,
    tested_spare: Vector<u32>,
    plain_spare: VecDeque<u32>,
}

impl crate::Pair for Vectors {
    type Op = Op;

    fn step(&mut self, op: &Op) {
        let Self { tested, plain, tested_spare, plain_spare } = self;
        let len = plain.len();
        match *op {
            Op::PushFront(value) => {
                tested.push_front(value);
                plain.push_front(value);
            }
            Op::PushBack(value) => {
                tested.push_back(value);
                plain.push_back(value);
            }
            Op::PopFront => assert_eq!(tested.pop_front(), plain.pop_front(), "pop_front"),
            Op::PopBack => assert_eq!(tested.pop_back(), plain.pop_back(), "pop_back"),
            Op::Insert(index, value) => {
                tested.insert(index % (len + 1), value);
                plain.insert(index % (len + 1), value);
            }
            Op::Remove(_) | Op::Set(..) if len == 0 => {}
            Op::Remove(index) => {
                assert_eq!(Some(tested.remove(index % len)), plain.remove(index % len), "remove")
            }
            Op::Set(index, value) => assert_eq!(
                tested.set(index % len, value),
                mem::replace(&mut plain[index % len], value),
                "set"
            ),
            Op::Get(index) => {
                assert_eq!(tested.get(index % (len + 1)), plain.get(index % (len + 1)), "get")
            }
            Op::Append(count, first) => {
                let items = (0..u32::from(count)).map(|offset| first.wrapping_add(offset));
                tested.append(items.clone().collect());
                plain.extend(items);
            }
            Op::SplitOff(index) => {
                *tested_spare = tested.split_off(index % (len + 1));
                *plain_spare = plain.split_off(index % (len + 1));
            }
            Op::AppendSpare => {
                tested.append(mem::take(tested_spare));
                plain.append(plain_spare);
            }
            Op::SwapSpare => {
                mem::swap(tested, tested_spare);
                mem::swap(plain, plain_spare);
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
