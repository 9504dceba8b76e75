//! Results to standard output; progress and notes to standard error.

use std::io::{self, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

use crate::diff::isolate::lock;
use crate::run::Progress;
use crate::text::printable_lines;

/// Often enough that a log shows life, and seldom enough not to fill it.
const OVERTIME_NOTE_INTERVAL: Duration = Duration::from_secs(10);

pub(super) fn print(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes).and_then(|()| out.flush()).context("cannot write to standard output")
}

/// A closed standard error is no reason to stop.
pub(super) fn say(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable_lines(text.as_bytes()));
}

/// Whoever reads our output, such as `head`, has had enough.
pub(super) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// A line that is drawn only on a terminal, and cleared when dropped.
pub(super) struct ProgressLine {
    pub bar: ProgressBar,
    last_overtime_note: Mutex<Option<Instant>>,
}

impl ProgressLine {
    pub fn new(game: &str, total: Option<u64>) -> Self {
        let template = match total {
            Some(_) => "{prefix}: {wide_bar} {human_pos}/{human_len} cases, {eta} left",
            None => "{prefix}: {human_pos} cases in {elapsed} {wide_msg}",
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::new(total.unwrap_or(0)).with_style(style);
        Self { bar: bar.with_prefix(game.to_owned()), last_overtime_note: Mutex::default() }
    }

    /// A run that outlasts its usual time says why, on a terminal or not.
    pub fn show(&self, progress: Progress) {
        self.bar.set_position(progress.cases);
        let Some(suite) = progress.suite.filter(|suite| suite.played < suite.size) else {
            return self.bar.set_message("");
        };
        self.bar.set_message(format!("hard suite {suite}"));
        let last_note = &mut *lock(&self.last_overtime_note);
        if progress.is_overtime && last_note.is_none_or(|at| at.elapsed() > OVERTIME_NOTE_INTERVAL)
        {
            *last_note = Some(Instant::now());
            let game = self.bar.prefix();
            self.say(&format!("{game}: finishing the hard suite, at {suite}; --time sets a limit"));
        }
    }

    pub fn say(&self, text: &str) {
        self.bar.suspend(|| say(text));
    }
}

/// How a command ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Status {
    Clean = 0,
    Found = 1,
    Error = 2,
    Interrupted = 130,
}
