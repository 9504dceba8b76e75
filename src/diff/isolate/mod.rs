//! Plays one engine and survives its panic, hang, abort or signal.

mod crash;
mod guard;
mod interrupt;
mod record;
mod watch;

pub(crate) use crash::{exit_now, install_crash_handlers, is_dying};
pub(crate) use guard::{NoOutcome, cut_short, install_panic_hook, protect};
#[cfg(feature = "cli")]
pub(crate) use interrupt::interrupt_on_signals;
pub(crate) use interrupt::interrupted;
pub(crate) use record::{play_out, record, record_with};
pub(crate) use watch::{Crash, Role, Watch, lock};
