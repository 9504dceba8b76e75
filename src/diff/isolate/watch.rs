//! Lets one thread see what another is playing, and tell when that engine has hung or died.

use std::backtrace::Backtrace;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::signals::{EXIT, NO_WATCH, PLAYING_FOR, PLAYS, crash_under, doom, is_dying};
use crate::model::{Call, InPlay, PlainCase};
use crate::text::{printable, signal_name};

/// More games than a default check gives one thread, in 10 MB.
const MAX_HISTORY: usize = 1 << 17;
/// A larger batch is given only to an engine that is quick enough for it.
const MAX_GAMES_ALLOWED_FOR: usize = 2048;
/// A play that stands still for this long after a crash on another thread is waiting for that thread.
const STALLED: Duration = Duration::from_secs(2);

/// The part that an engine plays in a check.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// The engine that is taken as right.
    Baseline,
    /// One of those that are checked against it, by its index.
    Checked(usize),
    /// A program that is held to the baseline's outcomes alone.
    Reference,
    /// The scout, which is not being checked.
    Scout,
}

/// Why an engine gave no outcome. It prints as the rest of a sentence about the engine.
#[derive(Clone, Debug)]
pub(crate) enum NoOutcome {
    Panic(Panic),
    /// It showed more states than it was allowed.
    TooLong,
    Hang(Duration),
    /// It tried to end the process, with this signal. Under `panic = "abort"`, a panic does.
    Crash(i32, Option<Panic>),
    /// It stands still after another engine's crash, which may have left a lock held.
    Blocked,
}

#[derive(Clone, Debug)]
pub(crate) struct Panic {
    pub location: String,
    pub message: String,
    /// It is empty unless `RUST_BACKTRACE` is set.
    pub backtrace: Arc<Backtrace>,
}

impl fmt::Display for NoOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Panic(panic) | Self::Crash(_, Some(panic)) => {
                write!(f, "panics at {}: {}", panic.location, printable(panic.message.as_bytes()))
            }
            Self::TooLong => write!(f, "plays on without end"),
            Self::Hang(limit) => write!(f, "hangs: no outcome after {limit:.0?}"),
            Self::Crash(EXIT, _) => write!(f, "ends the process by calling exit"),
            Self::Crash(signal, _) => write!(f, "kills the process with {}", signal_name(*signal)),
            Self::Blocked => write!(f, "waits for an engine that has crashed"),
        }
    }
}

/// A play whose thread will not come back.
pub(crate) struct Loss {
    pub role: Role,
    pub in_play: InPlay,
    pub cause: NoOutcome,
}

/// What one thread is playing.
pub(crate) struct Watch {
    /// [`NO_WATCH`] if a crash on this thread is not to be held.
    number: u32,
    /// Goes up when a play starts and when it ends, so it is odd during one.
    ticks: AtomicU64,
    is_among_the_plays: AtomicBool,
    latest: Mutex<Latest>,
}

struct Latest {
    role: Role,
    in_play: InPlay,
    panic: Option<Panic>,
    /// The games that the checked engines have been given, for a fault that needs some of them.
    history: VecDeque<PlainCase>,
}

thread_local! {
    static OF_THIS_THREAD: RefCell<Option<Arc<Watch>>> = const { RefCell::new(None) };
}

impl Watch {
    pub fn new(holds_a_crash: bool) -> Arc<Self> {
        static NEXT_NUMBER: AtomicU32 = AtomicU32::new(NO_WATCH + 1);
        let (in_play, history) = (InPlay::games(&[]), VecDeque::new());
        Arc::new(Self {
            number: if holds_a_crash { NEXT_NUMBER.fetch_add(1, SeqCst) } else { NO_WATCH },
            ticks: AtomicU64::new(0),
            is_among_the_plays: AtomicBool::new(false),
            latest: Mutex::new(Latest { role: Role::Scout, in_play, panic: None, history }),
        })
    }

    /// Follows the calling thread's plays from now on.
    pub fn follow_this_thread(self: &Arc<Self>) {
        OF_THIS_THREAD.set(Some(self.clone()));
    }

    pub fn of_this_thread() -> Option<Arc<Self>> {
        OF_THIS_THREAD.try_with(|watch| watch.borrow().clone()).ok()?
    }

