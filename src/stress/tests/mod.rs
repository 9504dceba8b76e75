//! The search, the shrinker and the timer on made-up programs, which report a time without spending it.

mod fake;
mod limits;
mod reach;
mod timing;
