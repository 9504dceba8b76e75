//! `replay`: checks saved findings and fuzzer files again.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};
use tempfile::TempPath;

use super::Status;
use super::options::{GameName, SimdOption, job_count};
use super::verify::{engine_campaign, replay_command};
use super::views::Views;
use crate::diff::check_position;
use crate::fuzz::{position_finding, replay_parser};
use crate::judge::Judged;
use crate::model::Position;
use crate::report::{Command, FindingReport, Header, Report};
use crate::run::{Campaign, Plan, all_cores, play};
use crate::store::{
    CaseFile, FileError, FindingFiles, FindingStore, FuzzerFile, Target, is_finding, replay,
};
use crate::text::shell_path;

/// Check the engines again on saved findings, libFuzzer artifacts or judge inputs
#[derive(Args)]
#[command(after_help = "\
Examples:
  twindeck replay findings
  twindeck replay fuzz/artifacts/hit_or_miss_any --out tests/regressions")]
pub(super) struct Replay {
    /// Findings, artifacts, folders of those, or judge inputs
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Use this many threads [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = job_count())]
    jobs: Option<usize>,
    #[command(flatten)]
    simd: SimdOption,
    /// Shrink what fails, and save it as a finding in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    views: Views,
}

/// A file to replay, and the games that it is for.
struct Assigned {
    path: PathBuf,
    games: Vec<GameName>,
}

impl Replay {
    pub fn run(self) -> Result<Status> {
        let mut files = Vec::new();
        let mut copies = Vec::new();
        for given in &self.paths {
            let mut listed = replay::list(given)?;
            if !given.is_dir() && !given.is_file() {
                let copy = copy_of_pipe(given)?;
                listed = vec![copy.to_path_buf()];
                copies.push(copy);
            }
            ensure!(
                !listed.is_empty(),
                "{} holds no finding and no fuzzer's file",
                given.display()
            );
            for path in listed {
                files.push(Assigned { games: games_of(&path)?, path });
            }
        }
        let reports = GameName::value_variants().iter().filter_map(|game| {
            let own = files.iter().filter(|file| file.games.contains(game));
            let paths: Vec<_> = own.map(|file| file.path.as_path()).collect();
            (!paths.is_empty()).then(|| for_game!(game, replay(&self, &paths)))
        });
        Ok(self.views.show(reports))
    }
}

/// Each game reads a file for itself, and a pipe can be read only once.
fn copy_of_pipe(path: &Path) -> Result<TempPath> {
    /// Past the size of any finding, so that an endless pipe ends in an error.
    const MAX_BYTES: u64 = 32 << 20;
    let mut copy = tempfile::Builder::new().prefix("twindeck-").tempfile()?;
    let pipe = File::open(path).map_err(|cause| FileError::cannot("read", path, cause))?;
    let size = io::copy(&mut pipe.take(MAX_BYTES), &mut copy)?;
    ensure!(size < MAX_BYTES, "{}: too long to replay from a pipe", path.display());
    Ok(copy.into_temp_path())
}

/// A finding names its game, an artifact's folder may, and a judge input parses as one.
fn games_of(path: &Path) -> Result<Vec<GameName>> {
    let all = GameName::value_variants();
    if let Some(file) = FuzzerFile::read(path)? {
        let named = all.iter().find(|game| for_game!(game, is_in_folder_of(&file)));
        return Ok(named.map_or(all.to_vec(), |&game| vec![game]));
    }
    let mut refusals = Vec::new();
    for &game in all {
        match for_game!(game, holds_cases_of(path)) {
            Ok(true) => return Ok(vec![game]),
            Ok(false) => {}
            Err(refusal) if is_finding(path) => return Err(refusal.into()),
            Err(refusal) => refusals.push(format!("for {}, {refusal}", game.name())),
        }
    }
    let name = path.display();
    ensure!(
        !refusals.is_empty(),
        "{name}: a finding of a game that is not built in; replay it with the library's `Check::replay`"
    );
    bail!(
        "{name}: neither a finding nor a fuzzer's file, nor a judge input:\n{}",
        refusals.join("\n")
    )
}

fn is_in_folder_of<G: Judged>(file: &FuzzerFile) -> bool {
    file.folder.starts_with(G::FUZZ_PREFIX)
}

fn holds_cases_of<G: Judged>(path: &Path) -> Result<bool, FileError> {
    match CaseFile::<G>::open(path)? {
        CaseFile::Finding(_) => Ok(true),
        CaseFile::FindingOfAnotherGame => Ok(false),
        CaseFile::JudgeInput(input) => {
            for case in input {
                case?;
            }
            Ok(true)
        }
    }
}

fn replay<G: Judged>(options: &Replay, paths: &[&Path]) -> Result<Report> {
    let mut blocks = Vec::new();
    // Of the files that hold no case.
    let mut others = Report::new::<G>(Header::new(Command::Replay));
    for path in paths {
        let file = FuzzerFile::read(path)?;
        let is_position = file.as_ref().is_some_and(|file| file.target() == Some(Target::Position));
        let finding = match file {
            Some(file) if file.target() == Some(Target::Parser) => {
                others.header.subject = "the parser".to_owned();
                others.counts.replayed += 1;
                replay_parser::<G>(&file.bytes)
            }
            Some(file) if is_position => replay_position::<G>(&file.bytes, &mut others),
            file => {
                blocks.extend(replay::load_file::<G>(path)?);
                // Bytes outside a target's folder may be any target's. They count as their cases alone.
                let Some(file) = file.filter(|file| file.target().is_none()) else { continue };
                let uncounted = &mut Report::new::<G>(Header::new(Command::Replay));
                replay_parser::<G>(&file.bytes)
                    .or_else(|| replay_position::<G>(&file.bytes, uncounted))
            }
        };
        if let Some(mut finding) = finding {
            finding.set_files(&FindingFiles::at(path));
            finding.trace =
                is_position.then(|| format!("twindeck trace {} {}", G::NAME, shell_path(path)));
            finding.replay = Some(replay_command(path));
            others.add_finding(finding);
        }
    }
    if blocks.is_empty() && others.has_checked() {
        return Ok(others);
    }
    let campaign = Campaign {
        jobs: options.jobs.unwrap_or_else(all_cores),
        store: options.out.as_ref().map(FindingStore::new),
        shrinks_replays: options.out.is_some(),
        ..engine_campaign(&options.simd)
    };
    let mut report = play(campaign, Plan::replaying(Header::new(Command::Replay), blocks), &|_| {});
    report.absorb(others);
    Ok(report)
}

fn replay_position<G: Judged>(bytes: &[u8], report: &mut Report) -> Option<FindingReport> {
    report.header.subject = "each fast path against naive, from the middle of a game".to_owned();
    match check_position(&G::Position::decode(bytes)) {
        Ok(None) => report.counts.skipped += 1,
        Ok(Some(count)) => {
            report.counts.replayed += 1;
            *report.counts.states.get_or_insert_default() += count;
        }
        Err(failure) => {
            report.counts.replayed += 1;
            return Some(position_finding::<G>(&failure, bytes));
        }
    }
    None
}
