//! `stress`: somebody's program against the oracle.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow, ensure};
use clap::Args;

use super::Status;
use super::input::Input;
use super::options::{Budget, GameName, GiveUp, RuleOption, Workers, duration};
use super::output::{self, Views};
use crate::generate::stream::{BLOCK, Block, Mix, Rules, Stream};
use crate::isolate::guard;
use crate::judge::{self, Judged};
use crate::model::Case;
use crate::program::build::{BuildError, Program, Toolchain};
use crate::program::stress::{INPUT, Plan, StressRun};
use crate::program::trial::Bench;
use crate::report::{Report, Reported, Verdict};
use crate::store::saved;
use crate::text::shell_word;

const USUAL_TIMEOUT: Duration = Duration::from_secs(3);
const USUAL_MEBIBYTES: u64 = 1024;

/// Test a solution against the oracle, and hand back one failing deck
#[derive(Args)]
#[command(after_help = "\
The program runs with your rights: this is no sandbox.

Examples:
  twindeck stress hit-or-miss mine.cpp
  twindeck stress 10-20-30 Solution.java --memory 256M --time 1m
  twindeck stress 10-20-30 mine.cpp --compiler clang++ --flags '-O1 -fsanitize=address'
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
    budget: Budget,
    /// Run only the cases of this judge input or finding
    #[arg(long, value_name = "FILE", conflicts_with = "uniform")]
    input: Option<PathBuf>,
    /// After the sample, run uniform shuffles only
    #[arg(long)]
    uniform: bool,
    /// The most cases in one run of the program
    #[arg(long, value_name = "N", default_value = "10000", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    batch: u32,
    /// The time allowed for one case; a batch gets more [default: 3s]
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
    #[command(flatten)]
    rule: RuleOption,
    #[command(flatten)]
    workers: Workers,
    /// The folder for findings
    #[arg(long, value_name = "DIR", default_value = "findings")]
    out: PathBuf,
    #[command(flatten)]
    views: Views,
}

/// As on the judges, `M`, `MB` and a bare number all mean mebibytes.
fn mebibytes(text: &str) -> Result<u64> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = text[number.len()..].chars().next().unwrap_or('M');
    let unit = if unit.eq_ignore_ascii_case(&'B') { "B".to_owned() } else { format!("{unit}iB") };
    let size: bytesize::ByteSize = format!("{number}{unit}")
        .parse()
        .map_err(|_| anyhow!("expected a size such as 256M or 1G"))?;
    ensure!(size.as_u64() >= 1 << 20, "it must be at least 1M");
    Ok(size.as_u64() >> 20)
}

impl Stress {
    pub fn run(self) -> Result<Status> {
        let mut compile_error = None;
        let report = for_game!(self.game, stress(&self, &mut compile_error));
        self.views.show(std::iter::once(report).chain(compile_error.map(Err)))
    }

    fn program_words(&self) -> String {
        match &self.source {
            Some(source) => shell_word(source),
            None => self.command.iter().map(shell_word).collect::<Vec<_>>().join(" "),
        }
    }

    /// The options that were given and can change a verdict.
    fn judging_options(&self) -> Vec<String> {
        let options = [
            self.timeout.map(|timeout| format!("--timeout {}", timeout.as_secs_f64())),
            self.memory.map(|memory| format!("--memory {memory}M")),
            self.byte_for_byte.then(|| "--byte-for-byte".to_owned()),
            (self.rule.give_up == Some(GiveUp::Stall)).then(|| "--give-up stall".to_owned()),
            self.compiler.as_ref().map(|compiler| format!("--compiler {}", shell_word(compiler))),
            self.flags.as_ref().map(|flags| format!("--flags {}", shell_word(flags))),
        ];
        options.into_iter().flatten().collect()
    }

    /// The command that runs the same program, in the same way, on another input.
    fn replay_command(&self, game: &str, input: &Path) -> String {
        let mut words = vec![format!("twindeck stress {game} --input {}", shell_word(input))];
        words.extend(self.judging_options());
        words.extend(
            (self.out != Path::new("findings")).then(|| format!("--out {}", shell_word(&self.out))),
        );
        words.extend(self.source.is_none().then(|| "--".to_owned()));
        words.push(self.program_words());
        words.join(" ")
    }
}

