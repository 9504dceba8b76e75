//! `merge`: one report from the JSON reports of shards.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::Args;

use super::Status;
use super::options::GameName;
use super::views::Views;
use crate::generate::archive::Archive;
use crate::model::PlainGame;
use crate::report::merge::merge;
use crate::report::{Command, Report};
use crate::store::ArchiveFile;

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
        let mut reports = match merge(&self.reports) {
            Ok(reports) => reports,
            Err(cause) => return Ok(self.views.show([Err(anyhow!(cause))])),
        };
        for report in reports.iter_mut().filter(|report| report.header.command == Command::Hunt) {
            let kept = match GameName::of(&report.game) {
                Some(game) => keep_best(game.game(), report, self.out.as_deref()),
                None => Err(anyhow!("not a built-in game")),
            };
            if let Err(error) = kept {
                report.add_gap(error);
            }
        }
        Ok(self.views.show(reports.into_iter().map(Ok)))
    }
}

/// Leaves the best deck of each cell in a merged hunt's report, and in the archive in `out`.
fn keep_best(game: &'static PlainGame, report: &mut Report, out: Option<&Path>) -> Result<()> {
    let mut archive = Archive::new(game);
    archive
        .restore(&report.archive_entries(game).map_err(|cause| anyhow!("the archives, {cause}"))?);
    let Some(out) = out else {
        report.set_archive(&archive, None);
        return Ok(());
    };
    let file = ArchiveFile::open(game, out, None)?;
    let stored = file.load()?;
    archive.restore(&stored.entries);
    file.save(&archive, stored.generations)?;
    report.set_archive(&archive, Some(&file.path));
    Ok(())
}
