//! Catches an engine's panic, on its caller's thread or on one of its own.

use std::any::Any;
use std::backtrace::Backtrace;
use std::cell::Cell;
use std::collections::{BTreeSet, VecDeque};
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, Once};
use std::thread;

use super::{NoOutcome, Panic, Role, Watch, is_playing, lock};
use crate::model::{InPlay, Moves, TooManyMoves};

/// More panics than come from other threads during one play.
const MAX_KEPT: usize = 64;

thread_local! {
    static IS_PROTECTED: Cell<bool> = const { Cell::new(false) };
    static OWN_PANIC: Cell<Option<Panic>> = const { Cell::new(None) };
}

/// A panic on some other thread during a play. It may be the engine's, or another test's.
struct PanicElsewhere {
    number: u64,
    panic: Panic,
    /// A test's thread has the test's name.
    is_thread_named: bool,
}

static PANICS_ELSEWHERE: AtomicU64 = AtomicU64::new(0);
static LATEST_ELSEWHERE: Mutex<VecDeque<PanicElsewhere>> = Mutex::new(VecDeque::new());
/// The places at which an engine's own threads are known to panic.
static ENGINES_PLACES: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Makes an engine's panic quiet, and keeps its place. Others go to the earlier hook.
pub(crate) fn install_panic_hook() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let earlier_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !note(info) {
                earlier_hook(info);
            }
        }));
    });
}

/// Keeps a panic that may be an engine's, and tells whether it surely is.
fn note(info: &PanicHookInfo) -> bool {
    if !IS_PROTECTED.get() && !is_playing() {
        return false;
    }
    let location = info.location().map(|place| format!("{}:{}", place.file(), place.line()));
    let panic = panic_of(info.payload(), location, Backtrace::capture());
    if IS_PROTECTED.get() {
        Watch::of_this_thread().inspect(|watch| watch.note_panic(panic.clone()));
        OWN_PANIC.set(Some(panic));
        return true;
    }
    // A fuzz target runs nothing else, and libFuzzer's hook would end the process.
    let is_known = lock(&ENGINES_PLACES).contains(&panic.location) || cfg!(fuzzing);
    let latest = &mut *lock(&LATEST_ELSEWHERE);
    let number = PANICS_ELSEWHERE.fetch_add(1, SeqCst);
    let is_thread_named = thread::current().name().is_some();
    latest.push_front(PanicElsewhere { number, panic, is_thread_named });
    latest.truncate(MAX_KEPT);
    is_known && cfg!(panic = "unwind")
}

fn panic_of(payload: &(dyn Any + Send), location: Option<String>, backtrace: Backtrace) -> Panic {
    let message = match payload.downcast_ref::<String>() {
        Some(message) => message,
        None => *payload.downcast_ref::<&str>().unwrap_or(&"no message"),
    };
    Panic {
        // Only our hook learns the place.
        location: location.unwrap_or_else(|| "an unknown place".to_owned()),
        message: message.to_owned(),
        backtrace: Arc::new(backtrace),
    }
}

/// Calls `play`, in which the engine in `role` is given what is `in_play`.
pub(crate) fn protect<T>(
    role: Role,
    in_play: InPlay,
    play: impl FnOnce() -> T,
) -> Result<T, NoOutcome> {
    let guard = Guard::enter(role, in_play);
    let result = panic::catch_unwind(AssertUnwindSafe(play));
    guard.leave();
    result.map_err(|payload| guard.explain(&*payload))
}

/// The same for a play that fills `moves`.
pub(crate) fn record<T>(
    role: Role,
    in_play: InPlay,
    moves: &mut Moves,
    play: impl FnOnce(&mut Moves) -> T,
) -> Result<T, NoOutcome> {
    let played = protect(role, in_play, || play(moves));
    if moves.is_cut_short() { Err(NoOutcome::TooLong) } else { played }
}

/// The part of [`protect`] that is the same for every play.
struct Guard {
    watch: Option<Arc<Watch>>,
    was_protected: bool,
    panics_before: u64,
}

impl Guard {
    fn enter(role: Role, in_play: InPlay) -> Self {
        let watch = Watch::of_this_thread();
        if let Some(watch) = &watch {
            watch.start_play(role, in_play);
        }
        // The engine may have caught a panic of its own in an earlier play.
        OWN_PANIC.set(None);
        let panics_before = PANICS_ELSEWHERE.load(SeqCst);
        Self { watch, was_protected: IS_PROTECTED.replace(true), panics_before }
    }

    fn leave(&self) {
        IS_PROTECTED.set(self.was_protected);
        self.watch.as_ref().inspect(|watch| watch.end_play());
    }

    /// A panic on one of the engine's own threads comes back as it is, or as a failure to join it.
    fn explain(&self, payload: &(dyn Any + Send)) -> NoOutcome {
        if payload.is::<TooManyMoves>() {
            return NoOutcome::TooLong;
        }
        let caught = OWN_PANIC.take();
        let caught = caught.unwrap_or_else(|| panic_of(payload, None, Backtrace::disabled()));
        let latest = lock(&LATEST_ELSEWHERE);
        let mut meanwhile = latest.iter().filter(|other| other.number >= self.panics_before);
        let same = meanwhile.clone().find(|other| other.panic.message == caught.message);
        let Some(cause) = same.or_else(|| meanwhile.find(|other| !other.is_thread_named)) else {
            return NoOutcome::Panic(caught);
        };
        lock(&ENGINES_PLACES).insert(cause.panic.location.clone());
        NoOutcome::Panic(cause.panic.clone())
    }
}
