//! The commands that play the engines, and the files that they read and write.

mod bad_input;
mod exhaust;
mod export;
mod forgiving_input;
mod hunt;
mod loading;
mod released;
mod reports;
mod shards;
mod snapshot_summary;
mod solve;
mod trace;
mod verify;
