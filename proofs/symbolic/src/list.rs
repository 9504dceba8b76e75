//! A list whose length and items may be unknown. It is a function from index to item, so a long one
//! costs no more than a short one.

use std::cell::RefCell;
use std::rc::Rc;

use crate::{Bit, Byte, Word, assume, witness};

#[derive(Clone)]
pub struct List {
    pub len: Byte,
    item: Rc<dyn Fn(Byte) -> Byte>,
}

/// Any function whose values are all `allowed`: equal arguments give equal values.
pub fn unknown_function<const N: usize>(allowed: impl Fn(Byte) -> Bit) -> impl Fn(Word<N>) -> Byte {
    let calls = RefCell::new(Vec::<(Word<N>, Byte)>::new());
    move |argument| {
        let calls = &mut *calls.borrow_mut();
        if let Some(&(_, value)) = calls.iter().find(|(earlier, _)| *earlier == argument) {
            return value;
        }
        let value = Byte::unknown();
        assume(allowed(value));
        for &(earlier, its_value) in calls.iter() {
            assume(argument.is(earlier).implies(value.is(its_value)));
        }
        calls.push((argument, value));
        value
    }
}

impl List {
    fn new(len: Byte, item: impl Fn(Byte) -> Byte + 'static) -> Self {
        Self { len, item: Rc::new(item) }
    }

    pub fn of(items: &[u8]) -> Self {
        let items: Vec<Byte> = items.iter().map(|&item| usize::from(item).into()).collect();
        Self::new(items.len().into(), move |index| index.look_up(items.iter().copied(), 0.into()))
    }

    /// Any list of up to `max_len` items from 1 to `highest`.
    pub fn unknown(max_len: usize, highest: usize) -> Self {
        let len = Byte::unknown();
        assume(len.is_at_most(max_len));
        Self::new(len, unknown_function(move |item| (item - 1).is_below(highest)))
    }

    /// Past the end, it is rubbish.
    pub fn at(&self, index: impl Into<Byte>) -> Byte {
        (self.item)(index.into())
    }

    pub fn is_empty(&self) -> Bit {
        self.len.is(0)
    }

    pub fn slice(&self, start: Byte, len: Byte) -> Self {
        let whole = self.clone();
        Self::new(len, move |index| whole.at(start + index))
    }

    /// Gives the first item in any case.
    pub fn pop_front_if(&mut self, condition: Bit) -> Byte {
        let (first, popped) = (self.at(0), condition.pick(1, 0));
        *self = self.slice(popped, self.len - popped);
        first
    }

    pub fn push_if(&mut self, condition: Bit, item: Byte) {
        let old = self.clone();
        let len = old.len + condition.pick(1, 0);
        *self = Self::new(len, move |index| index.is(old.len).pick(item, old.at(index)));
    }

    /// It compares one unknown index, which stands for each. So it may be proved, but never assumed.
    pub fn equals(&self, other: &Self) -> Bit {
        let index = Byte::unknown();
        self.len.is(other.len)
            & index.is_below(self.len).implies(self.at(index).is(other.at(index)))
    }

    /// The items, if they were worked out from known ones alone.
    pub fn known(&self) -> Option<Vec<u8>> {
        (0..self.len.known()?).map(|index| Some(self.at(index).known()? as u8)).collect()
    }

    /// The items in a counterexample.
    pub fn witness(&self) -> Vec<u8> {
        (0..witness(self.len)).map(|index| witness(self.at(index)) as u8).collect()
    }
}
