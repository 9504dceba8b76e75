//! Holds an engine that is killing the process, while another thread saves its case.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

static DYING: AtomicBool = AtomicBool::new(false);

/// Whether an engine has tried to kill the process. Its thread is held, and the caller must print
/// what it has and call [`exit_now`].
pub(crate) fn is_dying() -> bool {
    DYING.load(SeqCst)
}

/// Handles the fatal signals and `exit` from now on. Only Unix has a way.
pub(crate) fn install_crash_handlers() {
    #[cfg(unix)]
    unix::install();
}

/// Ends the process with status 1, without waiting for locks that a dead engine may hold.
pub(crate) fn exit_now() -> ! {
    #[cfg(unix)]
    unix::exit_now();
    #[cfg(not(unix))]
    std::process::exit(1)
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod unix {
    use std::sync::OnceLock;
    use std::{mem, ptr};

    use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, c_int};

    use super::{DYING, SeqCst};
    use crate::diff::isolate::watch::{EXIT_CODE, Watch};

    const FATAL: [c_int; 6] = [SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP];
    /// A backstop, in case the report needs a lock that the dying thread holds.
    const SECONDS_TO_REPORT: u32 = 30;
    static EARLIER_ACTIONS: OnceLock<[libc::sigaction; FATAL.len()]> = OnceLock::new();

    pub fn install() {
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

    /// Returns only if this thread is not playing for a run that wants its crash.
    fn hold_if_playing(code: c_int) {
        let Some(watch) = Watch::of_this_thread() else { return };
        if watch.holds_the_dying && watch.play_in_progress().is_some() {
            watch.crash.store(code, SeqCst);
            DYING.store(true, SeqCst);
            for _ in 0..SECONDS_TO_REPORT {
                // SAFETY: `sleep` takes no pointers and is safe in a signal handler.
                unsafe { libc::sleep(1) };
            }
            exit_now();
        }
    }

    extern "C" fn on_exit() {
        hold_if_playing(EXIT_CODE);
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

    pub fn exit_now() -> ! {
        // SAFETY: `_exit` takes no pointers and is safe in a signal handler.
        unsafe { libc::_exit(1) }
    }
}
