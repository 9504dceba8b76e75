//! Plays one engine and survives its panic, hang, abort or signal.

pub(crate) mod guard;
pub(crate) mod record;
