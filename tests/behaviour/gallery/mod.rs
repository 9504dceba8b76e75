//! The planted faults: each is real, and each is found.

mod canary;
mod programs;
mod witnesses;