    pub(super) fn start_play(&self, role: Role, in_play: InPlay) {
        let latest = &mut *lock(&self.latest);
        if let Role::Checked(_) = role {
            for case in in_play.cases() {
                if latest.history.back() != Some(case) {
                    latest.history.drain(..usize::from(latest.history.len() == MAX_HISTORY));
                    latest.history.push_back(*case);
                }
            }
        }
        (latest.role, latest.in_play, latest.panic) = (role, in_play, None);
        self.ticks.fetch_add(1, SeqCst);
        if self.number != NO_WATCH {
            PLAYING_FOR.set(self.number);
            self.is_among_the_plays.store(true, SeqCst);
            PLAYS.fetch_add(1, SeqCst);
        }
    }

    /// Each call on a data structure gets the whole time limit, since a run may have thousands.
    pub fn go_on_to(&self, next: Call) {
        if let InPlay::Operations(_, call) = &mut lock(&self.latest).in_play {
            *call = next;
        }
        self.ticks.fetch_add(2, SeqCst);
    }

    pub(super) fn end_play(&self) {
        PLAYING_FOR.set(NO_WATCH);
        self.leave_the_plays();
        self.ticks.fetch_add(1, SeqCst);
    }

    fn leave_the_plays(&self) {
        if self.is_among_the_plays.swap(false, SeqCst) {
            PLAYS.fetch_sub(1, SeqCst);
        }
    }

    pub(super) fn note_panic(&self, panic: Panic) {
        lock(&self.latest).panic = Some(panic);
    }

    /// A number that no other play of the thread has, if one is going on.
    pub fn play_in_progress(&self) -> Option<u64> {
        let ticks = self.ticks.load(SeqCst);
        (ticks % 2 == 1).then_some(ticks)
    }

    /// The latest games that the checked engines were given on this thread, in order.
    pub fn history(&self) -> Vec<PlainCase> {
        lock(&self.latest).history.iter().copied().collect()
    }
}

pub(crate) struct Watchdog {
    pub watch: Arc<Watch>,
    limit: Duration,
    /// What each further game of a batch adds to the limit.
    per_game: Duration,
    play: Option<u64>,
    /// How long that play has gone on. It is counted in polls, so that a process which was
    /// suspended does not look hung.
    waited: Duration,
    /// How much of that came after a crash on another thread.
    waited_after_a_crash: Duration,
}

impl Watchdog {
    pub const POLL_INTERVAL: Duration = Duration::from_millis(50);

    pub fn new(watch: Arc<Watch>, limit: Duration, per_game: Duration) -> Self {
        let (waited, waited_after_a_crash) = Default::default();
        Self { watch, limit, per_game, play: None, waited, waited_after_a_crash }
    }

    /// Call it every [`Self::POLL_INTERVAL`].
    pub fn poll(&mut self) -> Option<Loss> {
        let play = self.watch.play_in_progress();
        if play != self.play {
            (self.play, self.waited, self.waited_after_a_crash) =
                (play, Duration::ZERO, Duration::ZERO);
        }
        play?;
        let watch = &self.watch;
        let holds_a_crash = watch.number != NO_WATCH;
        let own_crash = crash_under(watch.number).filter(|_| holds_a_crash);
        // An engine may play on threads of its own, and then waits for the one that has crashed.
        let other_crash = crash_under(NO_WATCH).filter(|_| holds_a_crash);
        let is_stalled = self.waited_after_a_crash >= STALLED;
        let latest = lock(&watch.latest);
        let further_games =
            latest.in_play.cases().len().saturating_sub(1).min(MAX_GAMES_ALLOWED_FOR) as u32;
        let allowed = self.limit.saturating_add(self.per_game.saturating_mul(further_games));

        let cause = if let Some(signal) = own_crash.or(other_crash.filter(|_| is_stalled)) {
            doom();
            NoOutcome::Crash(signal, latest.panic.clone().filter(|_| cfg!(panic = "abort")))
        } else if is_stalled {
            NoOutcome::Blocked
        } else if self.waited >= allowed && self.waited_after_a_crash.is_zero() {
            NoOutcome::Hang(allowed)
        } else {
            self.waited += Self::POLL_INTERVAL;
            if other_crash.is_some() || is_dying() {
                self.waited_after_a_crash += Self::POLL_INTERVAL;
            }
            return None;
        };
        watch.leave_the_plays();
        Some(Loss { role: latest.role, in_play: latest.in_play.clone(), cause })
    }
}

/// A lock whose holder panicked still guards counts that are worth reporting.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
