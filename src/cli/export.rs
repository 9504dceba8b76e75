//! `export`: the sample and the hard suite as test data for other tools.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};

use super::options::{GameName, RuleOption};
use super::{Status, archive_file, output};
use crate::generate::stream::Rules;
use crate::generate::suite;
use crate::judge::{self, Judged};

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
    layout: Layout,
    /// Cases in each file
    #[arg(long, value_name = "N", default_value = "100", value_parser = clap::value_parser!(u32).range(1..))]
    batch: u32,
    #[command(flatten)]
    rule: RuleOption,
    /// Replace files that are in the way
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Layout {
    /// Kattis and ICPC: data/sample and data/secret, .in with .ans
    Kattis,
    /// online-judge-tools: test/NAME.in with .out
    Oj,
}

impl Export {
    pub fn run(self) -> Result<Status> {
        for_game!(self.game, export(&self)).map(|()| Status::Clean)
    }
}

fn export<G: Judged>(options: &Export) -> Result<()> {
    let (sample_folder, hard_folder, answer_extension) = match options.layout {
        Layout::Kattis => ("data/sample", "data/secret", "ans"),
        Layout::Oj => ("test", "test", "out"),
    };
    let hard: Vec<_> = suite::embedded::<G>().iter().map(|entry| entry.case).collect();
    let mut tests = vec![(options.dir.join(sample_folder).join("sample"), judge::sample())];
    for (cases, number) in hard.chunks(options.batch as usize).zip(1..) {
        tests.push((
            options.dir.join(hard_folder).join(format!("hard-{number:04}")),
            cases.to_vec(),
        ));
    }
    let mut files = Vec::new();
    for (stem, cases) in tests {
        let cases: Vec<_> =
            cases.into_iter().map(|case| options.rule.or(Rules::AsGiven).first(case)).collect();
        let contents = judge::files(&cases).context("the naive engine gave no answer")?;
        files.extend(
            [stem.with_extension("in"), stem.with_extension(answer_extension)]
                .into_iter()
                .zip(contents),
        );
    }
    // Everything is checked first, so that a refusal leaves the folder as it was.
    for (path, content) in &files {
        let is_free =
            fs::symlink_metadata(path).is_err() || fs::read(path).is_ok_and(|old| old == *content);
        ensure!(
            is_free || options.force,
            "{} exists and differs; nothing was written (--force replaces it)",
            path.display()
        );
    }
    files.iter().try_for_each(|(path, content)| {
        archive_file::replace(path, &String::from_utf8_lossy(content))
    })?;
    output::print(
        format!(
            "wrote {} tests under {}\n",
            files.len() / 2,
            crate::text::shell_word(&options.dir)
        )
        .as_bytes(),
    )
}
