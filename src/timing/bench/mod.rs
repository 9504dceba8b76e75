//! `twindeck::bench`: an engine against its last commit, from a bench target.

mod builds;
mod server;

use std::io::{self, Write};
use std::time::Duration;
use std::{env, process};

use clap::Parser;

use super::benchmark::Benchmark;
use super::rivals::{Venue, check_and_time};
use super::{duration, fraction};
use crate::model::{Engine, Game, PlainEngine, PlainGame};
use crate::report::{Command, Report};
use crate::run::{Budget, CheckError, PlainCheck};
use crate::text::printable_lines;

/// Check the working tree's engine, then time it against a revision's
#[derive(Parser)]
#[command(name = "cargo bench --bench NAME --", bin_name = "cargo bench --bench NAME --")]
struct Options {
    /// Time against this revision, or where this branch left it
    #[arg(long, value_name = "REVISION", default_value = "HEAD")]
    base: String,
    /// Exit 1 if the working tree surely takes this much longer, such as 3%, and 2 if that stays unclear
    #[arg(long, value_name = "PERCENT", value_parser = fraction)]
    fail_if_slower: Option<f64>,
    /// Time the two for this long [default: until the answer is clear]
    #[arg(long, value_parser = duration)]
    time: Option<Duration>,
    /// Check the engine on just this many cases
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// Choose the fresh decks
    #[arg(long, value_name = "S", default_value = "0")]
    seed: u64,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    /// `cargo bench` adds this, and `cargo test --benches` does not.
    #[arg(long, hide = true, overrides_with = "bench")]
    bench: bool,
}

/// The `main` of a bench target with `harness = false`. It checks the engine as [`check`](crate::check)
/// does, builds the same target at a git revision, and times the two against each other. It needs the
/// `bench` feature, which is among the defaults.
///
/// ```no_run
/// # use twindeck::games::hit_or_miss::Fast as MyEngine;
/// twindeck::bench(MyEngine::default());
/// ```
///
/// `cargo bench --bench NAME -- --help` lists the options. The process exits 1 for a wrong engine or a
/// forbidden slowdown, and 2 if there is no verdict. Under `cargo test`, it only checks the engine.
pub fn bench<G: Game>(engine: impl Engine<G>) {
    run(PlainGame::of::<G>(), PlainEngine::new(engine));
}

fn run(game: &'static PlainGame, engine: PlainEngine<'static>) {
    let mut check = PlainCheck::new(game, engine);
    check.harness.fail_fast = true;
    if env::var_os(server::VARIABLE).is_some() {
        server::serve(check.harness);
    }
    // Any other arguments are meant for the tests that Cargo runs beside this.
    let is_timed = env::args_os().any(|argument| argument == "--bench");
    let options = if is_timed { Options::parse() } else { Options::parse_from([""]) };
    check.seed = options.seed;
    check.budget = options.cases.map_or(check.budget, Budget::of_cases);
    let report = if is_timed { against_the_base(check, &options) } else { check.run() };
    let report = report.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        process::exit(2)
    });
    let text = match options.json {
        true => serde_json::to_string(&report).expect("a report is plain data") + "\n",
        false => report.to_string(),
    };
    // A closed pipe changes no verdict.
    let _ = io::stdout().write_all(text.as_bytes());
    for gap in report.gaps() {
        eprintln!("error: {}", printable_lines(gap.as_bytes()));
    }
    if !report.passed() {
        process::exit(if report.findings().is_empty() { 2 } else { 1 });
    }
}

fn against_the_base(check: PlainCheck, options: &Options) -> Result<Report, CheckError> {
    let (harness, base) = (check.harness.clone(), builds::Base::find(&options.base));
    let load = || {
        let built = base.as_ref().map_err(String::clone)?.build()?;
        Ok(Box::new(server::TwoServers::start(harness.clone(), built)?) as Box<dyn Venue>)
    };
    let benchmark = Benchmark { time: options.time, gate: options.fail_if_slower };
    let mut report = check_and_time(check, benchmark, &load)?;
    report.header.command = Command::Compare;
    report.timed.old = base.ok().map(|base| base.name);
    Ok(report)
}
