//! Plays an engine and survives its panic, hang, abort or signal.

mod guard;
mod signals;
mod thread;
mod watch;

pub(crate) use guard::{install_panic_hook, protect, record};
#[cfg(feature = "cli")]
pub(crate) use signals::interrupt_on_signals;
pub(crate) use signals::{add_a_signal_stack, doom, exit_now, interrupted, is_dying, is_playing};
pub(crate) use thread::{EngineThread, Guards, on_a_borrowing_thread};
pub(crate) use watch::{Loss, NoOutcome, Panic, Role, Watch, Watchdog, lock};
