//! Shows a command's reports in the forms asked for, and works out its exit status.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::styling::AnsiColor;
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::Status;
use super::options::GameName;
use super::output::{self, is_closed_pipe, say};
use crate::diff::isolate::{interrupted, is_dying};
use crate::model::Verdict;
use crate::report::records::Records;
use crate::report::{Report, html, junit};
use crate::store::FileError;

#[derive(Args, Default)]
pub(super) struct Views {
    /// Print one JSON object for each game, and nothing else
    #[arg(long)]
    json: bool,
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(writable))]
    junit: Option<PathBuf>,
    /// Also write a self-contained web page
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(writable))]
    html: Option<PathBuf>,
}

impl Views {
    /// Prints each report as it comes, then writes the files. Whatever cannot be written, a
    /// failing case is shown somewhere.
    pub fn show(&self, reports: impl IntoIterator<Item = Result<Report>>) -> Status {
        let mut shown = Vec::new();
        let mut errors = Vec::new();
        for report in reports {
            match report {
                Ok(report) => {
                    errors.extend(self.show_one(&report));
                    shown.push(report);
                }
                Err(error) => errors.push(format!("{error:#}")),
            }
            if interrupted() || is_dying() {
                break;
            }
        }
        if let Some(path) = &self.junit {
            errors.extend(write(path, &junit::render(&shown, &errors)).err());
        }
        if let Some(path) = &self.html {
            errors.extend(write(path, &html::render(&shown, &errors, hard_suite_records)).err());
        }
        for error in &errors {
            say(&format!("error: {error}"));
        }
        match status(&shown) {
            status if errors.is_empty() || status == Status::Interrupted => status,
            _ => Status::Error,
        }
    }

    /// Gives what could not be written.
    fn show_one(&self, report: &Report) -> Vec<String> {
        let mut errors: Vec<_> =
            report.findings().iter().filter_map(|finding| finding.save_error.clone()).collect();
        let mut is_case_shown = !self.json || errors.is_empty();
        if let Err(error) = self.print(report)
            && !is_closed_pipe(&error)
        {
            errors.push(format!("{error:#}"));
            is_case_shown = false;
        }
        if !is_case_shown {
            say(&report.to_string());
        }
        for finding in report.findings().iter().filter(|finding| finding.verdict == Verdict::CE) {
            say(&format!("error: {}:\n{}", finding.summary, finding.detail));
        }
        for gap in report.gaps() {
            say(&format!("error: {}: {gap}", report.game));
        }
        errors
    }

    fn print(&self, report: &Report) -> Result<()> {
        if self.json {
            return output::print((serde_json::to_string(report)? + "\n").as_bytes());
        }
        let colour = if report.passed() { AnsiColor::Green } else { AnsiColor::Red };
        let colour = colour.on_default().bold();
        // A compiler's words go to standard error, and need not be read twice.
        let is_only_ce = matches!(report.findings(), [only] if only.verdict == Verdict::CE);
        let text = if is_only_ce { report.headline() } else { report.to_string() };
        let (headline, rest) = text.split_once('\n').unwrap_or((&text, ""));
        let mut out = anstream::stdout().lock();
        write!(out, "{colour}{headline}{colour:#}\n{rest}")
            .and_then(|()| out.flush())
            .context("cannot write to standard output")
    }
}

/// A finding counts for more than a gap beside it.
fn status(reports: &[Report]) -> Status {
    let worst = reports.iter().flat_map(Report::findings).map(|finding| finding.verdict).max();
    match worst {
        Some(Verdict::CE) => Status::Error,
        Some(_) => Status::Found,
        None if interrupted() => Status::Interrupted,
        None if reports.iter().all(Report::passed) => Status::Clean,
        None => Status::Error,
    }
}

/// Refuses a report's path before the run, and leaves the file as it is.
fn writable(path: PathBuf) -> Result<PathBuf, FileError> {
    let tried = if !path.exists() {
        let folder = path.ancestors().find(|folder| folder.exists());
        tempfile::tempfile_in(folder.unwrap_or(Path::new(".")))
    } else if path.is_file() || path.is_dir() {
        File::options().append(true).open(&path)
    } else {
        // Opening a pipe would wait for its reader, and closing it would end that.
        return Ok(path);
    };
    tried.map_err(|cause| FileError::cannot("write", &path, cause))?;
    Ok(path)
}

/// Not by renaming, since the path may be a pipe or a device.
fn write(path: &Path, content: &str) -> Result<(), String> {
    let cannot_write = |cause| FileError::cannot("write", path, cause).to_string();
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(cannot_write)?;
    }
    fs::write(path, content).map_err(cannot_write)
}

fn hard_suite_records(game: &str) -> Records {
    GameName::of(game).map(|game| Records::of_hard_suite(game.game())).unwrap_or_default()
}
