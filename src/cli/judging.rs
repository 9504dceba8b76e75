//! What `stress` and `compare` share: the options for judging a program, and the run itself.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::any::{self, AnyOptions};
use super::decks;
use super::options::{
    BudgetOptions, GiveUp, ProblemName, RuleOption, Workers, duration, mebibytes,
};
use super::output::ProgressLine;
use super::views::Views;
use crate::isolate::{interrupt_on_signals, interrupted};
use crate::judge::Judged;
use crate::model::{Rules, Verdict};
use crate::program::build::{BuildError, Program};
use crate::program::cards::CardProblem;
use crate::program::compiler::Toolchain;
use crate::program::problem::{Problem, Setting, Versions};
use crate::program::runner::Runner;
use crate::program::testing::{self, Sanitize};
use crate::program::timing;
use crate::report::{FindingReport, Header, Report};
use crate::run::Race;
use crate::store::FindingStore;
use crate::text::{shell_path, shell_word};

pub(super) const USUAL_TIME: Duration = Duration::from_secs(10);
const USUAL_TIMEOUT: Duration = Duration::from_secs(3);
const USUAL_MEBIBYTES: u64 = 1024;

#[derive(Args)]
pub(super) struct Judging {
    #[command(flatten)]
    pub budget: BudgetOptions,
    /// Run only the cases of this judge input or finding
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
    #[arg(long, value_name = "DIR", default_value = FindingStore::USUAL_FOLDER)]
    pub out: PathBuf,
    #[command(flatten)]
    pub views: Views,
    #[command(flatten)]
    pub any: AnyOptions,
}

/// A program as the user gave it.
pub(super) struct Subject {
    pub name: SubjectName,
    pub compiler: Option<OsString>,
    pub flags: Option<String>,
}

pub(super) enum SubjectName {
    /// Any of the forms of [`Program::named`].
    Word(OsString),
    /// What came after `--`.
    Command(Vec<OsString>),
}

/// The old version, and how to time the subject against it.
pub(super) struct Rival {
    pub old: Subject,
    pub race: Race,
}

/// One use of `stress`, or with a rival, of `compare`.
pub(super) struct Call<'a> {
    pub problem: ProblemName,
    pub options: &'a Judging,
    pub subject: Subject,
    pub rival: Option<Rival>,
}

impl Subject {
    /// As a shell would take it.
    pub fn words(&self) -> String {
        match &self.name {
            SubjectName::Word(word) => shell_path(word.as_ref()),
            SubjectName::Command(words) => {
                words.iter().map(shell_word).collect::<Vec<_>>().join(" ")
            }
        }
    }

    fn build(&self, starts_often: bool) -> Result<Program, BuildError> {
        let name = match &self.name {
            SubjectName::Word(name) => name,
            SubjectName::Command(words) => return Ok(Program::command(words.clone())),
        };
        let flags = match &self.flags {
            Some(flags) => Some(shlex::split(flags).context("--flags has an unclosed quote")?),
            None => None,
        };
        let mut program = Program::named(
            name,
            &Toolchain { compiler: self.compiler.clone(), flags, folder: None, starts_often },
        )?;
        if program.folder.is_none() && (self.compiler.is_some() || self.flags.is_some()) {
            program
                .notes
                .push(format!("{} is not a source, so no flags apply to it", self.words()));
        }
        Ok(program)
    }

    /// For a program that is not on trial, so that its CE is an error of the call's.
    pub fn build_as(&self, role: &str, starts_often: bool) -> Result<Program> {
        match self.build(starts_often) {
            Ok(program) => Ok(program),
            Err(BuildError::SetUp(error)) => Err(error.context(format!("the {role}"))),
            Err(BuildError::Compile(words) | BuildError::Endless(words)) => {
                bail!("the {role} {} does not compile:\n{words}", self.words())
            }
        }
    }
}

impl Judging {
    pub fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(USUAL_TIMEOUT)
    }

    pub fn runner<'a>(&self, program: &'a Program) -> Result<Runner<'a>> {
        let memory = self.memory.unwrap_or(USUAL_MEBIBYTES);
        Runner::new(program, self.timeout(), memory, self.byte_for_byte)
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
        words
    }
}

