//! The options for judging a program, which `stress` and `compare` share.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;

use super::options::{BudgetOptions, GiveUp, RuleOption, Workers, mebibytes};
use super::views::Views;
use crate::model::Rules;
use crate::store::FindingStore;
use crate::stress::{Conventions, HelperRole, Judge, Name, Sanitize, Subject};
use crate::text::{shell_path, shell_word};
use crate::timing::duration;

pub(super) const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(3);
const DEFAULT_MEBIBYTES: u64 = 1024;

#[derive(Args)]
pub(super) struct Judging {
    #[command(flatten)]
    pub budget: BudgetOptions,
    /// Run only this judge input or finding, whole
    #[arg(long, value_name = "FILE", conflicts_with = "uniform")]
    pub input: Option<PathBuf>,
    /// After the sample, run uniform shuffles only
    #[arg(long)]
    pub uniform: bool,
    /// The most cases in one run of the program [default: 10000, and more in one long run]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub batch: Option<u32>,
    /// The CPU time allowed for one case; a batch gets more [default: 3s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// The resident memory allowed, such as 256M [default: 1G]
    #[arg(long, value_name = "SIZE", value_parser = mebibytes)]
    pub memory: Option<u64>,
    /// Do not forgive CRLF, trailing spaces or a missing last newline
    #[arg(long)]
    pub byte_for_byte: bool,
    /// The compiler, or for Python the interpreter
    #[arg(long, value_name = "PROGRAM")]
    pub compiler: Option<OsString>,
    /// Its flags, in place of the usual ones
    #[arg(long, allow_hyphen_values = true)]
    pub flags: Option<String>,
    /// Whether to build C and C++ a second time, to find undefined behaviour
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub sanitize: Sanitize,
    #[command(flatten)]
    pub rule: RuleOption,
    #[command(flatten)]
    pub workers: Workers,
    /// The folder for findings
    #[arg(long, value_name = "DIR", default_value = FindingStore::DEFAULT_FOLDER)]
    pub out: PathBuf,
    #[command(flatten)]
    pub views: Views,
    #[command(flatten)]
    pub any: AnyOptions,
}

#[derive(Args)]
#[command(next_help_heading = "For the game `any`")]
pub(super) struct AnyOptions {
    /// Writes one input for the seed that is its argument
    #[arg(long, value_name = "PROGRAM")]
    pub generator: Option<OsString>,
    /// Gives the right answers [default for compare: OLD]
    #[arg(long, value_name = "PROGRAM")]
    pub reference: Option<OsString>,
    /// Exits 0 or 42 for a legal input; with it, a failing input is shrunk
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<OsString>,
    /// Judges an output, given the paths of the input, the output and the answer
    #[arg(long, value_name = "PROGRAM")]
    checker: Option<OsString>,
    /// Builds those in C or C++ with these flags, or all four if none is
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    helper_flags: Option<String>,
    /// Whose rules the validator, the checker and the comparison follow [default: testlib]
    #[arg(long, value_name = "JUDGE")]
    pub conventions: Option<Conventions>,
    /// A folder of NAME.in with NAME.ans or NAME.out, which go first
    #[arg(long, value_name = "DIR", conflicts_with = "input")]
    pub tests: Option<PathBuf>,
    /// The absolute or relative error allowed in real numbers, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = tolerance, conflicts_with_all = ["checker", "byte_for_byte"])]
    pub tolerance: Option<f64>,
}

impl AnyOptions {
    pub fn is_used(&self) -> bool {
        self.tests.is_some() || !self.judging_options().is_empty()
    }

    pub fn helpers(&self) -> Vec<(HelperRole, Subject)> {
        let names = [
            (HelperRole::Generator, &self.generator),
            (HelperRole::Reference, &self.reference),
            (HelperRole::Validator, &self.validator),
            (HelperRole::Checker, &self.checker),
        ];
        let subject = |name| Subject {
            name: Name::Word(name),
            compiler: None,
            flags: self.helper_flags.clone(),
            may_be_old_code: false,
        };
        let named =
            names.into_iter().filter_map(|(role, name)| Some((role, subject(name.clone()?))));
        let mut helpers = Vec::from_iter(named);
        // One set of flags cannot serve two languages.
        if helpers.iter().any(|(_, helper)| helper.is_c_or_cpp()) {
            for (_, helper) in helpers.iter_mut().filter(|(_, helper)| !helper.is_c_or_cpp()) {
                helper.flags = None;
            }
        }
        helpers
    }

    fn judging_options(&self) -> Vec<String> {
        let helpers = self.helpers();
        let helpers = helpers.iter().map(|(role, it)| format!("--{} {}", role.name(), it.words()));
        let mut words = Vec::from_iter(helpers);
        if let Some(flags) = &self.helper_flags {
            words.push(format!("--helper-flags {}", shell_word(flags)));
        }
        if self.conventions == Some(Conventions::Kattis) {
            words.push("--conventions kattis".to_owned());
        }
        words.extend(self.tolerance.map(|tolerance| format!("--tolerance {tolerance:e}")));
        words
    }

    /// Whether a reference would be built just as this program is.
    pub fn builds_helpers_like(&self, subject: &Subject) -> bool {
        subject.flags == self.helper_flags && subject.compiler.is_none()
    }
}

fn tolerance(text: &str) -> Result<f64> {
    let tolerance: f64 = text.parse().unwrap_or(f64::NAN);
    ensure!((0.0..1.0).contains(&tolerance), "expected a number from 0 to below 1, such as 1e-6");
    Ok(tolerance)
}

impl Judging {
    pub fn judge(&self) -> Judge {
        Judge {
            timeout: self.timeout.unwrap_or(DEFAULT_TIMEOUT),
            memory_mebibytes: self.memory.unwrap_or(DEFAULT_MEBIBYTES),
            byte_for_byte: self.byte_for_byte,
        }
    }

    /// The options that can change a verdict, where they are not the usual ones.
    pub fn judging_options(&self, subject: &Subject, rules: Option<Rules>) -> Vec<String> {
        let mut words = Vec::new();
        if let Some(batch) = self.batch {
            words.push(format!("--batch {batch}"));
        }
        if let Some(timeout) = self.timeout {
            words.push(format!("--timeout {}", timeout.as_secs_f64()));
        }
        if let Some(memory) = self.memory {
            words.push(format!("--memory {memory}M"));
        }
        if self.byte_for_byte {
            words.push("--byte-for-byte".to_owned());
        }
        if rules == Some(Rules::Only(GiveUp::Stall as u8)) {
            words.push("--give-up stall".to_owned());
        }
        match self.sanitize {
            Sanitize::Auto => {}
            Sanitize::On => words.push("--sanitize on".to_owned()),
            Sanitize::Off => words.push("--sanitize off".to_owned()),
        }
        if let Some(compiler) = &subject.compiler {
            words.push(format!("--compiler {}", shell_path(compiler.as_ref())));
        }
        if let Some(flags) = &subject.flags {
            words.push(format!("--flags {}", shell_word(flags)));
        }
        words.extend(self.any.judging_options());
        words
    }
}
