//! What users can see, a file for each behaviour. One binary, since linking many is slow.

#[path = "../gallery/faults.rs"]
#[allow(dead_code, reason = "the scoreboard uses the rest")]
mod faults;
#[path = "../gallery/programs.rs"]
mod programs;
mod support;

#[cfg(target_os = "linux")]
mod any_helpers;
#[cfg(target_os = "linux")]
mod any_problem;
mod bad_input;
mod canary;
#[cfg(target_os = "linux")]
mod compare;
mod comparison;
mod exhaust;
mod export;
mod findings;
mod forgiving_input;
mod fuzzing;
mod gallery;
mod guest;
mod honest_passes;
mod hunt;
mod lanes;
mod loading;
mod lockstep;
mod lost_engines;
#[cfg(unix)]
mod nothing_lost;
#[cfg(unix)]
mod printed_commands;
mod properties;
mod public_api;
mod reference;
mod released;
mod reports;
mod screening;
mod shards;
mod snapshot_summary;
mod snapshots;
mod solve;
#[cfg(unix)]
mod stress;
#[cfg(target_os = "linux")]
mod stress_misbehaving;
#[cfg(unix)]
mod stress_moves;
#[cfg(unix)]
mod stress_sanitized;
#[cfg(target_os = "linux")]
mod stress_verdicts;
mod trace;
mod verify;
