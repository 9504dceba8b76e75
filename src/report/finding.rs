//! One fault, as a report tells of it.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::diff::{Detail, Failure, Label, Stepper};
use crate::model::{Finding, PlainCase, Verdict};
use crate::store::FindingFiles;
use crate::text::{grouped, printable_lines, shell_word};

/// A finding on more cases than this shows only the first of them, if it has a file.
const CASES_SHOWN: usize = 6;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct FindingReport {
    pub verdict: Verdict,
    pub summary: String,
    /// The games that the engine must have played first.
    pub earlier: Vec<String>,
    pub cases: Vec<String>,
    pub original: Vec<String>,
    /// For a data structure, the text of each operation up to the first wrong one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub operations: Vec<String>,
    /// Which of `cases` is played wrongly, from 1, when they are a batch.
    pub wrong_case: Option<usize>,
    pub detail: Detail,
    /// How many times the run met it.
    pub count: u64,
    pub flaky: bool,
    pub file: Option<String>,
    pub input: Option<String>,
    pub answer: Option<String>,
    pub save_error: Option<String>,
    pub trace: Option<String>,
    pub replay: Option<String>,
    /// The command that makes a regression test of a fuzz target's finding.
    #[serde(skip)]
    pub keep: Option<String>,
    #[serde(skip)]
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the HTML page reads it"))]
    pub stepper: Stepper,
}

impl FindingReport {
    pub fn new(verdict: Verdict, summary: String, detail: Detail) -> Self {
        Self { verdict, summary, detail, count: 1, ..Self::default() }
    }

    pub fn of_failure(failure: &Failure, finding: &Finding) -> Self {
        let mut report =
            Self::new(failure.verdict(), failure.summary.clone(), failure.detail.clone());
        report.set_cases(finding);
        report.wrong_case =
            failure.place.lane().filter(|_| finding.cases.len() > 1).map(|at| at + 1);
        report
    }

    pub fn set_cases(&mut self, finding: &Finding) {
        self.earlier = finding.earlier.iter().map(PlainCase::to_string).collect();
        self.cases = finding.cases.iter().map(PlainCase::to_string).collect();
        self.original = finding.original.iter().map(PlainCase::to_string).collect();
    }

    pub fn set_files(&mut self, files: &FindingFiles) {
        let name = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        self.file = name(&files.finding);
        self.input = name(&files.input);
        self.answer = name(&files.answer);
        self.save_error = files.error.as_ref().map(ToString::to_string);
    }

    /// Shows the frames between the panic's machinery and the door, as far as their names can be read.
    pub fn add_backtrace(&mut self, backtrace: &Backtrace) {
        const DOORS: [&str; 2] = ["twindeck::model::plain::", "twindeck::ops::play::"];
        if backtrace.status() != BacktraceStatus::Captured {
            return;
        }
        let text = backtrace.to_string();
        let lines = Vec::from_iter(text.lines());
        let start = lines.iter().position(|line| line.contains("core::panicking::")).unwrap_or(0);
        let is_the_door = |line: &str| DOORS.iter().any(|door| line.contains(door));
        let frames = lines[start..].iter().take_while(|line| !is_the_door(line));
        self.detail.text(frames.fold("backtrace:".to_owned(), |all, line| all + "\n" + line));
    }

    /// Equal cases in a row share a line, and a batch's wrong one is marked.
    fn describe_cases(&self) -> Detail {
        let is_wrong = |number: usize| self.wrong_case == Some(number);
        let numbered: Vec<_> = (1..).zip(&self.cases).collect();
        let runs = numbered.chunk_by(|a, b| a.1 == b.1 && !is_wrong(a.0) && !is_wrong(b.0));
        let mut detail = Detail::default();
        let shown = if self.file.is_some() { CASES_SHOWN } else { usize::MAX };
        self.earlier.iter().take(shown).for_each(|case| detail.field(Label::Earlier, case));
        if self.earlier.len() > shown {
            detail.text(format!(
                "          and {} more",
                grouped((self.earlier.len() - shown) as u64)
            ));
        }
        let mut left_out = 0;
        for (index, run) in runs.enumerate() {
            let (number, case) = run[0];
            if is_wrong(number) {
                detail.text(format!("WRONG:    {case}"));
            } else if index >= shown {
                left_out += run.len();
            } else if run.len() > 1 {
                detail.field(Label::Case, format!("{case} ({} times)", run.len()));
            } else {
                detail.field(Label::Case, case);
            }
        }
        if left_out > 0 {
            detail.text(format!("          and {left_out} more"));
        }
        // A batch's other games are of little interest, and its file has them.
        let originals = match self.wrong_case.and_then(|n| self.original.get(n.wrapping_sub(1))) {
            Some(wrong) if self.file.is_some() && self.cases.contains(wrong) => &[],
            Some(wrong) if self.file.is_some() => std::slice::from_ref(wrong),
            _ => &self.original,
        };
        for case in originals {
            detail.field(Label::Original, case);
        }
        detail
    }
}

impl fmt::Display for FindingReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut whole = Detail::from(format!("{:?}: {}", self.verdict, self.summary));
        if self.flaky {
            whole.text("flaky: this did not happen again on the same input");
        }
        // A program's finding shows the start of its input in the judge's format instead.
        if !self.detail.has(Label::Input) || self.file.is_none() {
            whole.append(self.describe_cases());
        }
        whole.append(self.detail.clone());
        if self.count > 1 {
            whole.field(Label::Seen, format!("{} times", grouped(self.count)));
        }
        let files: Vec<_> =
            [&self.file, &self.input, &self.answer].into_iter().flatten().cloned().collect();
        if !files.is_empty() {
            whole.field(Label::Saved, files.join(", "));
        }
        if let Some(error) = &self.save_error {
            whole.text(format!("NOT SAVED: {error}"));
        }
        let commands =
            [(Label::Trace, &self.trace), (Label::Replay, &self.replay), (Label::Keep, &self.keep)];
        for (label, command) in commands {
            if let Some(command) = command {
                whole.field(label, command);
            }
        }
        writeln!(f, "{}", printable_lines(whole.to_string().as_bytes()))
    }
}

/// The command that shows a deck which is in no file. Only the built-in games have one.
pub(crate) fn trace_of_deck(case: &PlainCase) -> Option<String> {
    let (game, deck) = (case.game, shell_word(case.to_string()));
    game.judge_layout.map(|_| format!("twindeck trace {} --deck {deck}", game.name))
}
