//! Results to standard output and files; progress and notes to standard error.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::builder::styling::AnsiColor;
use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};

use super::options::GameName;
use super::{Status, is_closed_pipe};
use crate::generate::archive::Archive;
use crate::generate::suite;
use crate::isolate::guard::{self, INTERRUPTED};
use crate::model::Game;
use crate::report::{Report, html, junit};

pub(super) fn print(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes).and_then(|()| out.flush()).context("cannot write to standard output")
}

/// A closed standard error is no reason to stop.
pub(super) fn say(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Drawn only on a terminal, and cleared when dropped.
pub(super) fn progress(game: &str, total: Option<u64>) -> ProgressBar {
    let template = match total {
        Some(_) => "{prefix}: {wide_bar} {human_pos}/{human_len} cases, {eta} left",
        None => "{prefix}: {human_pos} cases in {elapsed} {wide_msg}",
    };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::new(total.unwrap_or(0)).with_style(style).with_prefix(game.to_owned())
}

/// From now on Ctrl-C ends the run in good order, with a report.
pub(super) fn stop_gently_on_signals() -> Result<()> {
    #[cfg(unix)]
    #[allow(unsafe_code)]
    // SAFETY: ignoring a signal runs no code. The old action tells whether `nohup` started us.
    if unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) } != libc::SIG_IGN {
        signal_hook::flag::register(libc::SIGHUP, INTERRUPTED.clone())?;
    }
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, INTERRUPTED.clone())?;
    }
    Ok(())
}

#[derive(Args, Default)]
pub(super) struct Views {
    /// Print one JSON object for each game, and nothing else
    #[arg(long)]
    json: bool,
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write a self-contained web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Views {
    /// Prints each report as it comes, then writes the files. Whatever cannot be written, a
    /// failing case is shown somewhere.
    pub fn show(&self, reports: impl IntoIterator<Item = Result<Report>>) -> Result<Status> {
        let (mut shown, mut errors) = (Vec::new(), Vec::new());
        for report in reports {
            let report = match report {
                Ok(report) => report,
                Err(error) => {
                    errors.push(format!("{error:#}"));
                    break;
                }
            };
            let unprinted = self.print(&report).err().filter(|error| !is_closed_pipe(error));
            let unsaved: Vec<_> =
                report.findings.iter().filter_map(|finding| finding.save_error.clone()).collect();
            if unprinted.is_some() || (self.json && !unsaved.is_empty()) {
                say(&report.to_string());
            }
            errors.extend(unprinted.map(|error| format!("{error:#}")).into_iter().chain(unsaved));
            shown.push(report);
            if guard::interrupted() || guard::is_dying() {
                break;
            }
        }
        if self.html.is_some() {
            for report in &mut shown {
                GameName::from_str(&report.game, false)
                    .into_iter()
                    .for_each(|game| for_game!(game, add_best_known(report)));
            }
        }
        let views = [
            (&self.junit, junit::render as fn(&[Report], &[String]) -> String),
            (&self.html, html::render),
        ];
        for (path, render) in views {
            let Some(path) = path else { continue };
            let written = path
                .parent()
                .map_or(Ok(()), std::fs::create_dir_all)
                .and_then(|()| std::fs::write(path, render(&shown, &errors)));
            errors.extend(
                written.err().map(|error| format!("cannot write {}: {error}", path.display())),
            );
        }
        if !errors.is_empty() {
            bail!(errors.join("\nerror: "));
        }
        Ok(match shown.iter().all(Report::passed) {
            true if guard::interrupted() => Status::Interrupted,
            true => Status::Clean,
            false => Status::Found,
        })
    }

    fn print(&self, report: &Report) -> Result<()> {
        if self.json {
            return print((serde_json::to_string(report)? + "\n").as_bytes());
        }
        let colour =
            if report.passed() { AnsiColor::Green } else { AnsiColor::Red }.on_default().bold();
        let text = report.to_string();
        let (headline, rest) = text.split_once('\n').unwrap_or((&text, ""));
        let mut out = anstream::stdout().lock();
        write!(out, "{colour}{headline}{colour:#}\n{rest}")
            .and_then(|()| out.flush())
            .context("cannot write to standard output")
    }
}

fn add_best_known<G: Game>(report: &mut Report) {
    let mut archive = Archive::<G>::new();
    suite::restore(&mut archive, &suite::embedded());
    let columns = archive.columns();
    for measure in &mut report.measures {
        let same = columns
            .iter()
            .filter(|(key, _)| key.name == measure.name && key.outcome == measure.outcome);
        measure.best_known = same.map(|(_, column)| column.highest().0).max();
    }
}
