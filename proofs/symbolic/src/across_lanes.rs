//! `to_bitmask` and `reduce_max` look at every lane, and we follow only one. So a theorem supplies
//! their answers, and then proves something of what they were asked about.

use std::cell::RefCell;
use std::collections::VecDeque;

use crate::Byte;

thread_local! {
    static ANSWERS: RefCell<VecDeque<u64>> = RefCell::default();
    static ASKED: RefCell<Vec<Byte>> = RefCell::default();
}

/// Runs `code` with these answers, and gives our lane of each vector or mask that it asked about.
pub fn with_answers<T>(answers: &[u64], code: impl FnOnce() -> T) -> (T, Vec<Byte>) {
    ANSWERS.set(answers.iter().copied().collect());
    let result = code();
    assert!(ANSWERS.take().is_empty(), "refuted: the code looks across the lanes too few times");
    (result, ASKED.take())
}

/// Our lane of what was asked about last.
pub fn latest_asked() -> Byte {
    ASKED.with_borrow(|asked| *asked.last().expect("something has been asked"))
}

pub(crate) fn ask(lane: Byte) -> u64 {
    ASKED.with_borrow_mut(|asked| asked.push(lane));
    ANSWERS
        .with_borrow_mut(VecDeque::pop_front)
        .expect("refuted: the code looks across the lanes too often")
}
