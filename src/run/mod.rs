//! Budgets, threads and shards.

pub(crate) mod campaign;
pub(crate) mod check;
pub(crate) mod hunt;
pub(crate) mod worker;
