//! One fault, as a report tells of it.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::diff::{Detail, Failure, Label, Stepper};
use crate::judge::round_trip::Misread;
use crate::model::{Case, Finding, Game, Verdict};
use crate::store::FindingFiles;
use crate::text::{grouped, printable, printable_lines};

/// A finding on more cases than this shows only the first of them, if it has a file.
const CASES_SHOWN: usize = 6;
const LINES_SHOWN: usize = 12;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct FindingReport {
    pub verdict: Verdict,
    pub summary: String,
    pub cases: Vec<String>,
    pub original: Vec<String>,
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

    pub fn of_failure<G: Game>(failure: &Failure, finding: &Finding<G>) -> Self {
        let mut report =
            Self::new(failure.verdict(), failure.summary.clone(), failure.detail.clone());
        report.set_cases(finding);
        report.wrong_case =
            failure.place.lane().filter(|_| finding.cases.len() > 1).map(|at| at + 1);
        report
    }

    /// The input is shown with its spaces and line ends, since they are most often the cause.
    pub fn of_misread(Misread { summary, bytes }: &Misread) -> Self {
        let lines = bytes.split_inclusive(|&byte| byte == b'\n').map(printable);
        let mut detail = Detail::default();
        detail.field(Label::Input, Vec::from_iter(lines.take(LINES_SHOWN)).join("\n"));
        let (summary, quotation) = summary.split_once('\n').unwrap_or((summary, ""));
        detail.text(quotation);
        Self::new(Verdict::WA, summary.to_owned(), detail)
    }

    pub fn set_cases<G: Game>(&mut self, finding: &Finding<G>) {
        self.cases = finding.cases.iter().map(Case::to_string).collect();
        self.original = finding.original.iter().map(Case::to_string).collect();
    }

    pub fn set_files(&mut self, files: &FindingFiles) {
        let name = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        self.file = name(&files.finding);
        self.input = name(&files.input);
        self.answer = name(&files.answer);
        self.save_error = files.error.as_ref().map(ToString::to_string);
    }

    /// Equal cases in a row share a line, and a batch's wrong one is marked.
    fn describe_cases(&self) -> Detail {
        let is_wrong = |number: usize| self.wrong_case == Some(number);
        let numbered: Vec<_> = (1..).zip(&self.cases).collect();
        let runs = numbered.chunk_by(|a, b| a.1 == b.1 && !is_wrong(a.0) && !is_wrong(b.0));
        let mut detail = Detail::default();
        let mut left_out = 0;
        for (index, run) in runs.enumerate() {
            let (number, case) = run[0];
            if is_wrong(number) {
                detail.text(format!("WRONG:    {case}"));
            } else if self.file.is_some() && index >= CASES_SHOWN {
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
