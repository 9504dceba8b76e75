//! The files beside a target's executable through which its processes share their work.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::UNIX_EPOCH;
use std::{env, fs};

use super::crash::libfuzzer_flag;
use crate::model::PlainGame;

static EXECUTABLE: LazyLock<PathBuf> = LazyLock::new(|| env::current_exe().unwrap_or_default());

#[derive(Clone, Copy)]
pub(super) enum Ledger {
    /// What the workers of the latest run have checked.
    Counts,
    /// The build, and how many decks of this game's hard suite it has been given.
    Suite(&'static PlainGame),
}

impl Ledger {
    pub fn path(self) -> PathBuf {
        EXECUTABLE.with_extension(match self {
            Self::Counts => "checked".to_owned(),
            Self::Suite(game) => format!("{}.suite", game.name),
        })
    }

    /// Replaces the text, while other processes wait. A target in a folder that it cannot write to
    /// goes on by itself, so then `change` is not called.
    pub fn update(self, change: impl FnOnce(&str) -> String) {
        let update = || -> io::Result<()> {
            let mut options = File::options();
            let mut file = options.read(true).write(true).create(true).open(self.path())?;
            file.lock()?;
            let mut text = String::new();
            file.read_to_string(&mut text)?;
            let text = change(&text);
            file.rewind()?;
            file.write_all(text.as_bytes())?;
            file.set_len(text.len() as u64)
        };
        let _ = update();
    }
}

/// Whether libFuzzer started this process as one of the workers of `--jobs`.
pub(super) fn is_a_worker() -> bool {
    static IS: LazyLock<bool> =
        LazyLock::new(|| cfg!(fuzzing) && libfuzzer_flag("-stop_file=").is_some());
    *IS
}

/// libFuzzer gives every worker the run's `-seed`, so without this they would all make the same inputs.
pub(crate) fn stream_of_this_process() -> u64 {
    if is_a_worker() { std::process::id().into() } else { 0 }
}

/// Takes the next turn at the hard suite among all the processes of this build, counted from 0. A run
/// with a `-seed` gets `None`, since it must be the same every time.
pub(super) fn take_a_turn(game: &'static PlainGame) -> Option<usize> {
    static BUILD: LazyLock<Option<u128>> = LazyLock::new(|| {
        let is_seeded = libfuzzer_flag("-seed=").is_some_and(|seed| seed != "0");
        let built = fs::metadata(&*EXECUTABLE).and_then(|file| file.modified()).ok()?;
        let stamp = built.duration_since(UNIX_EPOCH).ok()?.as_nanos();
        (cfg!(fuzzing) && (is_a_worker() || !is_seeded)).then_some(stamp)
    });
    let (build, mut turn) = (format!("{} ", (*BUILD)?), None);
    Ledger::Suite(game).update(|text| {
        let taken = text.strip_prefix(&build).and_then(|turns| turns.parse().ok()).unwrap_or(0);
        turn = Some(taken);
        format!("{build}{}", taken + 1)
    });
    turn
}
