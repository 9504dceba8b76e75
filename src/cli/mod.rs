//! The command line. Each command parses, calls the library and prints.

#[cfg(unix)]
mod compare;
mod exhaust;
mod export;
mod generate;
mod hunt;
mod input;
#[cfg(unix)]
mod judging;
mod merge;
mod options;
mod output;
#[cfg(unix)]
mod problem;
mod replay;
mod snapshots;
mod solve;
#[cfg(unix)]
mod stress;
mod trace;
mod verify;
mod views;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::output::Status;
use crate::diff::isolate::{exit_now, install_panic_hook, is_dying};

/// Differential fuzzing and verification for 10-20-30 (UVa 246) and Hit or Miss (SOJ 1003).
#[derive(Parser)]
#[command(
    name = "twindeck",
    version,
    after_help = "\
Examples:
  twindeck verify                         check the fast engines against the naive ones
  twindeck stress hit-or-miss mine.cpp    test your own solution
  twindeck compare uva246 old.c new.c     test the new version, and time both
  twindeck trace 10-20-30 decks.in        watch a game

Exit status: 0 nothing found; 1 a difference or a failing program; 2 a wrong call, input or set-up,
or a run that checked nothing"
)]
enum Command {
    Verify(verify::Verify),
    #[cfg(unix)]
    Stress(stress::Stress),
    #[cfg(unix)]
    Compare(compare::Compare),
    Snapshots(snapshots::Snapshots),
    Solve(solve::Solve),
    Gen(generate::Generate),
    Trace(trace::Trace),
    Replay(replay::Replay),
    Exhaust(exhaust::Exhaust),
    Hunt(hunt::HuntCommand),
    Export(export::Export),
    Merge(merge::Merge),
    /// Print a script that completes twindeck's commands in a shell
    #[command(after_help = "Example:\n  source <(twindeck completions bash)")]
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

/// Runs the `twindeck` command. Not part of the library's API.
pub fn main() -> ExitCode {
    install_panic_hook();
    let result = match Command::parse() {
        Command::Verify(command) => command.run(),
        #[cfg(unix)]
        Command::Stress(command) => command.run(),
        #[cfg(unix)]
        Command::Compare(command) => command.run(),
        Command::Snapshots(command) => command.run(),
        Command::Solve(command) => command.run(),
        Command::Gen(command) => command.run(),
        Command::Trace(command) => command.run(),
        Command::Replay(command) => command.run(),
        Command::Exhaust(command) => command.run(),
        Command::Hunt(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Merge(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "twindeck", &mut script);
            output::print(&script).map(|()| Status::Clean)
        }
    };
    let status = match result {
        Ok(status) => status,
        Err(error) if output::is_closed_pipe(&error) => Status::Clean,
        Err(error) => {
            output::say(&format!("error: {error:#}"));
            Status::Error
        }
    };
    if is_dying() {
        exit_now(1);
    }
    ExitCode::from(status as u8)
}
