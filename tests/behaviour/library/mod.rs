//! The library, as a user's own tests and fuzz targets call it.

mod bench;
mod comparison;
mod findings;
mod fuzzing;
mod guest;
mod honest_passes;
mod lanes;
mod lockstep;
mod lost_engines;
mod operations;
mod public_api;
mod replays;
mod screening;
mod snapshot_text;
