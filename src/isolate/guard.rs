//! Survives engines that panic, and keeps the case in play at hand if one hangs or dies.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, Once, PoisonError};

use crate::model::{Case, Game};
use crate::text::printable;

/// Set on Ctrl-C. Long runs stop at the next case and report what they have.
pub(crate) static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// The role of an engine that is not being compared, such as the scout in a search.
pub(crate) const HELPER: usize = usize::MAX;
/// Stands for a call to `exit` in [`Slot::death`].
pub(crate) const EXITED: i32 = -1;
static DYING: AtomicBool = AtomicBool::new(false);

pub(crate) fn interrupted() -> bool {
    INTERRUPTED.load(SeqCst)
}

/// Why an engine gave no outcome.
#[derive(Debug)]
pub(crate) enum Mishap {
    Panic {
        location: String,
        message: String,
    },
    /// It showed more states than it was allowed.
    TooLong,
}

/// What one worker thread is playing, for the thread that watches it.
#[derive(Default)]
pub(crate) struct Slot {
    /// The engine's index in the comparison, and its cases.
    pub playing: Mutex<(usize, Vec<Case<()>>)>,
    /// Odd while an engine runs.
    pub ticks: AtomicU64,
    /// The signal that an engine raised, or [`EXITED`], or 0.
    pub death: AtomicI32,
}

thread_local! {
    static SLOT: Cell<Option<&'static Slot>> = const { Cell::new(None) };
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static PANIC_LOCATION: Cell<String> = const { Cell::new(String::new()) };
}

/// Publishes this thread's plays in `slot` from now on.
pub(crate) fn watch_this_thread(slot: &'static Slot) {
    #[cfg(unix)]
    death::install();
    SLOT.set(Some(slot));
}

/// A lock whose holder panicked still guards counts that are worth reporting.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs the engine in `role` on `cases`, catching a panic quietly.
pub(crate) fn protect<G: Game, T>(
    role: usize,
    cases: &[Case<G>],
    play: impl FnOnce() -> T,
) -> Result<T, Mishap> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| match info.location() {
            Some(place) if CATCHING.get() => {
                PANIC_LOCATION.set(format!("{}:{}", place.file(), place.line()))
            }
            _ => usual(info),
        }));
    });
    let slot = SLOT.get();
    if let Some(slot) = slot {
        let mut playing = lock(&slot.playing);
        playing.0 = role;
        playing.1.clear();
        playing.1.extend(cases.iter().map(|case| case.cast()));
        slot.ticks.fetch_add(1, SeqCst);
    }
    let was_catching = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(play));
    CATCHING.set(was_catching);
    slot.inspect(|slot| _ = slot.ticks.fetch_add(1, SeqCst));
    result.map_err(|payload| {
        if payload.is::<Mishap>() {
            return Mishap::TooLong;
        }
        let message = payload
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(payload.downcast_ref().copied());
        let message = printable(message.unwrap_or("no message").as_bytes());
        Mishap::Panic { location: PANIC_LOCATION.take(), message }
    })
}

/// Stops the engine that is showing states, from inside [`protect`].
pub(crate) fn cut_short() -> ! {
    panic::resume_unwind(Box::new(Mishap::TooLong))
}

/// Whether an engine has tried to kill the process. Its thread is parked, and the caller must
/// print what it has and call [`exit_now`].
pub(crate) fn is_dying() -> bool {
    DYING.load(SeqCst)
}

/// Ends the process with status 1, without waiting for locks that a dead engine may hold.
pub(crate) fn exit_now() -> ! {
    #[cfg(unix)]
    death::exit_now();
    #[cfg(not(unix))]
    std::process::exit(1)
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod death {
    use std::sync::OnceLock;
    use std::{mem, ptr};

    use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, c_int};

    use super::{DYING, EXITED, SLOT, SeqCst};

    const FATAL: [c_int; 6] = [SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP];
    const SECONDS_TO_REPORT: u32 = 30;
    static USUAL_ACTIONS: OnceLock<[libc::sigaction; 6]> = OnceLock::new();

    pub fn install() {
        // SAFETY: all zeros is a valid `sigaction`, and both handlers make only calls that are
        // safe in a signal handler. SA_ONSTACK lets them run after a stack overflow.
        USUAL_ACTIONS.get_or_init(|| unsafe {
            libc::atexit(on_exit);
            FATAL.map(|signal| {
                let (mut action, mut usual): (libc::sigaction, _) = mem::zeroed();
                action.sa_sigaction = on_signal as extern "C" fn(c_int) as usize;
                action.sa_flags = libc::SA_ONSTACK;
                libc::sigaction(signal, &action, &mut usual);
                usual
            })
        });
    }

    /// Holds a dying engine's thread while the watching thread saves its case.
    fn park_if_playing(cause: c_int) {
        if let Some(slot) = SLOT.get().filter(|slot| slot.ticks.load(SeqCst) % 2 == 1) {
            DYING.store(true, SeqCst);
            slot.death.store(cause, SeqCst);
            // SAFETY: `sleep` takes no pointers and is safe in a signal handler.
            (0..SECONDS_TO_REPORT).for_each(|_| _ = unsafe { libc::sleep(1) });
            exit_now();
        }
    }

    extern "C" fn on_exit() {
        park_if_playing(EXITED);
    }

    extern "C" fn on_signal(signal: c_int) {
        park_if_playing(signal);
        let usual = USUAL_ACTIONS.get().zip(FATAL.iter().position(|&fatal| fatal == signal));
        // SAFETY: the action is one that `sigaction` gave, and these calls are safe in a signal
        // handler. A memory fault recurs by itself, with the address that the usual handler needs.
        unsafe {
            match usual {
                Some((actions, index)) => {
                    _ = libc::sigaction(signal, &actions[index], ptr::null_mut())
                }
                None => _ = libc::signal(signal, libc::SIG_DFL),
            }
            if signal != SIGSEGV && signal != SIGBUS {
                libc::raise(signal);
            }
        }
    }

    pub fn exit_now() -> ! {
        // SAFETY: `_exit` takes no pointers and is safe in a signal handler.
        unsafe { libc::_exit(1) }
    }
}
