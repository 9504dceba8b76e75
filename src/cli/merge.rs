//! `merge`: one report from the JSON reports of shards.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{Args, ValueEnum};

use super::archive_file::ArchiveFile;
use super::options::GameName;
use super::output::Views;
use super::{Status, hunt};
use crate::generate::archive::Archive;
use crate::generate::suite;
use crate::judge::Judged;
use crate::report::{FORMAT, Report, Shard, Verdict};
use crate::store::saved;

const MOST_NAMED: usize = 20;

/// Combine the JSON reports of a run's shards
#[derive(Args)]
#[command(after_help = "\
Example:
  parallel 'twindeck verify --seed 7 --cases 1000000 --shard {}/4 --json > {}.json' ::: 1 2 3 4
  twindeck merge 1.json 2.json 3.json 4.json")]
pub(super) struct Merge {
    /// What each shard printed with --json
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
    /// For hunts: add the merged decks to the archive in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    views: Views,
}

impl Merge {
    pub fn run(self) -> Result<Status> {
        match self.merge_all() {
            Ok(reports) => self.views.show(reports.into_iter().map(Ok)),
            Err(error) => self.views.show([Err(error)]),
        }
    }

    fn merge_all(&self) -> Result<Vec<Report>> {
        let mut by_game: BTreeMap<String, Vec<(&Path, Report)>> = BTreeMap::new();
        let mut first_run = None;
        for path in &self.reports {
            for report in read(path)? {
                let run = [
                    ("command", report.command.clone()),
                    ("seed", report.seed.map_or("none".to_owned(), |seed| seed.to_string())),
                ];
                let (first_path, first) = first_run.get_or_insert((path, run.clone()));
                same_run(first_path, first, path, &run)?;
                by_game.entry(report.game.clone()).or_default().push((path, report));
            }
        }
        let merged = by_game
            .into_iter()
            .map(|(game, shards)| self.merge(&game, shards).with_context(|| game.clone()));
        merged.collect()
    }

    fn merge(&self, game: &str, shards: Vec<(&Path, Report)>) -> Result<Report> {
        let shard_of = |report: &Report| report.shard.unwrap_or(Shard::WHOLE);
        let run_of = |report: &Report| {
            [
                ("cases", report.plan.clone()),
                ("rules", report.rules.clone()),
                ("number of shards", shard_of(report).count.to_string()),
            ]
        };
        let (first_path, first) = &shards[0];
        let (count, mut seen) = (shard_of(first).count, BTreeMap::new());
        let mut problems = Vec::new();
        for (path, report) in &shards {
            same_run(first_path, &run_of(first), path, &run_of(report))?;
            let (shard, name) = (shard_of(report), path.display());
            if let Some(earlier) = seen.insert(shard.index, name.to_string()) {
                problems.push(format!("shard {shard} is repeated, in {earlier} and {name}"));
            } else if !report.complete && report.verdict <= Verdict::PE {
                problems.push(format!("shard {shard}, in {name}, was interrupted"));
            }
        }
        let missing = (1..=count).filter(|index| !seen.contains_key(index));
        problems.extend(missing.map(|index| format!("shard {index}/{count} is missing")));
        if problems.len() > MOST_NAMED {
            let more = problems.split_off(MOST_NAMED).len();
            problems.push(format!("and {more} more"));
        }
        ensure!(problems.is_empty(), problems.join("; "));

        let mut reports = shards.into_iter().map(|(_, report)| report);
        let mut merged = Report { shard: None, ..reports.next().unwrap_or_default() };
        for report in reports {
            // Machines differ in their SIMD levels.
            if !merged.subject.contains(&report.subject) {
                merged.subject += &format!("; {}", report.subject);
            }
            merged.absorb(report);
        }
        if merged.command == "hunt" {
            let game =
                GameName::from_str(game, false).map_err(|_| anyhow!("not a built-in game"))?;
            for_game!(game, keep_best(&mut merged, self.out.as_deref()))?;
        }
        Ok(merged)
    }
}

fn same_run(
    first_path: &Path,
    first: &[(&str, String)],
    path: &Path,
    run: &[(&str, String)],
) -> Result<()> {
    match first.iter().zip(run).find(|(one, other)| one != other) {
        None => Ok(()),
        Some(((what, one), (_, other))) => bail!(
            "{} and {} are from different runs: they differ in {what} ({one}; {other})",
            first_path.display(),
            path.display()
        ),
    }
}

fn read(path: &Path) -> Result<Vec<Report>> {
    let name = path.display();
    let text = saved::decode(&fs::read(path).with_context(|| format!("cannot read {name}"))?);
    let mut reports = Vec::new();
    for report in serde_json::Deserializer::from_str(&text).into_iter::<Report>() {
        let report = report.with_context(|| format!("{name}: not a report written with --json"))?;
        ensure!(
            report.format != 0 && !report.game.is_empty(),
            "{name}: not a report written with --json"
        );
        ensure!(
            report.format == FORMAT,
            "{name}: this release reads format {FORMAT}, not {}",
            report.format
        );
        reports.push(report);
    }
    ensure!(!reports.is_empty(), "{name} is empty: did that shard finish?");
    Ok(reports)
}

fn keep_best<G: Judged>(report: &mut Report, out: Option<&Path>) -> Result<()> {
    let mut archive = Archive::<G>::new();
    suite::restore(
        &mut archive,
        &suite::parse(&report.archive.join("\n"))
            .map_err(|cause| anyhow!("the archives, {cause}"))?,
    );
    let file = out.map(|out| ArchiveFile::open::<G>(out, None)).transpose()?;
    if let Some(file) = &file {
        let generations = file.load(&mut archive)?;
        file.save(&archive, generations)?;
    }
    hunt::describe(&archive, file.as_ref(), report);
    Ok(())
}
