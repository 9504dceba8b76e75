//! The problem `any`: its options, and the user's programs and tests that make it up.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::thread;

use anyhow::{Result, ensure};
use clap::Args;

use super::judging::{Call, Subject, SubjectName, USUAL_TIME};
use crate::isolate::interrupt_on_signals;
use crate::model::Source;
use crate::program::any::{AnyProblem, Helper, Helpers, tests_folder};
use crate::program::build::Program;
use crate::program::problem::Test;
use crate::report::{ANY, Header, Report};
use crate::run::Budget;
use crate::store::FindingStore;
use crate::text::shell_path;

const ROLES: [&str; 4] = ["generator", "reference", "validator", "checker"];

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
        self.names().iter().any(Option::is_some) || self.tests.is_some() || self.tolerance.is_some()
    }

    /// In the order of [`ROLES`].
    fn names(&self) -> [Option<Subject>; 4] {
        let subject = |name| Subject { name: SubjectName::Word(name), compiler: None, flags: None };
        [&self.generator, &self.reference, &self.validator, &self.checker]
            .map(|name| name.clone().map(subject))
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
    let names = any.names();
    let programs = build_all(&names)?;
    let old = call.build_old()?;
    let mut programs = programs.each_ref().map(Option::as_ref);
    let mut titles =
        [0, 1, 2, 3].map(|at| Some(format!("the {} {}", ROLES[at], names[at].as_ref()?.words())));
    let mut judging = options.judging_options(&call.subject, None);
    for (role, name) in ROLES.iter().zip(&names) {
        judging.extend(name.iter().map(|name| format!("--{role} {}", name.words())));
    }
    judging.extend(any.tolerance.map(|tolerance| format!("--tolerance {tolerance:e}")));
    if let (None, Some(rival)) = (programs[1], &call.rival) {
        programs[1] = old.as_ref();
        titles[1] = Some(format!("the old version {}", rival.old.words()));
    }
    let helper = |at: usize| -> Result<Option<Helper>> {
        let (Some(program), Some(title)) = (programs[at], titles[at].clone()) else {
            return Ok(None);
        };
        Ok(Some(Helper { title, runner: options.runner(program)?.for_helper()? }))
    };
    let helpers = Helpers {
        generator: helper(0)?.filter(|_| generates),
        reference: helper(1)?,
        validator: helper(2)?,
        checker: helper(3)?,
    };

    let mut first = given_tests(call, &helpers)?;
    let key = problem_key(&programs);
    if generates {
        let folder = FindingStore::new(&options.out).folder_of_problem(&key);
        for path in if folder.is_dir() { tests_folder::list(&folder)? } else { Vec::new() } {
            first.push((Source::Saved, tests_folder::load(&path, &helpers)?));
        }
    }
    let budget = options.budget.given().unwrap_or(Budget::of_time(USUAL_TIME));
    let header =
        Header { seed, plan: format!("{}, problem {key}", budget.describe()), ..call.header() };
    call.with_setting(ANY, &judging, |setting| {
        let tolerance = any.tolerance;
        let mut problem = AnyProblem { setting, header, budget, helpers, tolerance, key, first };
        call.judge(&mut problem, old.as_ref())
    })
}

/// At once, since testlib takes long to compile.
fn build_all(names: &[Option<Subject>; 4]) -> Result<[Option<Program>; 4]> {
    let [generator, reference, validator, checker] = thread::scope(|scope| {
        let build =
            |at: usize| names[at].as_ref().map(|name| name.build_as(ROLES[at], true)).transpose();
        let builds = [0, 1, 2, 3].map(|at| scope.spawn(move || build(at)));
        builds.map(|build| build.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    Ok([generator?, reference?, validator?, checker?])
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

/// File names are used again from problem to problem, so it is the programs' texts that tell
/// problems apart.
fn problem_key(programs: &[Option<&Program>; 4]) -> String {
    const LENGTH: usize = 10;
    let mut digest = sha1_smol::Sha1::new();
    for program in programs {
        digest.update(b"\n");
        let Some(program) = program else { continue };
        digest.update(program.identity.as_bytes());
        // A command's files may be rebuilt for the next problem.
        for word in program.command.iter().filter(|_| program.folder.is_none()) {
            if fs::metadata(word).is_ok_and(|about| about.is_file()) {
                digest.update(&fs::read(word).unwrap_or_default());
            }
        }
    }
    digest.digest().to_string()[..LENGTH].to_owned()
}

fn tolerance(text: &str) -> Result<f64> {
    let tolerance: f64 = text.parse().unwrap_or(f64::NAN);
    ensure!((0.0..1.0).contains(&tolerance), "expected a number from 0 to below 1, such as 1e-6");
    Ok(tolerance)
}
