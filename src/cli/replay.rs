//! `replay`: checks saved findings and fuzzer files again.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};
use tempfile::TempPath;

use super::Status;
use super::options::{GameName, SimdOption, job_count};
use super::verify::own_harness;
use super::views::Views;
use crate::judge::layout;
use crate::model::Verdict;
use crate::report::{Command, Header, Report};
use crate::run::{Plan, Rerun, all_cores, play};
use crate::store::{FileError, FindingStore, FuzzerFile, Saved, is_finding, replay};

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
                files.extend(load_for_its_games(&path)?);
            }
        }
        let reports = GameName::value_variants().iter().filter_map(|&game| {
            let own =
                Vec::from_iter(files.extract_if(.., |(of, _)| *of == game).map(|(_, saved)| saved));
            (!own.is_empty()).then(|| Ok(self.replay(game, own.concat())))
        });
        Ok(self.views.show(reports))
    }

    fn replay(&self, game: GameName, mut saved: Vec<Saved>) -> Report {
        let mut harness = own_harness(game.built_in(), &self.simd);
        harness.jobs = self.jobs.unwrap_or_else(all_cores);
        harness.store = self.out.as_ref().map(FindingStore::new);
        saved.iter_mut().for_each(|saved| saved.is_unshrunk = saved.earlier.is_empty());
        let report = play(
            harness,
            Plan::replaying(game.game(), Header::new(Command::Replay), saved),
            &|_| {},
        );
        Rerun::answer(Verdict::AC);
        report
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
fn load_for_its_games(path: &Path) -> Result<Vec<(GameName, Vec<Saved>)>> {
    let all = GameName::value_variants();
    let load = |game: GameName| replay::load_file(game.game(), path).map(|saved| (game, saved));
    if let Some(file) = FuzzerFile::read(path)? {
        let named =
            all.iter().find(|game| file.folder.starts_with(layout(game.game()).fuzz_prefix));
        let games = named.map_or(all, std::slice::from_ref);
        return Ok(games.iter().copied().map(load).collect::<Result<_, _>>()?);
    }
    let mut refusals = Vec::new();
    for &game in all {
        match load(game) {
            Ok((_, saved)) if saved.is_empty() && is_finding(path) => {}
            Ok(loaded) => return Ok(vec![loaded]),
            Err(refusal) if is_finding(path) => return Err(refusal.into()),
            Err(refusal) => refusals.push(format!("for {}, {refusal}", game.name())),
        }
    }
    let name = path.display();
    ensure!(
        !refusals.is_empty(),
        "{name}: a finding of a game that is not built in, or of a data structure; run its test with TWINDECK_REPLAY"
    );
    bail!(
        "{name}: neither a finding nor a fuzzer's file, nor a judge input:\n{}",
        refusals.join("\n")
    )
}
