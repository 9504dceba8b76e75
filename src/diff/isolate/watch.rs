//! Lets one thread see what another is playing, in case that engine hangs or dies.

use std::cell::Cell;
use std::sync::atomic::{AtomicI32, AtomicU64, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::model::{Case, Game};

/// The part that an engine plays in a run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Role {
    /// The engine that is taken as right.
    Baseline,
    /// One of those that are checked against it, by its index.
    Checked(usize),
    /// A program that is held to the baseline's outcomes alone.
    Reference,
    /// One that is not being compared, such as the scout in a search.
    #[default]
    Helper,
}

/// How an engine tried to end the process.
#[derive(Clone, Copy)]
pub(crate) enum Crash {
    Exit,
    Signal(i32),
}

/// Signals are positive, and 0 stands for no crash.
pub(super) const EXIT_CODE: i32 = -1;

/// What one thread is playing.
#[derive(Default)]
pub(crate) struct Watch {
    latest: Mutex<(Role, Vec<Case<()>>)>,
    /// Goes up when a play starts and when it ends, so it is odd during one.
    ticks: AtomicU64,
    /// Whether an engine that kills the process from this thread is held for a report.
    pub(super) holds_the_dying: bool,
    /// A [`Crash`] in the form that a signal handler can store.
    pub(super) crash: AtomicI32,
}

thread_local! {
    static OF_THIS_THREAD: Cell<Option<&'static Watch>> = const { Cell::new(None) };
}

impl Watch {
    /// It is never freed, since a signal handler reads it and can hold no lock or count.
    pub fn new(holds_the_dying: bool) -> &'static Self {
        Box::leak(Box::new(Self { holds_the_dying, ..Self::default() }))
    }

    /// Follows the calling thread's plays from now on.
    pub fn follow_this_thread(&'static self) {
        OF_THIS_THREAD.set(Some(self));
    }

    pub(super) fn of_this_thread() -> Option<&'static Self> {
        OF_THIS_THREAD.get()
    }

    pub(super) fn start_play<G: Game>(&self, role: Role, cases: &[Case<G>]) {
        let (latest_role, latest_cases) = &mut *lock(&self.latest);
        *latest_role = role;
        latest_cases.clear();
        latest_cases.extend(cases.iter().map(|case| case.cast()));
        self.ticks.fetch_add(1, SeqCst);
    }

    pub(super) fn end_play(&self) {
        self.ticks.fetch_add(1, SeqCst);
    }

    /// A number that no other play of the thread has, if one is going on.
    pub fn play_in_progress(&self) -> Option<u64> {
        let ticks = self.ticks.load(SeqCst);
        (ticks % 2 == 1).then_some(ticks)
    }

    /// The engine and the cases of the latest play.
    pub fn latest_play<G>(&self) -> (Role, Vec<Case<G>>) {
        let (role, cases) = &*lock(&self.latest);
        (*role, cases.iter().map(|case| case.cast()).collect())
    }

    pub fn crash(&self) -> Option<Crash> {
        match self.crash.load(SeqCst) {
            0 => None,
            EXIT_CODE => Some(Crash::Exit),
            signal => Some(Crash::Signal(signal)),
        }
    }
}

/// A lock whose holder panicked still guards counts that are worth reporting.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