/// A compile error is both a report, with the verdict CE, and an error.
fn stress<G: Judged>(options: &Stress, compile_error: &mut Option<Error>) -> Result<Report> {
    let Stress { budget, workers, .. } = options;
    let seed = if options.input.is_some() { budget.seed } else { Some(budget.seed(workers)?) };
    let (plan, cases) = match &options.input {
        Some(path) => given_cases::<G>(options, path)?,
        None => drawn_cases(options, seed.unwrap_or_default())?,
    };
    let rules = options.rule.or(Rules::Only(0));
    let mut report = Report {
        command: "stress".to_owned(),
        subject: options.program_words(),
        rules: rules.describe::<G>(),
        seed,
        shard: workers.shard,
        ..Report::new::<G>()
    };

    let flags = options
        .flags
        .as_deref()
        .map(|flags| shlex::split(flags).context("--flags has an unclosed quote"))
        .transpose()?;
    output::stop_gently_on_signals()?;
    let built = match &options.source {
        Some(source) => {
            Program::build(source, &Toolchain { compiler: options.compiler.clone(), flags })
        }
        None => Ok(Program::command(options.command.clone())),
    };
    let program = match built {
        Ok(program) => program,
        Err(_) if guard::interrupted() => return Ok(Report { complete: false, ..report }),
        Err(BuildError::SetUp(error)) => return Err(error),
        Err(BuildError::Compile(words)) => {
            let summary = format!("{} does not compile", report.subject);
            *compile_error = Some(anyhow!("{summary}:\n{words}"));
            report.add_finding(Reported::new(Verdict::CE, summary, words));
            return Ok(report);
        }
    };
    report.plan =
        format!("{cases}, program {} {}", program.identity, options.judging_options().join(" "));

    let progress =
        output::progress(G::NAME, budget.cases.map(|cases| cases / workers.shard().count));
    let run = StressRun {
        bench: Bench::new(
            &program,
            options.timeout.unwrap_or(USUAL_TIMEOUT),
            options.memory.unwrap_or(USUAL_MEBIBYTES),
            options.byte_for_byte,
        )?,
        rules,
        batch: options.batch as usize,
        jobs: workers.jobs(),
        time: if options.input.is_some() { budget.time } else { budget.time_or(10) },
        out: &options.out,
        replay_command: &|input| options.replay_command(G::NAME, input),
        progress: &|cases| progress.inc(cases),
        notify: &|news| progress.suspend(|| output::say(news)),
    };
    run.run(plan, &mut report).map(|()| report)
}

fn drawn_cases<G: Judged>(options: &Stress, seed: u64) -> Result<(Plan<G>, String)> {
    let (limit, shard) = (options.budget.cases, options.workers.shard());
    let mut sample = judge::sample();
    sample.truncate(limit.map_or(usize::MAX, |limit| limit as usize));
    let mix = if options.uniform { Mix::Uniform } else { Mix::Quick };
    let stream = Stream::new(seed, mix, limit.map(|limit| limit - sample.len() as u64), shard);
    let mut whole = Vec::from_iter((shard.index == 1).then_some(Block {
        source: "sample",
        cases: sample,
        saved_as: None,
    }));
    let saved = saved::load_findings(&options.out).map_err(Error::msg)?;
    whole.extend(saved.into_iter().filter(|block| block.cases.iter().all(Case::is_standard)));
    let description = format!("{}, {}", options.budget.plan(), stream.describe());
    Ok((
        Plan { whole, blocks: Box::new(move |nth| stream.block(nth)), is_given: false },
        description,
    ))
}

fn given_cases<G: Judged>(options: &Stress, path: &Path) -> Result<(Plan<G>, String)> {
    let mut cases: Vec<Case<G>> = Input::open(path)?.cases()?.collect::<Result<_>>()?;
    cases.retain(Case::is_full_size);
    cases.truncate(options.budget.cases.map_or(usize::MAX, |limit| limit as usize));
    ensure!(
        !cases.is_empty(),
        "{} holds no case that the judge's format can carry",
        path.display()
    );
    let (shard, description) = (
        options.workers.shard(),
        format!("input {}", sha1_smol::Sha1::from(judge::input(&cases)).digest()),
    );
    // Cases may fail only together, so an input is cut up only when something asks for that.
    let stays_whole =
        cases.len() <= options.batch as usize && shard.count == 1 && options.budget.time.is_none();
    let size = if stays_whole { cases.len() } else { BLOCK as usize };
    let block = move |nth| {
        Some(Block {
            source: INPUT,
            cases: cases.chunks(size).nth(shard.pick(nth) as usize)?.to_vec(),
            saved_as: None,
        })
    };
    let plan = match stays_whole {
        true => {
            Plan { whole: Vec::from_iter(block(0)), blocks: Box::new(|_| None), is_given: true }
        }
        false => Plan { whole: Vec::new(), blocks: Box::new(block), is_given: true },
    };
    Ok((plan, description))
}
