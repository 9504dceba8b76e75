//! `stress`: somebody's program against the oracle.

use std::ffi::OsString;

use anyhow::Result;
use clap::Args;

use super::Status;
use super::judging::Judging;
use super::options::ProblemName;
use super::problem::Request;
use crate::stress::{Name, Subject};

/// Test a solution against the oracle, and hand back one failing deck
#[derive(Args)]
#[command(after_help = "\
The program runs with your rights: this is no sandbox.

Examples:
  twindeck stress hit-or-miss mine.cpp
  twindeck stress 10-20-30 Solution.java --memory 256M --time 1m
  twindeck stress 10-20-30 mine.cpp --compiler clang++ --flags '-O1 -std=c++20'
  twindeck stress uva246 -- node mine.js
  twindeck stress any mine.cpp --generator gen.py --reference brute.cpp --validator valid.py")]
pub(super) struct Stress {
    game: ProblemName,
    /// A C, C++, Rust, Java or Python source file, an executable or REVISION:PATH
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    source: Option<OsString>,
    /// Or a command to run as it is, with no shell
    #[arg(last = true, conflicts_with_all = ["compiler", "flags"])]
    command: Vec<OsString>,
    #[command(flatten)]
    options: Judging,
}

impl Stress {
    pub fn run(self) -> Result<Status> {
        let options = &self.options;
        let subject = Subject {
            name: self.source.map_or(Name::Command(self.command), Name::Word),
            compiler: options.compiler.clone(),
            flags: options.flags.clone(),
            may_be_old_code: self.game != ProblemName::Any,
        };
        Ok(options.views.show([Request { problem: self.game, options, subject, old: None }.run()]))
    }
}
