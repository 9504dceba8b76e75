//! The check: gives a fresh pair one run of operations, under the watchdog.

use std::sync::Arc;

use super::pair::{KindId, PlainPair};
use crate::diff::isolate::{Loss, NoOutcome, Role, Watch, protect};
use crate::model::{Call, InPlay, Operation, Verdict};

/// A run that went wrong.
#[derive(Clone)]
pub(super) struct Fault {
    /// Those that had been started.
    pub operations: Vec<Operation>,
    pub call: Call,
    pub cause: NoOutcome,
}

impl Fault {
    fn new(run: &[Operation], call: Call, cause: NoOutcome) -> Self {
        let started = match call {
            Call::Default => 0,
            Call::Step(count) | Call::Compare(count) => count,
            Call::Drop => run.len(),
        };
        Self { operations: run[..started].to_vec(), call, cause }
    }

    /// A panic is how a pair tells of a difference.
    pub fn verdict(&self) -> Verdict {
        match self.cause {
            NoOutcome::Panic(_) => Verdict::WA,
            NoOutcome::Crash(..) => Verdict::RE,
            _ => Verdict::TLE,
        }
    }
}

impl From<Loss> for Fault {
    fn from(Loss { in_play, cause, .. }: Loss) -> Self {
        let InPlay::Operations(run, call) = in_play else { unreachable!("a pair plays no game") };
        Self::new(&run, call, cause)
    }
}

/// When the contents are compared, besides at the end.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Comparing {
    /// The operations alone decide that, so a replay makes just the same calls as the search did.
    AtDoublings,
    AtEveryStep,
}

/// Gives the kind of each operation that was done.
pub(super) fn play(
    pair: &PlainPair,
    run: &[Operation],
    comparing: Comparing,
) -> Result<Vec<KindId>, Fault> {
    let (watch, shared) = (Watch::of_this_thread(), Arc::<[Operation]>::from(run));
    let in_play = |call| InPlay::Operations(shared.clone(), call);
    let (mut call, mut both, mut kinds) = (Call::Default, None, Vec::with_capacity(run.len()));
    let played = protect(Role::Checked(0), in_play(call), || {
        let mut go_on_to = |next| {
            call = next;
            watch.as_ref().inspect(|watch| watch.go_on_to(next));
        };
        let both = both.insert((pair.default)());
        for (count, operation) in (1..).zip(run) {
            go_on_to(Call::Step(count));
            kinds.extend(both.step(operation));
            let is_due = comparing == Comparing::AtEveryStep || count.is_power_of_two();
            if is_due && count < run.len() {
                go_on_to(Call::Compare(count));
                both.compare();
            }
        }
        go_on_to(Call::Compare(run.len()));
        both.compare();
    });
    // A broken structure may panic again when it is dropped, which would abort an unwinding thread.
    let dropped = protect(Role::Checked(0), in_play(Call::Drop), || drop(both));
    played.map_err(|cause| Fault::new(run, call, cause))?;
    dropped.map_err(|cause| Fault::new(run, Call::Drop, cause))?;
    Ok(kinds)
}

/// The same for a run that has failed before. A structure may draw random numbers of its own, as a
/// hash table does, so a short run is played many times before it is taken to pass.
pub(super) fn play_until_it_fails(
    pair: &PlainPair,
    run: &[Operation],
) -> Result<Vec<KindId>, Fault> {
    const MAX_PLAYS: usize = 100;
    const MAX_OPERATIONS: usize = 20_000;
    for _ in 1..MAX_PLAYS.min(MAX_OPERATIONS / run.len().max(1)) {
        play(pair, run, Comparing::AtDoublings)?;
    }
    play(pair, run, Comparing::AtDoublings)
}

/// Guards a call of the user's `Arbitrary` or `Debug`, whose panic must not lose a finding.
pub(super) fn outside_a_run<T>(call: impl FnOnce() -> T) -> Result<T, NoOutcome> {
    protect(Role::Checked(0), InPlay::Operations(Arc::default(), Call::Default), call)
}
