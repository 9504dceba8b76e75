//! `stress`: somebody's program against the oracle.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};

use super::Status;
use super::input::Input;
use super::options::{BudgetOptions, GameName, GiveUp, RuleOption, Workers, duration, mebibytes};
use super::output::ProgressLine;
use super::views::Views;
use crate::generate::stream::Mix;
use crate::isolate::{interrupt_on_signals, interrupted};
use crate::judge::{self, Judged};
use crate::model::{Block, Case, Rules, Source, Verdict};
use crate::program::build::{BuildError, Program, Recipe};
use crate::program::compiler::Toolchain;
use crate::program::stress::StressRun;
use crate::program::trial::Runner;
use crate::program::{long_run, sanitizer};
use crate::report::{FindingReport, Header, Report};
use crate::run::{Budget, Plan};
use crate::store::FindingStore;
use crate::text::{shell_path, shell_word};

const USUAL_TIME: Duration = Duration::from_secs(10);
/// The share of the time that a sanitized build gets, or of the cases past the hard suite.
const SANITIZED_SHARE: f64 = 0.25;
const USUAL_BATCH: u32 = 10_000;
const USUAL_TIMEOUT: Duration = Duration::from_secs(3);
const USUAL_MEBIBYTES: u64 = 1024;

/// Test a solution against the oracle, and hand back one failing deck
#[derive(Args)]
#[command(after_help = "\
The program runs with your rights: this is no sandbox.

Examples:
  twindeck stress hit-or-miss mine.cpp
  twindeck stress 10-20-30 Solution.java --memory 256M --time 1m
  twindeck stress 10-20-30 mine.cpp --compiler clang++ --flags '-O1 -std=c++20'
  twindeck stress uva246 -- node mine.js")]
pub(super) struct Stress {
    game: GameName,
    /// A C, C++, Rust, Java or Python source file
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    source: Option<PathBuf>,
    /// Or a command to run as it is, with no shell
    #[arg(last = true, conflicts_with_all = ["compiler", "flags"])]
    command: Vec<OsString>,
    #[command(flatten)]
    budget: BudgetOptions,
    /// Run only the cases of this judge input or finding
    #[arg(long, value_name = "FILE", conflicts_with = "uniform")]
    input: Option<PathBuf>,
    /// After the sample, run uniform shuffles only
    #[arg(long)]
    uniform: bool,
    /// The most cases in one run of the program [default: 10000, and more in one long run]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    batch: Option<u32>,
    /// The CPU time allowed for one case; a batch gets more [default: 3s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    timeout: Option<Duration>,
    /// The resident memory allowed, such as 256M [default: 1G]
    #[arg(long, value_name = "SIZE", value_parser = mebibytes)]
    memory: Option<u64>,
    /// Do not forgive CRLF, trailing spaces or a missing last newline
    #[arg(long)]
    byte_for_byte: bool,
    /// The compiler, or for Python the interpreter
    #[arg(long, value_name = "PROGRAM")]
    compiler: Option<OsString>,
    /// Its flags, in place of the usual ones
    #[arg(long, allow_hyphen_values = true)]
    flags: Option<String>,
    /// Whether to build C and C++ a second time, to find undefined behaviour
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    sanitize: Sanitize,
    #[command(flatten)]
    rule: RuleOption,
    #[command(flatten)]
    workers: Workers,
    /// The folder for findings
    #[arg(long, value_name = "DIR", default_value = FindingStore::USUAL_FOLDER)]
    out: PathBuf,
    #[command(flatten)]
    views: Views,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Sanitize {
    /// Where the compiler can
    Auto,
    /// Or else stop with an error
    On,
    Off,
}

impl Stress {
    pub fn run(self) -> Result<Status> {
        Ok(self.views.show([for_game!(self.game, stress(&self))]))
    }

    fn most_in_a_batch(&self) -> usize {
        self.batch.unwrap_or(USUAL_BATCH) as usize
    }

    fn most_in_the_long_run(&self) -> usize {
        if self.batch.is_some() || self.input.is_some() {
            return 0;
        }
        self.budget.cases.map_or(usize::MAX, |cases| cases as usize).min(long_run::MOST_DECKS)
    }

    fn program_words(&self) -> String {
        match &self.source {
            Some(source) => shell_path(source),
            None => self.command.iter().map(shell_word).collect::<Vec<_>>().join(" "),
        }
    }