impl Call<'_> {
    pub fn run(&self) -> Result<Report> {
        let ProblemName::Game(game) = self.problem else { return any::run(self) };
        ensure!(
            !self.options.any.is_used(),
            "{} has a generator and a reference of its own; those options are for the game `any`",
            game.name()
        );
        for_game!(game, run_game(self))
    }

    pub fn header(&self) -> Header {
        let command = if self.rival.is_some() { "compare" } else { "stress" };
        let (subject, shard) = (self.subject.words(), self.options.workers.shard);
        Header { subject, shard, ..Header::new(command) }
    }

    pub fn build_old(&self) -> Result<Option<Program>> {
        self.rival.as_ref().map(|rival| rival.old.build_as("old version", false)).transpose()
    }

    /// The command that runs the same program, in the same way, on another input.
    fn replay_command(&self, problem: &str, judging: &[String], input: &Path) -> String {
        let mut words = vec![format!("twindeck stress {problem} --input {}", shell_path(input))];
        words.extend_from_slice(judging);
        if self.options.out != Path::new(FindingStore::USUAL_FOLDER) {
            words.push(format!("--out {}", shell_path(&self.options.out)));
        }
        if let SubjectName::Command(_) = self.subject.name {
            words.push("--".to_owned());
        }
        words.push(self.subject.words());
        words.join(" ")
    }

    /// `judging` holds the options that can change a verdict.
    pub fn with_setting(
        &self,
        problem: &str,
        judging: &[String],
        run: impl FnOnce(Setting) -> Result<Report>,
    ) -> Result<Report> {
        let options = self.options;
        let line = ProgressLine::new(problem, options.budget.share(&options.workers));
        let mut report = run(Setting {
            jobs: options.workers.jobs(),
            store: FindingStore::new(&options.out),
            replay_command: &|input| self.replay_command(problem, judging, input),
            progress: &|progress| line.show(progress),
            notify: &|news| line.say(news),
        })?;
        report.header.plan += &format!(" {}", judging.join(" "));
        if let Some(rival) = &self.rival {
            report.old = Some(rival.old.words());
            report.timing.get_or_insert_default();
        }
        Ok(report)
    }

    /// Builds the subject and tests it, and if it passes, times it against the `old` version.
    pub fn judge(&self, problem: &mut dyn Problem, old: Option<&Program>) -> Result<Report> {
        let mut report = problem.open_report();
        // Two versions are timed with their start-ups, so neither may be given a quicker one.
        let starts_often = matches!(self.problem, ProblemName::Any) && self.rival.is_none();
        let program = match self.subject.build(starts_often) {
            Ok(program) => program,
            Err(_) if interrupted() => {
                report.complete = false;
                report
                    .add_gap("no case was compared: the run was interrupted before its first case");
                return Ok(report);
            }
            Err(BuildError::SetUp(error)) => return Err(error),
            Err(BuildError::Compile(words) | BuildError::Endless(words)) => {
                let summary = format!("{} does not compile", self.subject.words());
                report.add_finding(FindingReport::new(Verdict::CE, summary, words));
                return Ok(report);
            }
        };
        let new = &self.options.runner(&program)?;
        let mut report = testing::test(problem, new, self.options.sanitize)?;
        report.header.plan += &format!(", program {}", program.identity);
        let (Some(Rival { old: named, race }), Some(old)) = (&self.rival, old) else {
            return Ok(report);
        };
        let Subject { compiler, flags, .. } = named;
        report.header.plan +=
            &format!(", old {} {compiler:?} {flags:?}, gate {:?}", old.identity, race.gate);
        if report.passed() && !report.idle {
            let started = Instant::now();
            report.notes.extend(old.notes.iter().map(|note| format!("old version: {note}")));
            let old = &self.options.runner(old)?;
            timing::time(problem, Versions { old, new }, *race, &mut report);
            report.seconds += started.elapsed().as_secs_f64();
        }
        Ok(report)
    }
}

fn run_game<G: Judged>(call: &Call) -> Result<Report> {
    let decks = decks::choose::<G>(call.options, call.header())?;
    interrupt_on_signals()?;
    let old = call.build_old()?;
    let judging = call.options.judging_options(&call.subject, Some(decks.batches.rules));
    call.with_setting(G::NAME, &judging, |setting| {
        call.judge(&mut CardProblem { setting, decks }, old.as_ref())
    })
}
