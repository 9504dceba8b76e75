//! Files of cases.

pub(crate) mod finding;
pub(crate) mod saved;
