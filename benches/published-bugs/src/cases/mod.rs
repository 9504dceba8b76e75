//! The pairs. In each, `tested` is the crate's structure and `plain` is the one that it must agree
//! with.

#![allow(
    clippy::duplicate_mod,
    reason = "three cases build `ord_map.rs`, each with its own release and queries"
)]

pub mod heapless;
pub mod indexset;
pub mod intmap;
pub mod ord_prev;
pub mod ord_range;
pub mod ord_remove;
pub mod patricia_tree;
pub mod priority_queue;
pub mod rangemap;
pub mod rb_tree;
pub mod vector_append;

/// The range queries that `ord_map.rs` checks.
enum Ranges {
    Closed,
    From,
    Unchecked,
}
