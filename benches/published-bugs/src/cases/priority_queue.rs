//! priority-queue 1.3.0, fixed in 1.3.1: changing priorities puts a `DoublePriorityQueue` out of
//! order.
//!
//! Source: <https://github.com/garro95/priority-queue/issues/42>.

use std::collections::BTreeMap;

use priority_queue::DoublePriorityQueue;

#[derive(Debug, arbitrary::Arbitrary, proptest_derive::Arbitrary)]
pub enum Op {
    Push(u8, u16),
    PushIncrease(u8, u16),
    PushDecrease(u8, u16),
    ChangePriority(u8, u16),
    GetPriority(u8),
    Remove(u8),
    PopMin,
    PopMax,
    Peek,
    Clear,
}

#[derive(Default)]
pub struct Queues {
    tested: DoublePriorityQueue<u8, u16>,
    /// This maps each item to its priority.
    plain: BTreeMap<u8, u16>,
}

/// Checks a popped entry and removes it from the map. Any item with the expected priority will do.
fn check_popped(popped: Option<(u8, u16)>, expected: Option<u16>, plain: &mut BTreeMap<u8, u16>) {
    assert_eq!(popped.map(|(_, priority)| priority), expected, "popped priority");
    assert_eq!(popped.and_then(|(item, _)| plain.remove(&item)), expected, "popped item");
}

impl crate::Pair for Queues {
    type Op = Op;

    fn step(&mut self, op: &Op) {
        let Self { tested, plain } = self;
        match *op {
            Op::Push(item, priority) => {
                assert_eq!(tested.push(item, priority), plain.insert(item, priority), "push")
            }
            Op::PushIncrease(item, priority) => {
                tested.push_increase(item, priority);
                plain.entry(item).and_modify(|old| *old = priority.max(*old)).or_insert(priority);
            }
            Op::PushDecrease(item, priority) => {
                tested.push_decrease(item, priority);
                plain.entry(item).and_modify(|old| *old = priority.min(*old)).or_insert(priority);
            }
            Op::ChangePriority(item, priority) => {
                let expected = plain.get_mut(&item).map(|old| std::mem::replace(old, priority));
                assert_eq!(tested.change_priority(&item, priority), expected, "change_priority");
            }
            Op::GetPriority(item) => {
                assert_eq!(tested.get_priority(&item), plain.get(&item), "get_priority")
            }
            Op::Remove(item) => {
                assert_eq!(tested.remove(&item), plain.remove_entry(&item), "remove")
            }
            Op::PopMin => check_popped(tested.pop_min(), plain.values().min().copied(), plain),
            Op::PopMax => check_popped(tested.pop_max(), plain.values().max().copied(), plain),
            Op::Peek => {
                assert_eq!(
                    tested.peek_min().map(|(_, priority)| priority),
                    plain.values().min(),
                    "peek_min"
                );
                assert_eq!(
                    tested.peek_max().map(|(_, priority)| priority),
                    plain.values().max(),
                    "peek_max"
                );
            }
            Op::Clear => {
                tested.clear();
                plain.clear();
            }
        }
    }

    fn compare(&self) {
        assert_eq!(self.tested.len(), self.plain.len(), "len");
        let contents: BTreeMap<_, _> =
            self.tested.iter().map(|(item, priority)| (*item, *priority)).collect();
        assert_eq!(contents, self.plain, "contents");
    }
}

/// Lowers the greatest priority below all the others, and then asks for both ends.
pub fn witness() -> Vec<Op> {
    let pushes = [Op::Push(0, 10), Op::Push(1, 50), Op::Push(2, 20), Op::Push(3, 30)];
    pushes.into_iter().chain([Op::ChangePriority(1, 0), Op::Peek]).collect()
}
