//! Some operations turn all the lanes into one plain `bool` or number, which cannot be unknown. An
//! assertion gets the answer that it expects, and a theorem may supply the answers for one place in
//! the code. Any other use is unsupported, which says nothing of whether the code is right.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::panic::Location;

use crate::theorem::oblige;
use crate::{Bit, Byte};

/// It asks whether two bitmasks are equal. The answer is 1 if they are, and 0 if not.
pub const COMPARISON: &str = "a branch on `to_bitmask`";
/// It asks for the largest lane of a vector, and shows our lane.
pub const REDUCE_MAX: &str = "`reduce_max`";

#[derive(Default)]
struct Script {
    operation: &'static str,
    answers: VecDeque<u64>,
    asker: Option<Location<'static>>,
    asked: Vec<Byte>,
}

thread_local! {
    static SCRIPT: RefCell<Script> = RefCell::default();
    /// While an assertion runs, this has each operation in it, and what that claims of our lane.
    static ASSERTED: RefCell<Option<Vec<(&'static str, Bit)>>> = RefCell::default();
}

/// Runs `code` with these answers to an `operation`, and gives what it asked about each time.
pub fn with_answers<T>(
    operation: &'static str,
    answers: &[u64],
    code: impl FnOnce() -> T,
) -> (T, Vec<Byte>) {
    SCRIPT.set(Script { operation, answers: answers.to_vec().into(), ..Script::default() });
    (code(), SCRIPT.take().asked)
}

/// What was asked about last.
pub fn latest_asked() -> Option<Byte> {
    SCRIPT.with_borrow(|script| script.asked.last().copied())
}

#[track_caller]
pub(crate) fn ask(operation: &str, about: Byte) -> u64 {
    let asker = *Location::caller();
    let answer = SCRIPT.with_borrow_mut(|script| {
        // A second place in the code would take answers that are meant for the first.
        if script.operation != operation || *script.asker.get_or_insert(asker) != asker {
            return None;
        }
        script.asked.push(about);
        script.answers.pop_front()
    });
    let Some(answer) = answer else { unsupported(operation) };
    answer
}

/// Runs one of the code's own assertions. The theorem must then prove it for our lane.
#[track_caller]
pub fn assertion(condition: impl FnOnce() -> bool) {
    let name = format!("the assertion at {}", Location::caller());
    ASSERTED.set(Some(Vec::new()));
    let holds = condition();
    let claims = ASSERTED.take().unwrap_or_default();
    // It wants something of some lane and not of each, and one lane cannot show that.
    if !holds && let Some((operation, _)) = claims.last() {
        unsupported(operation);
    }
    oblige(name, Bit::from(holds) & Bit::all(claims.into_iter().map(|(_, claim)| claim)));
}

/// Whether an assertion is running. If so, it takes this claim about our lane to hold in every lane.
pub(crate) fn is_asserted(operation: &'static str, claim: Bit) -> bool {
    ASSERTED.with_borrow_mut(|claims| {
        claims.as_mut().map(|claims| claims.push((operation, claim))).is_some()
    })
}

/// Ends a theorem that the stand-in can neither prove nor refute.
#[track_caller]
pub fn unsupported(operation: &str) -> ! {
    panic!("unsupported: {operation}\nThe proofs cannot follow this, so it may be right or wrong.")
}
