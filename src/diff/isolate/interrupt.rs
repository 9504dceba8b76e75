//! Ctrl-C. Long runs stop at the next case and report what they have.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub(crate) fn interrupted() -> bool {
    INTERRUPTED.load(SeqCst)
}

/// From now on, a request to end the process only makes [`interrupted`] true.
#[cfg(feature = "cli")]
pub(crate) fn interrupt_on_signals() -> std::io::Result<()> {
    #[cfg(unix)]
    #[allow(unsafe_code)]
    // SAFETY: ignoring a signal runs no code. The old action tells whether `nohup` started us.
    if unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) } != libc::SIG_IGN {
        signal_hook::flag::register(libc::SIGHUP, INTERRUPTED.clone())?;
    }
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, INTERRUPTED.clone())?;
    }
    Ok(())
}
