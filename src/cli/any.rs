//! The problem `any`: its options, and the user's programs and tests that make it up.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use rayon::prelude::*;

use super::judging::{Call, Subject, SubjectName, USUAL_TIME};
use crate::isolate::interrupt_on_signals;
use crate::model::{Source, Verdict};
use crate::program::any::{AnyProblem, Helper, Helpers, Role, tests_folder};
use crate::program::problem::Test;
use crate::report::{ANY, Header, Report};
use crate::run::Budget;
use crate::store::FindingStore;
use crate::text::shell_path;

#[derive(Args)]
#[command(next_help_heading = "For the game `any`")]
pub(super) struct AnyOptions {
    /// Writes one input for the seed that is its argument
    #[arg(long, value_name = "PROGRAM")]
    generator: Option<OsString>,
    /// Gives the right answers [default for compare: OLD]
    #[arg(long, value_name = "PROGRAM")]
    reference: Option<OsString>,
    /// Exits 0 or 42 for a legal input; with it, a failing input is shrunk
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<OsString>,
    /// Judges an output, given the paths of the input, the output and the answer
    #[arg(long, value_name = "PROGRAM")]
    checker: Option<OsString>,
    /// A folder of NAME.in with NAME.ans or NAME.out, which go first
    #[arg(long, value_name = "DIR", conflicts_with = "input")]
    tests: Option<PathBuf>,
    /// The absolute or relative error allowed in real numbers, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = tolerance, conflicts_with_all = ["checker", "byte_for_byte"])]
    tolerance: Option<f64>,
}

impl AnyOptions {
    pub fn is_used(&self) -> bool {
        !self.helpers().is_empty() || self.tests.is_some() || self.tolerance.is_some()
    }

    fn helpers(&self) -> Vec<(Role, Subject)> {
        let names = [
            (Role::Generator, &self.generator),
            (Role::Reference, &self.reference),
            (Role::Validator, &self.validator),
            (Role::Checker, &self.checker),
        ];
        let subject = |name| Subject { name: SubjectName::Word(name), compiler: None, flags: None };
        names.into_iter().filter_map(|(role, name)| Some((role, subject(name.clone()?)))).collect()
    }
}

pub(super) fn run(call: &Call) -> Result<Report> {
    let (options, any) = (call.options, &call.options.any);
    ensure!(
        !options.uniform && options.batch.is_none() && options.rule.give_up.is_none(),
        "--uniform, --batch and --give-up are for the card games"
    );
    let generates = any.generator.is_some() && options.input.is_none();
    ensure!(
        generates || any.tests.is_some() || options.input.is_some(),
        "`any` needs inputs: give a --generator, --tests or an --input"
    );
    ensure!(
        !generates || any.reference.is_some() || call.rival.is_some(),
        "a --generator needs a --reference to answer its inputs"
    );
    let seed = if generates { Some(options.budget.seed(&options.workers)?) } else { None };

    interrupt_on_signals()?;
    let names = any.helpers();
    // At once, since testlib takes long to compile.
    let programs = names.par_iter().map(|(role, name)| name.build_as(&role.name(), true));
    let programs: Vec<_> = programs.collect::<Result<_>>()?;
    let old = call.build_old()?;
    let helper = |title: String, program| {
        anyhow::Ok(Helper { title, runner: options.runner(program)?.for_helper()? })
    };
    let mut helpers = Helpers::default();
    let mut judging = options.judging_options(&call.subject, None);
    for ((role, name), program) in names.iter().zip(&programs) {
        helpers.0.insert(*role, helper(format!("the {} {}", role.name(), name.words()), program)?);
        judging.push(format!("--{} {}", role.name(), name.words()));
    }
    judging.extend(any.tolerance.map(|tolerance| format!("--tolerance {tolerance:e}")));
    let mut doubt = None;
    if let (None, Some(old), Some(rival)) = (&any.reference, &old, &call.rival) {
        let name = rival.old.words();
        helpers.0.insert(Role::Reference, helper(format!("the old version {name}"), old)?);
        doubt =
            Some(format!("with no --reference, {name} gave the answers, and may be the wrong one"));
        // A reference is built with the usual flags.
        if rival.old.flags.is_none() && rival.old.compiler.is_none() {
            judging.push(format!("--reference {name}"));
        }
    }
    let key = helpers.key();
    let mut first = given_tests(call, &helpers)?;
    let saved = FindingStore::new(&options.out).folder_of_problem(&key);
    if !generates {
        helpers.0.remove(&Role::Generator);
    } else if saved.is_dir() {
        for path in tests_folder::list(&saved)? {
            let test = tests_folder::load_saved(&path, &helpers)?;
            first.extend(test.map(|test| (Source::Saved, test)));
        }
    }
    let budget = options.budget.given().unwrap_or(Budget::of_time(USUAL_TIME));
    let header =
        Header { seed, plan: format!("{}, problem {key}", budget.describe()), ..call.header() };
    let mut report = call.with_setting(ANY, &judging, |setting| {
        let tolerance = any.tolerance;
        let mut problem = AnyProblem { setting, header, budget, helpers, tolerance, key, first };
        call.judge(&mut problem, old.as_ref())
    })?;
    if generates && report.findings().iter().any(|finding| finding.verdict <= Verdict::WA) {
        report.notes.extend(doubt);
    }
    Ok(report)
}

/// This shard's share of `--tests` or `--input`.
fn given_tests(call: &Call, helpers: &Helpers) -> Result<Vec<(Source, Test)>> {
    let options = call.options;
    let mut paths = Vec::from_iter(options.input.clone());
    let mut source = Source::Input;
    if let Some(folder) = &options.any.tests {
        (paths, source) = (tests_folder::list(folder)?, Source::Tests);
        ensure!(!paths.is_empty(), "{} holds no file named NAME.in", shell_path(folder));
    }
    let shard = options.workers.shard();
    let own = paths.iter().skip(shard.pick(0) as usize).step_by(shard.count as usize);
    own.map(|path| Ok((source, tests_folder::load(path, helpers)?))).collect()
}

fn tolerance(text: &str) -> Result<f64> {
    let tolerance: f64 = text.parse().unwrap_or(f64::NAN);
    ensure!((0.0..1.0).contains(&tolerance), "expected a number from 0 to below 1, such as 1e-6");
    Ok(tolerance)
}