    /// The options that can change a verdict, where they are not the usual ones.
    fn judging_options(&self, rules: Rules) -> Vec<String> {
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
        if rules == Rules::Only(GiveUp::Stall as u8) {
            words.push("--give-up stall".to_owned());
        }
        match self.sanitize {
            Sanitize::Auto => {}
            Sanitize::On => words.push("--sanitize on".to_owned()),
            Sanitize::Off => words.push("--sanitize off".to_owned()),
        }
        if let Some(compiler) = &self.compiler {
            words.push(format!("--compiler {}", shell_path(compiler.as_ref())));
        }
        if let Some(flags) = &self.flags {
            words.push(format!("--flags {}", shell_word(flags)));
        }
        words
    }

    /// The command that runs the same program, in the same way, on another input.
    fn replay_command<G: Judged>(&self, rules: Rules, input: &Path) -> String {
        let mut words = vec![format!("twindeck stress {} --input {}", G::NAME, shell_path(input))];
        words.extend(self.judging_options(rules));
        if self.out != Path::new(FindingStore::USUAL_FOLDER) {
            words.push(format!("--out {}", shell_path(&self.out)));
        }
        if self.source.is_none() {
            words.push("--".to_owned());
        }
        words.push(self.program_words());
        words.join(" ")
    }

