//! The ways in which the process is told to end. A thread that is killing it is held, while another
//! saves what was in play. After Ctrl-C, long runs stop at the next case and report what they have.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static DYING: AtomicBool = AtomicBool::new(false);
/// The plays that are going on and want their crash to be held.
pub(super) static PLAYS: AtomicUsize = AtomicUsize::new(0);
/// For each held thread, its [`PLAYING_FOR`] and then its signal, as the halves of one number. A
/// handler can take no lock, and a few slots do, since every run stops at the first crash.
static CRASHES: [AtomicU64; 16] = [const { AtomicU64::new(0) }; _];
/// It stands in a signal's place for a call of `exit`.
pub(super) const EXIT: i32 = -1;
/// The [`PLAYING_FOR`] of any other thread, such as one that an engine has started.
pub(super) const NO_WATCH: u32 = 0;

thread_local! {
    /// The number of this thread's watch, during a play. It has no destructor, since `exit` runs those.
    pub(super) static PLAYING_FOR: Cell<u32> = const { Cell::new(NO_WATCH) };
}

/// The signal of a held thread that was playing for this watch.
pub(super) fn crash_under(watch: u32) -> Option<i32> {
    let mut crashes = CRASHES.iter().map(|slot| slot.load(SeqCst));
    crashes.find(|&crash| crash != 0 && (crash >> 32) as u32 == watch).map(|crash| crash as i32)
}

/// Whether an engine has made it impossible to go on. The caller must print what it has and call
/// [`exit_now`].
pub(crate) fn is_dying() -> bool {
    DYING.load(SeqCst)
}

/// Whether any engine is playing under the handlers.
pub(crate) fn is_playing() -> bool {
    PLAYS.load(SeqCst) > 0
}

/// Makes [`is_dying`] true.
pub(crate) fn doom() {
    DYING.store(true, SeqCst);
}

pub(crate) fn interrupted() -> bool {
    INTERRUPTED.load(SeqCst)
}

/// From now on, a request to end the process only makes [`interrupted`] true.
#[cfg(feature = "cli")]
pub(crate) fn interrupt_on_signals() -> std::io::Result<()> {
    #[cfg(unix)]
    // SAFETY: ignoring a signal runs no code. The old action tells whether `nohup` started us.
    if unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) } != libc::SIG_IGN {
        signal_hook::flag::register(libc::SIGHUP, INTERRUPTED.clone())?;
    }
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, INTERRUPTED.clone())?;
    }
    Ok(())
}

/// Ends the process without waiting for locks that a dead engine may hold.
pub(crate) fn exit_now(status: i32) -> ! {
    // SAFETY: `_exit` takes no pointers and is safe in a signal handler.
    unsafe { libc::_exit(status) }
}

#[cfg(unix)]
pub(crate) use unix::{add_a_signal_stack, install_crash_handlers};

#[cfg(not(unix))]
pub(crate) fn install_crash_handlers() {}

#[cfg(not(unix))]
pub(crate) fn add_a_signal_stack() -> bool {
    false
}

#[cfg(unix)]
mod unix {
    use std::sync::OnceLock;
    use std::{mem, ptr};

    use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, c_int};

    use super::*;

    const FATAL: [c_int; 6] = [SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP];
    /// A thread that no watchdog has claimed by then was no engine's, and is let go.
    const SECONDS_TO_CLAIM: u32 = 4;
    /// A backstop, in case the report needs a lock that the dying thread holds.
    const SECONDS_TO_REPORT: u32 = 120;
    /// Far more than our signal handlers need.
    const SIGNAL_STACK_BYTES: usize = 64 << 10;
    static EARLIER_ACTIONS: OnceLock<[libc::sigaction; FATAL.len()]> = OnceLock::new();

    /// Handles the fatal signals and `exit` from now on.
    pub fn install_crash_handlers() {
        // SAFETY: all zeros is a valid `sigaction`, and both handlers make only calls that are
        // safe in a signal handler. SA_ONSTACK lets them run after a stack overflow.
        EARLIER_ACTIONS.get_or_init(|| unsafe {
            libc::atexit(on_exit);
            FATAL.map(|signal| {
                let mut action: libc::sigaction = mem::zeroed();
                let mut earlier = mem::zeroed();
                action.sa_sigaction = on_signal as extern "C" fn(c_int) as usize;
                action.sa_flags = libc::SA_ONSTACK;
                libc::sigaction(signal, &action, &mut earlier);
                earlier
            })
        });
    }

    /// Gives this thread a stack on which a handler can run after an overflow. False if it has one
    /// already: Rust gives one to each thread of a program with a `main`, and so does a sanitizer.
    pub fn add_a_signal_stack() -> bool {
        // SAFETY: all zeros is a valid `stack_t`, and the new stack is never freed.
        unsafe {
            let mut stack: libc::stack_t = mem::zeroed();
            libc::sigaltstack(ptr::null(), &mut stack);
            if stack.ss_flags & libc::SS_DISABLE == 0 {
                return false;
            }
            stack.ss_sp = vec![0u8; SIGNAL_STACK_BYTES].leak().as_mut_ptr().cast();
            (stack.ss_size, stack.ss_flags) = (SIGNAL_STACK_BYTES, 0);
            libc::sigaltstack(&stack, ptr::null_mut()) == 0
        }
    }

    /// Returns only if the crash is no engine's.
    fn hold_if_playing(signal: c_int) {
        let watch = PLAYING_FOR.get();
        if watch == NO_WATCH && PLAYS.load(SeqCst) == 0 {
            return;
        }
        let crash = u64::from(watch) << 32 | u64::from(signal as u32);
        let slot =
            CRASHES.iter().find(|slot| slot.compare_exchange(0, crash, SeqCst, SeqCst).is_ok());
        for second in 0..SECONDS_TO_REPORT {
            if watch == NO_WATCH && second == SECONDS_TO_CLAIM && !is_dying() {
                return slot.iter().for_each(|slot| slot.store(0, SeqCst));
            }
            // SAFETY: `sleep` takes no pointers and is safe in a signal handler.
            unsafe { libc::sleep(1) };
        }
        exit_now(1);
    }

    extern "C" fn on_exit() {
        hold_if_playing(EXIT);
    }

    extern "C" fn on_signal(signal: c_int) {
        hold_if_playing(signal);
        let index = FATAL.iter().position(|&fatal| fatal == signal);
        // SAFETY: the action is one that `sigaction` gave, and these calls are safe in a signal
        // handler. A memory fault recurs by itself, with the address that the earlier handler needs.
        unsafe {
            if let (Some(actions), Some(index)) = (EARLIER_ACTIONS.get(), index) {
                libc::sigaction(signal, &actions[index], ptr::null_mut());
            } else {
                libc::signal(signal, libc::SIG_DFL);
            }
            if signal != SIGSEGV && signal != SIGBUS {
                libc::raise(signal);
            }
        }
    }
}
