//! The signals and handlers that a fuzz target needs beside libFuzzer's own. Only Unix has them.
#![allow(unsafe_code)]

#[cfg(not(unix))]
pub(super) use elsewhere::*;
#[cfg(unix)]
pub(super) use unix::*;

pub(super) fn at_exit(handler: extern "C" fn()) {
    // SAFETY: the handler is a plain function, which lives as long as the process.
    unsafe { libc::atexit(handler) };
}

#[cfg(unix)]
mod unix {
    use std::io::Read;
    use std::os::unix::net::UnixStream;
    use std::sync::OnceLock;
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
    use std::time::Duration;
    use std::{mem, ptr};

    static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
    static LIBFUZZERS_INTERRUPT: OnceLock<libc::sigaction> = OnceLock::new();

    /// libFuzzer ends the process at once on Ctrl-C, which leaves no time for a last line. From now
    /// on the first Ctrl-C waits for [`pass_on_an_interrupt`].
    pub fn defer_interrupts() {
        extern "C" fn note(_: libc::c_int) {
            IS_INTERRUPTED.store(true, SeqCst);
        }
        // SAFETY: all zeros is a valid `sigaction`, and the handler only stores a flag.
        LIBFUZZERS_INTERRUPT.get_or_init(|| unsafe {
            let (mut action, mut earlier): (libc::sigaction, _) = (mem::zeroed(), mem::zeroed());
            action.sa_sigaction = note as extern "C" fn(libc::c_int) as usize;
            action.sa_flags = libc::SA_RESETHAND | libc::SA_RESTART;
            libc::sigaction(libc::SIGINT, &action, &mut earlier);
            earlier
        });
    }

    pub fn pass_on_an_interrupt(first: fn()) {
        if let Some(earlier) =
            LIBFUZZERS_INTERRUPT.get().filter(|_| IS_INTERRUPTED.swap(false, SeqCst))
        {
            first();
            // SAFETY: the action is one that `sigaction` gave.
            unsafe {
                libc::sigaction(libc::SIGINT, earlier, ptr::null_mut());
                libc::raise(libc::SIGINT);
            }
        }
    }

    /// Wakes a thread only once an input is slow. libFuzzer counts the code of every thread as the
    /// input's, so one that woke by the clock would make runs of one seed differ.
    pub struct Alarm(UnixStream);

    impl Alarm {
        pub fn new() -> Self {
            let (ours, handlers) = UnixStream::pair().expect("a pair of sockets can be made");
            signal_hook::low_level::pipe::register(libc::SIGALRM, handlers)
                .expect("SIGALRM can be caught");
            Self(ours)
        }

        /// It rings after this long, and again as often, unless it is set anew.
        pub fn set(time: Duration) {
            let time =
                libc::timeval { tv_sec: time.as_secs() as _, tv_usec: time.subsec_micros() as _ };
            let timer = libc::itimerval { it_interval: time, it_value: time };
            // SAFETY: the call only reads the timer.
            unsafe { libc::setitimer(libc::ITIMER_REAL, &timer, ptr::null_mut()) };
        }

        pub fn wait(&mut self) {
            let _ = self.0.read(&mut [0; 64]);
        }
    }
}

#[cfg(not(unix))]
mod elsewhere {
    use std::time::Duration;

    pub fn defer_interrupts() {}

    pub fn pass_on_an_interrupt(_: fn()) {}

    /// It rings all the time.
    pub struct Alarm;

    impl Alarm {
        pub fn new() -> Self {
            Self
        }

        pub fn set(_: Duration) {}

        pub fn wait(&mut self) {}
    }
}
