//! Catches an engine's panic.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::{Role, Watch};
use crate::model::{Case, Game};
use crate::text::printable;

/// Why an engine gave no outcome.
#[derive(Clone, Debug)]
pub(crate) enum NoOutcome {
    Panic {
        location: String,
        message: String,
    },
    /// It showed more states than it was allowed.
    TooLong,
}

thread_local! {
    static IS_PROTECTED: Cell<bool> = const { Cell::new(false) };
    static PANIC_LOCATION: Cell<Option<String>> = const { Cell::new(None) };
}

/// Makes a panic inside [`protect`] quiet, and keeps its place. Others go to the earlier hook.
pub(crate) fn install_panic_hook() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let earlier_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| match info.location() {
            Some(place) if IS_PROTECTED.get() => {
                PANIC_LOCATION.set(Some(format!("{}:{}", place.file(), place.line())));
            }
            _ => earlier_hook(info),
        }));
    });
}

/// Calls `play`, in which the engine in `role` plays `cases`.
pub(crate) fn protect<G: Game, T>(
    role: Role,
    cases: &[Case<G>],
    play: impl FnOnce() -> T,
) -> Result<T, NoOutcome> {
    let watch = Watch::of_this_thread();
    if let Some(watch) = watch {
        watch.start_play(role, cases);
    }
    let was_protected = IS_PROTECTED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(play));
    IS_PROTECTED.set(was_protected);
    if let Some(watch) = watch {
        watch.end_play();
    }
    result.map_err(|payload| explain(&*payload))
}

fn explain(payload: &(dyn Any + Send)) -> NoOutcome {
    if payload.is::<NoOutcome>() {
        return NoOutcome::TooLong;
    }
    let message = match payload.downcast_ref::<String>() {
        Some(message) => message,
        None => *payload.downcast_ref::<&str>().unwrap_or(&"no message"),
    };
    // Only our hook learns the place.
    let location = PANIC_LOCATION.take().unwrap_or_else(|| "an unknown place".to_owned());
    NoOutcome::Panic { location, message: printable(message.as_bytes()) }
}

/// Stops the engine that is showing states, from inside [`protect`].
pub(crate) fn cut_short() -> ! {
    panic::resume_unwind(Box::new(NoOutcome::TooLong))
}
