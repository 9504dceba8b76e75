//! Compares engines, for any game: cases, then comparison, shrinking, finding and report.

pub(crate) mod campaign;
pub(crate) mod check;
pub(crate) mod compare;
pub(crate) mod coverage;
pub(crate) mod exhaust;
pub(crate) mod finding;
pub(crate) mod guard;
pub(crate) mod record;
pub(crate) mod saved;
pub(crate) mod shrink;
mod side_by_side;
pub(crate) mod stream;
mod worker;
