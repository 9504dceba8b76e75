//! `compare`: is the new version still right, and is it really faster?

use std::ffi::OsString;

use anyhow::Result;
use clap::Args;

use super::Status;
use super::judging::{DEFAULT_TIME, Judging};
use super::options::ProblemName;
use super::problem::Request;
use crate::stress::{Name, Subject};
use crate::timing::{Benchmark, fraction};

/// Test a new version of a solution, then time it against the old one
#[derive(Args)]
#[command(after_help = "\
OLD and NEW are each a source file, an executable, REVISION:PATH in the current git repository, or a
command in quotes. They run with your rights: this is no sandbox.

Examples:
  twindeck compare 10-20-30 slow.cpp quick.cpp
  twindeck compare hit-or-miss HEAD:mine.cpp mine.cpp --fail-if-slower 5%
  twindeck compare 10-20-30 mine.cpp mine.cpp --new-flags '-O3 -march=native' --time 1m
  twindeck compare any old.cpp new.cpp --generator gen.py")]
pub(super) struct Compare {
    game: ProblemName,
    /// The version to beat
    old: OsString,
    /// The version to test
    new: OsString,
    /// Exit 1 if NEW surely takes this much longer, such as 5%, and 2 if that stays unclear
    #[arg(long, value_name = "PERCENT", value_parser = fraction)]
    fail_if_slower: Option<f64>,
    /// In place of --flags, for OLD
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    old_flags: Option<String>,
    /// In place of --flags, for NEW
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    new_flags: Option<String>,
    /// In place of --compiler, for OLD
    #[arg(long, value_name = "PROGRAM")]
    old_compiler: Option<OsString>,
    /// In place of --compiler, for NEW
    #[arg(long, value_name = "PROGRAM")]
    new_compiler: Option<OsString>,
    #[command(flatten)]
    options: Judging,
}

impl Compare {
    pub fn run(mut self) -> Result<Status> {
        let mut benchmark =
            Benchmark { time: self.options.budget.time.take(), gate: self.fail_if_slower };
        // A given input is tested whole, however long that takes.
        if let (Some(whole), None) = (benchmark.time, &self.options.input) {
            let test_time = DEFAULT_TIME.min(whole / 2);
            self.options.budget.time = Some(test_time);
            benchmark.time = Some(whole - test_time);
        }
        let options = &self.options;
        let version = |name, compiler: Option<OsString>, flags: Option<String>| Subject {
            name: Name::Word(name),
            compiler: compiler.or(options.compiler.clone()),
            flags: flags.or(options.flags.clone()),
            may_be_old_code: self.game != ProblemName::Any,
        };
        let old = version(self.old, self.old_compiler, self.old_flags);
        let subject = version(self.new, self.new_compiler, self.new_flags);
        let request = Request { problem: self.game, options, subject, old: Some((old, benchmark)) };
        Ok(options.views.show([request.run()]))
    }
}
