//! `hunt`: searches for rare games.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Args;

use super::Status;
use super::options::{BudgetOptions, GameName, SimdOption, Workers};
use super::output::{self, ProgressLine};
use super::verify::own_harness;
use super::views::Views;
use crate::diff::isolate::{interrupt_on_signals, interrupted};
use crate::generate::archive::Archive;
use crate::generate::select::select;
use crate::generate::suite;
use crate::model::PlainGame;
use crate::report::{Command, Header, Report};
use crate::run::{Budget, Hunt};
use crate::store::{ArchiveFile, FileError, FindingStore, files};
use crate::text::counted;

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// The most work that a crash of the machine can lose.
const SAVE_INTERVAL: Duration = Duration::from_secs(15);

/// Search for rare games, keeping the best deck for every value of every measure
#[derive(Args)]
#[command(after_help = "\
Examples:
  twindeck hunt 10-20-30 --time 10m                  run it again to resume
  twindeck hunt hit-or-miss --focus rounds --from-suite
  twindeck hunt hit-or-miss --cases 1000000 --seed 7 --suite hard-suite.txt")]
pub(super) struct HuntCommand {
    game: GameName,
    #[command(flatten)]
    budget: BudgetOptions,
    /// Climb only this measure, named as in the archive; may be repeated
    #[arg(long, value_name = "MEASURE")]
    focus: Vec<String>,
    /// Start from the built-in hard suite as well
    #[arg(long)]
    from_suite: bool,
    /// Keep the best 2,000 decks in this file, with those it has, in the hard suite's format
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    /// The folder for the archive; one that is there is resumed
    #[arg(long, value_name = "DIR", default_value = "hunts")]
    out: PathBuf,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    views: Views,
}

impl HuntCommand {
    pub fn run(self) -> Result<Status> {
        interrupt_on_signals()?;
        rayon::ThreadPoolBuilder::new().num_threads(self.workers.jobs()).build_global()?;
        Ok(self.views.show([hunt(&self)]))
    }
}

fn hunt(options: &HuntCommand) -> Result<Report> {
    let started = Instant::now();
    let (game, workers) = (options.game.game(), &options.workers);
    let seed = options.budget.seed(workers)?;
    check_focus(game, &options.focus)?;
    let file = ArchiveFile::open(game, &options.out, workers.shard)?;
    let stored = file.load()?;
    let earlier_suite = options.suite.as_deref().map(|path| load_suite(game, path)).transpose()?;
    let mut hunt = Hunt::new(game, seed, workers.shard());
    hunt.focus.clone_from(&options.focus);
    hunt.generations = stored.generations;
    hunt.crashes.extend(hunt.archive.restore(&stored.entries));
    if hunt.generations > 0 {
        output::say(&format!("resuming {}", file.path.display()));
    }
    if options.from_suite {
        hunt.crashes.extend(hunt.archive.restore(&suite::embedded(game)));
    }

    let budget = options.budget.given().unwrap_or(Budget::of_time(DEFAULT_TIME));
    let share = budget.cases.map(|cases| workers.shard().share_of(cases));
    let mut saved = search(&mut hunt, budget, share, &file);
    if let Some(path) = &options.suite {
        let earlier_suite = earlier_suite.unwrap_or_default();
        let chosen = if earlier_suite.is_empty() {
            select(&hunt.archive)
        } else {
            // The decks that the file has compete too, so a short hunt cannot make it worse.
            let mut candidates = Archive::new(game);
            candidates.restore(&earlier_suite);
            candidates.restore(&hunt.archive.entries());
            select(&candidates)
        };
        saved = saved.and(files::replace(path, suite::to_text(&chosen).as_bytes()));
    }

    let plan = format!("{}, focus {:?}", budget.describe(), options.focus);
    let header =
        Header { seed: Some(seed), shard: workers.shard, plan, ..Header::new(Command::Hunt) };
    let mut report = Report::new(game, header);
    report.counts.cases = hunt.cases;
    report.set_archive(&hunt.archive, Some(&file.path));
    let mut harness = own_harness(options.game.built_in(), &SimdOption::default());
    (harness.store, harness.jobs) = (Some(FindingStore::new(&options.out)), workers.jobs());
    for finding in hunt.confirm(harness).findings() {
        report.add_finding(finding.clone());
    }
    if let Err(error) = saved {
        report.add_gap(error);
    } else if share == Some(0) {
        report.idle = true;
    } else if hunt.cases == 0 {
        report.add_gap("the hunt ended before its first case");
    }
    report.seconds = started.elapsed().as_secs_f64();
    report.complete = !interrupted();
    Ok(report)
}

fn load_suite(game: &'static PlainGame, path: &Path) -> Result<Vec<suite::Entry>, FileError> {
    if !path.is_file() {
        return Ok(Vec::new());
    }
    let refuse = |cause| FileError::about(path, format!("not a suite of {}: {cause}", game.name));
    suite::parse(game, &files::read_text(path)?).map_err(refuse)
}

fn check_focus(game: &'static PlainGame, focus: &[String]) -> Result<()> {
    if focus.is_empty() {
        return Ok(());
    }
    let mut known = Archive::new(game);
    known.restore(&suite::embedded(game));
    let columns = known.columns();
    let names: BTreeSet<_> = columns.iter().map(|(key, _)| key.name).collect();
    for name in focus {
        ensure!(
            columns.iter().any(|(key, _)| key.is_named(name)),
            "there is no measure {name:?}; there are:\n  {}",
            Vec::from_iter(names).join("\n  ")
        );
    }
    Ok(())
}

/// Runs generations until `share` cases or the budget's time, announcing records and saving.
fn search(
    hunt: &mut Hunt,
    budget: Budget,
    share: Option<u64>,
    file: &ArchiveFile,
) -> Result<(), FileError> {
    let game = hunt.archive.game;
    let line = ProgressLine::new(game.name, share);
    let limit = share.unwrap_or(u64::MAX);
    let clock = budget.start();
    let is_over = || clock.is_spent() || interrupted();
    let mut records = BTreeMap::new();
    let mut saved_at = Instant::now();
    while hunt.cases < limit && !is_over() {
        hunt.advance(limit - hunt.cases, &is_over);
        for (key, column) in hunt.archive.columns() {
            let value = column.highest().value;
            if game.headline_measures.contains(&key.name)
                && records.insert(key, value) != Some(value)
            {
                let seconds = line.bar.elapsed().as_secs_f64();
                line.say(&format!("{seconds:>7.1} s  {}", key.describe(value)));
            }
        }
        line.bar.set_message(counted(hunt.archive.cell_count(), "cell"));
        line.bar.set_position(hunt.cases);
        if saved_at.elapsed() > SAVE_INTERVAL {
            file.save(&hunt.archive, hunt.generations)?;
            saved_at = Instant::now();
        }
    }
    file.save(&hunt.archive, hunt.generations)
}
