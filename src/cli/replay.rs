//! `replay`: checks saved findings and fuzzer files again.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, ensure};
use clap::{Args, ValueEnum};

use super::Status;
use super::options::{GameName, SimdOption, job_count};
use super::output::Views;
use super::verify::{engine_campaign, replay_command};
use crate::isolate::guard::{self, Mishap};
use crate::judge::Judged;
use crate::report::{Report, Reported, Verdict};
use crate::run::campaign::{Campaign, all_cores};
use crate::store::saved::{self, Saved};

/// Check the engines again on saved findings or libFuzzer artifacts
#[derive(Args)]
#[command(after_help = "\
Examples:
  twindeck replay findings
  twindeck replay fuzz/artifacts/hit_or_miss_any")]
pub(super) struct Replay {
    /// Findings, artifacts, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Use this many threads [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = job_count())]
    jobs: Option<usize>,
    #[command(flatten)]
    simd: SimdOption,
    #[command(flatten)]
    views: Views,
}

impl Replay {
    pub fn run(self) -> Result<Status> {
        let mut files = Vec::new();
        for path in &self.paths {
            let listed = saved::list(path).map_err(Error::msg)?;
            ensure!(!listed.is_empty(), "{} holds no finding and no fuzzer's file", path.display());
            for file in listed {
                let saved = Saved::read(&file).map_err(Error::msg)?;
                let mut games = Vec::new();
                for &game in GameName::value_variants() {
                    games.extend(for_game!(game, is_for(&file, &saved))?.then_some(game));
                }
                if games.is_empty() {
                    ensure!(
                        matches!(saved, Saved::Artifact(..)),
                        "{}: a finding of a game that is not built in; replay it with the library's `Check::replay`",
                        file.display()
                    );
                    games.extend(GameName::value_variants());
                }
                files.push((file, saved, games));
            }
        }
        let reports = GameName::value_variants().iter().filter_map(|&game| {
            let mine: Vec<_> = files
                .iter()
                .filter(|(.., games)| games.contains(&game))
                .map(|(file, saved, _)| (file, saved))
                .collect();
            (!mine.is_empty()).then(|| for_game!(game, replay(&self, &mine)))
        });
        self.views.show(reports)
    }
}

/// A finding names its game, and an artifact's folder is named after its fuzz target.
fn is_for<G: Judged>(file: &Path, saved: &Saved) -> Result<bool> {
    Ok(match saved {
        Saved::Artifact(target, _) => target.starts_with(G::FUZZ_PREFIX),
        Saved::Finding(_) => !saved.blocks::<G>(file).map_err(Error::msg)?.is_empty(),
    })
}

fn replay<G: Judged>(options: &Replay, files: &[(&PathBuf, &Saved)]) -> Result<Report> {
    let (mut blocks, mut parser_findings, mut parsed) = (Vec::new(), Vec::new(), 0);
    for &(file, saved) in files {
        match saved {
            Saved::Artifact(target, bytes) if target.ends_with("parser") => {
                parsed += 1;
                parser_findings.extend(parser_finding::<G>(file, bytes));
            }
            _ => blocks.extend(saved.blocks::<G>(file).map_err(Error::msg)?),
        }
    }
    let campaign =
        Campaign { jobs: options.jobs.unwrap_or_else(all_cores), ..engine_campaign(&options.simd) };
    let mut report = campaign.run(blocks, |_| None, &|_| {});
    parser_findings.into_iter().for_each(|finding| report.add_finding(finding));
    Ok(Report { command: "replay".to_owned(), replayed: report.replayed + parsed, ..report })
}

fn parser_finding<G: Judged>(file: &Path, bytes: &[u8]) -> Option<Reported> {
    let Err(Mishap::Panic { location, message }) =
        guard::protect::<G, _>(guard::HELPER, &[], || crate::fuzz::check_parser::<G>(bytes))
    else {
        return None;
    };
    let summary = format!("the parser fails at {location}: {message}");
    let mut finding = Reported::new(Verdict::RE, summary, String::new());
    finding.point_at(file);
    finding.replay = Some(replay_command(file));
    Some(finding)
}
