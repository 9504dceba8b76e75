//! `hunt`: searches for rare games.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Args;

use super::Status;
use super::archive_file::{self, ArchiveFile};
use super::options::{Budget, GameName, SimdOption, Workers};
use super::output::{self, Views};
use super::verify::engine_campaign;
use crate::generate::archive::Archive;
use crate::generate::stream::Block;
use crate::generate::suite;
use crate::isolate::guard;
use crate::judge::Judged;
use crate::report::{Histogram, Report};
use crate::run::campaign::Campaign;
use crate::run::hunt::Hunt;
use crate::text::{counted, grouped};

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
    budget: Budget,
    /// Climb only this measure, named as in the archive; may be repeated
    #[arg(long, value_name = "MEASURE")]
    focus: Vec<String>,
    /// Start from the built-in hard suite as well
    #[arg(long)]
    from_suite: bool,
    /// Write the best 2,000 decks to this file, in the hard suite's format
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
        output::stop_gently_on_signals()?;
        rayon::ThreadPoolBuilder::new().num_threads(self.workers.jobs()).build_global()?;
        self.views.show([for_game!(self.game, hunt(&self))])
    }
}

fn hunt<G: Judged>(options: &HuntCommand) -> Result<Report> {
    let HuntCommand { budget, workers, .. } = options;
    let (seed, shard, started) = (budget.seed(workers)?, workers.shard(), Instant::now());
    let mut known = Archive::<G>::new();
    if options.from_suite || !options.focus.is_empty() {
        suite::restore(&mut known, &suite::embedded());
    }
    for name in &options.focus {
        let columns = known.columns();
        let names: std::collections::BTreeSet<_> =
            columns.iter().map(|(key, _)| key.name).collect();
        let exists = names.is_empty() || columns.iter().any(|(key, _)| key.is_named(name));
        ensure!(
            exists,
            "there is no measure {name:?}; there are:\n  {}",
            Vec::from_iter(names).join("\n  ")
        );
    }
    let file = ArchiveFile::open::<G>(&options.out, workers.shard)?;
    let mut hunt = Hunt::<G>::new(seed, shard);
    hunt.focus.clone_from(&options.focus);
    hunt.generations = file.load(&mut hunt.archive)?;
    if hunt.generations > 0 {
        output::say(&format!("resuming {}", file.path.display()));
    }
    if options.from_suite {
        hunt.archive.absorb(known);
    }

    let share = budget
        .cases
        .map(|cases| cases / shard.count + u64::from(shard.index <= cases % shard.count));
    let (limit, time) = (share.unwrap_or(u64::MAX), budget.time_or(60).unwrap_or(Duration::MAX));
    let (progress, mut records, mut saved_at) =
        (output::progress(G::NAME, share), BTreeMap::new(), Instant::now());
    let searching = Instant::now();
    let is_over = || searching.elapsed() >= time || guard::interrupted();
    while hunt.cases < limit && !is_over() {
        hunt.advance(limit - hunt.cases, &is_over);
        for (key, column) in
            hunt.archive.columns().into_iter().take_while(|(key, _)| key.is_headline::<G>())
        {
            let value = column.highest().0;
            if records.insert(key, value) != Some(value) {
                progress.suspend(|| {
                    output::say(&format!(
                        "{:>7.1} s  {}",
                        started.elapsed().as_secs_f64(),
                        key.describe(value)
                    ))
                });
            }
        }
        progress.set_message(counted(hunt.archive.cell_count(), "cell"));
        progress.set_position(hunt.cases);
        if saved_at.elapsed() > SAVE_INTERVAL {
            file.save(&hunt.archive, hunt.generations)?;
            saved_at = Instant::now();
        }
    }
    file.save(&hunt.archive, hunt.generations)?;
    if let Some(path) = &options.suite {
        archive_file::replace(path, &suite::to_text(&suite::select(&hunt.archive)))?;
    }

    let mut report =
        Report { cases: hunt.cases, seed: Some(seed), shard: workers.shard, ..Report::new::<G>() };
    confirm(&hunt, options).findings.into_iter().for_each(|finding| report.add_finding(finding));
    describe(&hunt.archive, Some(&file), &mut report);
    let plan = format!("{}, focus {:?}", budget.plan(), options.focus);
    let (seconds, complete) = (started.elapsed().as_secs_f64(), !guard::interrupted());
    Ok(Report { command: "hunt".to_owned(), plan, seconds, complete, ..report })
}

/// A search that trusts the fast engine is drawn to its faults, so the naive one checks each record.
fn confirm<G: Judged>(hunt: &Hunt<G>, options: &HuntCommand) -> Report {
    let records = hunt.archive.columns().into_iter().map(|(_, column)| column.highest().1);
    let cases: Vec<_> = records.chain(hunt.mishaps.iter().copied()).collect();
    let campaign = Campaign {
        out: Some(options.out.clone()),
        jobs: options.workers.jobs(),
        ..engine_campaign(&SimdOption::default())
    };
    let block = move |nth: u64| {
        Some(Block {
            source: "records",
            cases: cases.chunks(64).nth(nth as usize)?.to_vec(),
            saved_as: None,
        })
    };
    campaign.run(Vec::new(), block, &|_| {})
}

/// Puts an archive's decks and records into a report. A histogram's bars count cells.
pub(super) fn describe<G: Judged>(
    archive: &Archive<G>,
    file: Option<&ArchiveFile>,
    report: &mut Report,
) {
    report.measures.clear();
    report.archive = suite::everything(archive).iter().map(ToString::to_string).collect();
    report.subject = format!(
        "{} decks in {}",
        grouped(report.archive.len() as u64),
        counted(archive.cell_count(), "cell")
    );
    report.subject.extend(file.map(|file| format!(", saved as {}", file.path.display())));
    let measures = archive.columns().into_iter().map(|(key, column)| Histogram {
        name: key.name.to_owned(),
        outcome: key.outcome.to_owned(),
        headline: key.is_headline::<G>(),
        lowest: column.lowest.0,
        highest: column.highest().0,
        bars: column.cells.keys().map(|&cell| (cell, 1)).collect(),
        best_known: None,
    });
    report.add_measures(measures);
}
