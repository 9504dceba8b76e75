//! Compares engines and shrinks what differs.

pub(crate) mod engines;
pub(crate) mod shrink;
pub(crate) mod side_by_side;
