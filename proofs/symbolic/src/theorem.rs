//! Assumptions, claims and counterexamples.

use std::cell::RefCell;

use crate::circuit::{CIRCUIT, Circuit};
use crate::{Bit, Word};

#[derive(Default)]
struct Theorem {
    name: String,
    our_lane: Option<Word<5>>,
    explain: Vec<Box<dyn FnOnce() -> String>>,
    /// Claims that the code under proof made on the way, such as its `debug_assert`s.
    obligations: Vec<(String, Bit)>,
}

thread_local!(static THEOREM: RefCell<Theorem> = RefCell::default());

/// Runs `body` on a new circuit. Assumptions that contradict each other would prove anything, so
/// this also checks that they can all hold.
pub fn theorem(name: &str, body: impl FnOnce()) {
    CIRCUIT.set(Circuit::new());
    THEOREM.set(Theorem { name: name.to_owned(), ..Theorem::default() });
    body();
    for (claim, holds) in
        THEOREM.with_borrow_mut(|theorem| std::mem::take(&mut theorem.obligations))
    {
        prove(&claim, holds);
    }
    assert!(is_possible(Bit::TRUE), "vacuous: the assumptions of \"{name}\" cannot all hold");
}

/// The number of the lane that this theorem follows. It may be any of the 32.
pub fn our_lane() -> Word<5> {
    THEOREM.with_borrow_mut(|theorem| *theorem.our_lane.get_or_insert_with(Word::unknown))
}

pub fn assume(fact: Bit) {
    CIRCUIT.with_borrow_mut(|circuit| circuit.hold(fact.0));
}

/// Proves a claim, which later ones may then use, or panics with a counterexample.
pub fn prove(claim: &str, holds: Bit) {
    if is_possible(!holds) {
        assume(!holds);
        let Theorem { name, explain, .. } = THEOREM.take();
        let counterexample: String = explain.into_iter().map(|explain| explain()).collect();
        panic!("refuted: {name}\nfalse claim: {claim}\n{counterexample}");
    }
    assume(holds);
}

/// A claim to be proved at the end, once all the assumptions are in.
pub(crate) fn oblige(claim: impl ToString, holds: Bit) {
    THEOREM.with_borrow_mut(|theorem| theorem.obligations.push((claim.to_string(), holds)));
}

/// Adds to the description of a counterexample, with the help of [`witness`].
pub fn explain_with(explain: impl FnOnce() -> String + 'static) {
    THEOREM.with_borrow_mut(|theorem| theorem.explain.push(Box::new(explain)));
}

/// The lowest value that a word has in any counterexample. The word keeps it from then on.
pub fn witness<const N: usize>(word: Word<N>) -> usize {
    word.0.into_iter().rev().fold(0, |number, bit| {
        let is_set = !is_possible(!bit);
        assume(bit.equals(is_set.into()));
        2 * number + usize::from(is_set)
    })
}

fn is_possible(bit: Bit) -> bool {
    CIRCUIT.with_borrow_mut(|circuit| circuit.can_be_true(bit.0))
}