    fn build(&self) -> Result<Program, BuildError> {
        let Some(source) = &self.source else { return Ok(Program::command(self.command.clone())) };
        let flags = match &self.flags {
            Some(flags) => Some(shlex::split(flags).context("--flags has an unclosed quote")?),
            None => None,
        };
        Program::build(source, &Toolchain { compiler: self.compiler.clone(), flags })
    }
}

/// What a run gives the program.
struct Cases<G> {
    plan: Plan<G>,
    rules: Rules,
    /// How many of the user's own are this shard's, and how many the judge's format cannot carry.
    given: Option<u64>,
    skipped: u64,
}

fn stress<G: Judged>(options: &Stress) -> Result<Report> {
    let header = Header {
        subject: options.program_words(),
        shard: options.workers.shard,
        ..Header::new("stress")
    };
    let Cases { mut plan, rules, given, skipped } = match &options.input {
        Some(path) => given_cases::<G>(options, header, path)?,
        None => drawn_cases(options, header)?,
    };
    plan.header.rules = rules.describe::<G>();

    interrupt_on_signals()?;
    let program = match options.build() {
        Ok(program) => program,
        Err(_) if interrupted() => {
            let mut report = plan.open_report();
            report.complete = false;
            plan.close_report(&mut report);
            return Ok(report);
        }
        Err(BuildError::SetUp(error)) => return Err(error),
        Err(BuildError::Compile(words) | BuildError::Endless(words)) => {
            let mut report = plan.open_report();
            let summary = format!("{} does not compile", plan.header.subject);
            report.add_finding(FindingReport::new(Verdict::CE, summary, words));
            return Ok(report);
        }
    };
    let judging = options.judging_options(rules).join(" ");
    plan.header.plan += &format!(", program {} {judging}", program.identity);

    let line = ProgressLine::new(G::NAME, options.budget.share(&options.workers));
    let timeout = options.timeout.unwrap_or(USUAL_TIMEOUT);
    let memory = options.memory.unwrap_or(USUAL_MEBIBYTES);
    let run = StressRun {
        runner: &Runner::new(&program, timeout, memory, options.byte_for_byte)?,
        plain: None,
        rules,
        most_in_a_batch: options.most_in_a_batch(),
        most_in_the_long_run: options.most_in_the_long_run(),
        given,
        jobs: options.workers.jobs(),
        store: FindingStore::new(&options.out),
        replay_command: &|input| options.replay_command::<G>(rules, input),
        progress: &|progress| line.show(progress),
        notify: &|news| line.say(news),
    };
    let mut report = match &program.recipe {
        Some(recipe) if options.sanitize != Sanitize::Off => {
            run_both_builds(&run, plan, recipe, options.sanitize)
        }
        None if options.sanitize == Sanitize::On => bail!("--sanitize on needs a C or C++ source"),
        _ => run.run(&plan),
    };
    report.notes.extend(program.notes.iter().cloned());
    report.skipped += skipped;
    Ok(report)
}

/// The plain build goes first, while the other is compiled, so undefined behaviour hides no WA.
fn run_both_builds<G: Judged>(
    run: &StressRun,
    mut plan: Plan<G>,
    recipe: &Recipe,
    sanitize: Sanitize,
) -> Report {
    let started = Instant::now();
    let budget = plan.budget;
    plan.budget = budget.with_time_times(1.0 - SANITIZED_SHARE);
    let is_needless = AtomicBool::new(false);
    let (mut report, built) = thread::scope(|scope| {
        let building = scope.spawn(|| sanitizer::build(recipe, &is_needless));
        let report = run.run(&plan);
        let has_failed = report.findings().iter().any(|finding| finding.verdict > Verdict::PE);
        is_needless.store(has_failed || report.idle || !report.gaps().is_empty(), SeqCst);
        (report, building.join().unwrap_or_else(|_| Err("the build panicked".to_owned())))
    });
    if is_needless.load(SeqCst) || interrupted() {
        return report;
    }
    plan.budget = budget.with_time_times(SANITIZED_SHARE);
    if let Some(cases) = budget.cases.filter(|_| run.given.is_none()) {
        plan.keep_share_past_the_suite(cases, SANITIZED_SHARE);
    }
    let sanitized = built.and_then(|program| {
        let runner = run.runner.for_sanitized(&program).map_err(|error| error.to_string())?;
        let plain = Some(run.runner);
        Ok(StressRun { runner: &runner, plain, most_in_the_long_run: 0, ..run.clone() }.run(&plan))
    });
    match sanitized {
        Ok(sanitized) => {
            report.sanitized = sanitized.cases;
            for finding in sanitized.findings() {
                report.add_finding(finding.clone());
            }
            for gap in sanitized.gaps() {
                let stop = format!("the search for undefined behaviour stopped: {gap}");
                if sanitize == Sanitize::On {
                    report.add_gap(stop);
                } else {
                    report.notes.push(stop);
                }
            }
        }
        Err(cause) if sanitize == Sanitize::On => {
            report.add_gap(format!("no sanitized build: {cause}"))
        }
        Err(cause) => report.notes.push(format!(
            "undefined behaviour was not looked for, with no sanitized build: {cause}"
        )),
    }
    report.complete &= !interrupted();
    report.seconds = started.elapsed().as_secs_f64();
    report
}

/// The sample, saved findings, and then the hard suite and fresh decks.
fn drawn_cases<G: Judged>(options: &Stress, header: Header) -> Result<Cases<G>> {
    let header = Header { seed: Some(options.budget.seed(&options.workers)?), ..header };
    let mut budget = options.budget.given().unwrap_or(Budget::usual(USUAL_TIME, None));
    let mut sample = judge::sample();
    // The sample counts towards `--cases`.
    if let Some(limit) = budget.cases {
        sample.truncate(limit as usize);
        budget.cases = Some(limit - sample.len() as u64);
    }
    let mix = if options.uniform { Mix::Uniform } else { Mix::Quick };
    let mut plan = Plan::drawing(header, mix, budget);
    if options.workers.shard().index == 1 {
        plan.first.push(Block::new(Source::Sample, sample));
    }
    let saved = FindingStore::new(&options.out).load()?;
    plan.first.extend(saved.into_iter().filter(|block| block.cases.iter().all(Case::is_standard)));
    Ok(Cases { plan, rules: options.rule.or(Rules::Only(0)), given: None, skipped: 0 })
}

fn given_cases<G: Judged>(options: &Stress, header: Header, path: &Path) -> Result<Cases<G>> {
    let mut input = Input::<G>::open(path)?;
    let mut cases: Vec<_> = input.by_ref().collect::<Result<_, _>>()?;
    input.close(path);
    let read = cases.len();
    cases.retain(Case::is_full_size);
    let skipped = (read - cases.len()) as u64;
    let budget = options.budget.given().unwrap_or(Budget::UNLIMITED);
    cases.truncate(budget.cases.map_or(usize::MAX, |limit| limit as usize));
    ensure!(
        !cases.is_empty(),
        "{} holds no case that the judge's format can carry",
        path.display()
    );
    // A program follows one rule, and a finding says which it was held to.
    let rules = options.rule.or(Rules::of(&cases[0]));

    let digest = sha1_smol::Sha1::from(judge::input(&cases)).digest();
    let header = Header { seed: options.budget.seed, plan: format!("input {digest}"), ..header };
    let shard = options.workers.shard();
    // Cases may fail only together, so an input is cut up only when something asks for that.
    if cases.len() <= options.most_in_a_batch() && shard.count == 1 && budget.time.is_none() {
        let given = Some(cases.len() as u64);
        let plan = Plan::replaying(
            header,
            vec![Block { file: Some(path.to_owned()), ..Block::new(Source::Input, cases) }],
        );
        return Ok(Cases { plan, rules, given, skipped });
    }
    let own_blocks = cases.chunks(Block::<G>::SIZE).skip(shard.pick(0) as usize);
    let own_blocks: Vec<_> = own_blocks.step_by(shard.count as usize).map(<[_]>::to_vec).collect();
    let given = Some(own_blocks.iter().map(|cases| cases.len() as u64).sum());
    let blocks = move |nth| Some(Block::new(Source::Input, own_blocks.get(nth as usize)?.clone()));
    Ok(Cases { plan: Plan::new(header, budget, Box::new(blocks)), rules, given, skipped })
}
