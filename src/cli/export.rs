//! `export`: the sample and the hard suite as test data for other tools.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};

use super::options::{GameName, RuleOption};
use super::{Status, output};
use crate::generate::suite;
use crate::judge::TestFiles;
use crate::model::{PlainCase, Rules};
use crate::store::{FileError, files};
use crate::text::shell_word;

const HARD_PREFIX: &str = "hard-";

/// Write the sample and the hard suite as test data for other tools
#[derive(Args)]
#[command(after_help = "\
Examples:
  twindeck export 10-20-30 problem --layout kattis
  twindeck export hit-or-miss . --layout oj && oj test -c ./mine")]
pub(super) struct Export {
    game: GameName,
    /// The problem's folder
    dir: PathBuf,
    /// Whose layout to follow
    #[arg(long)]
    layout: PackageLayout,
    /// Cases in each file
    #[arg(long, value_name = "N", default_value = "100", value_parser = clap::value_parser!(u32).range(1..))]
    batch: u32,
    #[command(flatten)]
    rule: RuleOption,
    /// Replace files that are in the way, and remove an earlier export's other tests
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum PackageLayout {
    /// Kattis and ICPC: data/sample and data/secret, .in with .ans
    Kattis,
    /// online-judge-tools: test/NAME.in with .out
    Oj,
}

impl Export {
    pub fn run(self) -> Result<Status> {
        export(&self).map(|()| Status::Clean)
    }
}

fn export(options: &Export) -> Result<()> {
    let (sample_folder, hard_folder, answer_extension) = match options.layout {
        PackageLayout::Kattis => ("data/sample", "data/secret", "ans"),
        PackageLayout::Oj => ("test", "test", "out"),
    };
    let hard_folder = options.dir.join(hard_folder);
    let mut tests = vec![(
        options.dir.join(sample_folder).join("sample"),
        options.game.built_in().sample_cases(),
    )];
    for (cases, number) in suite::cases(options.game.game()).chunks(options.batch as usize).zip(1..)
    {
        tests.push((hard_folder.join(format!("{HARD_PREFIX}{number:04}")), cases.to_vec()));
    }
    let rules = options.rule.or(Rules::AsGiven);
    let mut new_files = Vec::new();
    for (stem, cases) in &tests {
        let cases: Vec<PlainCase> = cases.iter().map(|&case| rules.first(case)).collect();
        let test =
            TestFiles::answered_by_oracle(&cases).context("the naive engine gave no answer")?;
        new_files.push((stem.with_extension("in"), test.input));
        new_files.push((stem.with_extension(answer_extension), test.answer));
    }
    let mut stale = hard_tests_in(&hard_folder, answer_extension);
    stale.retain(|old| new_files.iter().all(|(path, _)| path != old));

    // Everything is checked first, so that a refusal leaves the folder as it was.
    if !options.force {
        for (path, content) in &new_files {
            let is_there = fs::symlink_metadata(path).is_ok();
            ensure!(
                !is_there || fs::read(path).is_ok_and(|old| old == *content),
                "{} exists and differs; nothing was written (--force replaces it)",
                path.display()
            );
        }
        if let Some(path) = stale.first() {
            bail!(
                "{} is from another export; nothing was written (--force removes it)",
                path.display()
            );
        }
    }
    for (path, content) in &new_files {
        files::replace(path, content)?;
    }
    for path in &stale {
        fs::remove_file(path).map_err(|cause| FileError::cannot("remove", path, cause))?;
    }
    let mut done = format!("wrote {} tests under {}", tests.len(), shell_word(&options.dir));
    if !stale.is_empty() {
        done += &format!(", and removed {} files of an earlier export", stale.len());
    }
    output::print(format!("{done}\n").as_bytes())
}

/// The files in the folder that are named as an export names them.
fn hard_tests_in(folder: &Path, answer_extension: &str) -> Vec<PathBuf> {
    let is_ours = |name: &str| {
        let Some((number, extension)) = name.split_once('.') else { return false };
        let is_numbered = number.parse::<u32>().is_ok_and(|n| format!("{n:04}") == number);
        is_numbered && (extension == "in" || extension == answer_extension)
    };
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().strip_prefix(HARD_PREFIX).is_some_and(is_ours) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    paths
}
