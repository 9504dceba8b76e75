//! `snapshots`: what changed snapshots mean.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

use super::options::GameName;
use super::{Status, output};
use crate::generate::suite;
use crate::model::{Finding, PlainCase, PlainGame, Rules};
use crate::report::trace_of_deck;
use crate::snapshot::changes::Changes;
use crate::snapshot::lines::key_of;
use crate::snapshot::moves_of;
use crate::snapshot::summary::{Replayed, summary};
use crate::store::FindingStore;

/// Say what changed snapshots mean, as Markdown
#[derive(Args)]
#[command(after_help = "\
Examples:
  twindeck snapshots                              what the last test run no longer matched
  twindeck snapshots tests/snapshots --base main  also what was changed since main

It exits 1 if any line has a `!`, which marks an engine that disagrees with the naive one.")]
pub(super) struct Snapshots {
    /// The folder of insta's .snap files, in any crate
    #[arg(default_value = "snapshots")]
    folder: PathBuf,
    /// Also cover the changes since this git revision, or since this branch left it
    #[arg(long, value_name = "REVISION")]
    base: Option<String>,
    /// The twindeck command of the old snapshots, to show a move that every engine has changed
    #[arg(long, value_name = "COMMAND")]
    old: Option<String>,
}

impl Snapshots {
    pub fn run(self) -> Result<Status> {
        let changes = Changes::find(&self.folder, self.base.as_deref())?;
        let replay = |key: &str| {
            let mut games = GameName::value_variants().iter();
            games.find_map(|game| replay(game.game(), key, self.old.as_deref()))
        };
        match output::print(summary(&changes, &replay).as_bytes()) {
            Err(error) if !output::is_closed_pipe(&error) => Err(error),
            _ => Ok(if changes.has_marks() { Status::Found } else { Status::Clean }),
        }
    }
}

/// `None` unless the game's hard suite has a deck with this key.
fn replay(game: &'static PlainGame, key: &str, old: Option<&str>) -> Option<Replayed> {
    let case = suite::cases(game).into_iter().find(|case| key_of(case) == key)?;
    let moves = match old {
        None => Err("needs the old version's command, as `--old`"),
        Some(old) => moves_then_and_now(case, old).map_err(|error| {
            output::say(&format!("note: {error:#}"));
            "is unknown, since the old version could not trace the game"
        }),
    };
    Some(Replayed { trace: trace_of_deck(&case)?, moves })
}

fn moves_then_and_now(case: PlainCase, old: &str) -> Result<[Vec<String>; 2]> {
    let words = shlex::split(old).unwrap_or_default();
    let (program, arguments) = words.split_first().context("--old is not a command")?;
    let folder = tempfile::tempdir()?;
    let (mut then, mut now) = (Vec::new(), Vec::new());
    for case in Rules::All.apply(case) {
        // Every release traces a finding.
        let saved = FindingStore::new(folder.path()).save(&Finding::of(&[case]), "", || None);
        let mut command = Command::new(program);
        command.args(arguments).args(["trace", case.game.name, "--moves"]).args(saved.finding);
        let traced = command
            .stderr(Stdio::inherit())
            .output()
            .with_context(|| format!("cannot run {old}"))?;
        anyhow::ensure!(traced.status.success(), "{old} cannot trace the game");
        then.extend(without_the_answer(&String::from_utf8_lossy(&traced.stdout)));
        now.extend(without_the_answer(&moves_of((case.game.oracle)(), &case)));
    }
    Ok([then, now])
}

fn without_the_answer(moves: &str) -> Vec<String> {
    let mut lines: Vec<_> = moves.lines().map(str::to_owned).collect();
    lines.pop();
    lines
}
