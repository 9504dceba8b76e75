//! `stress` and `compare`, on real processes. Limits and gates are tested beside the code, on a fake.

#[cfg(target_os = "linux")]
mod any_helpers;
#[cfg(target_os = "linux")]
mod any_problem;
mod card_games;
#[cfg(target_os = "linux")]
mod compare;
#[cfg(target_os = "linux")]
mod misbehaving;
mod moves;
mod nothing_lost;
mod printed_commands;
mod sanitized;
#[cfg(target_os = "linux")]
mod verdicts;
