//! One fault, as a report tells of it.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::compare::{Failure, Stepper};
use crate::model::{Case, Finding, Game, Verdict};
use crate::store::FindingFiles;
use crate::text::{grouped, printable_lines};

/// A finding on more cases than this shows only the first of them, if it has a file.
const CASES_SHOWN: usize = 6;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct FindingReport {
    pub verdict: Verdict,
    pub summary: String,
    pub cases: Vec<String>,
    pub original: Vec<String>,
    /// Which of `cases` is played wrongly, from 1, when they are a batch.
    pub wrong_case: Option<usize>,
    pub detail: String,
    /// How many times the run met it.
    pub count: u64,
    pub flaky: bool,
    pub file: Option<String>,
    pub input: Option<String>,
    pub answer: Option<String>,
    pub save_error: Option<String>,
    pub trace: Option<String>,
    pub replay: Option<String>,
    #[serde(skip)]
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the HTML page reads it"))]
    pub stepper: Stepper,
}

impl FindingReport {
    pub fn new(verdict: Verdict, summary: String, detail: String) -> Self {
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
    fn case_lines(&self) -> Vec<String> {
        let is_wrong = |number: usize| self.wrong_case == Some(number);
        let numbered: Vec<_> = (1..).zip(&self.cases).collect();
        let runs = numbered.chunk_by(|a, b| a.1 == b.1 && !is_wrong(a.0) && !is_wrong(b.0));
        let mut lines = Vec::new();
        let mut left_out = 0;
        for run in runs {
            let (number, case) = run[0];
            if is_wrong(number) {
                lines.push(format!("WRONG:    {case}"));
            } else if self.file.is_some() && lines.len() >= CASES_SHOWN {
                left_out += run.len();
            } else if run.len() > 1 {
                lines.push(format!("case:     {case} ({} times)", run.len()));
            } else {
                lines.push(format!("case:     {case}"));
            }
        }
        if left_out > 0 {
            lines.push(format!("          and {left_out} more"));
        }
        // A batch's other games are of little interest, and its file has them.
        let originals = match self.wrong_case.and_then(|n| self.original.get(n.wrapping_sub(1))) {
            Some(wrong) if self.file.is_some() && self.cases.contains(wrong) => &[],
            Some(wrong) if self.file.is_some() => std::slice::from_ref(wrong),
            _ => &self.original,
        };
        lines.extend(originals.iter().map(|case| format!("original: {case}")));
        lines
    }
}

impl fmt::Display for FindingReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = vec![format!("{:?}: {}", self.verdict, self.summary)];
        if self.flaky {
            lines.push("flaky: this did not happen again on the same input".to_owned());
        }
        // A program's finding shows the start of its input in the judge's format instead.
        if !self.detail.starts_with("input:") || self.file.is_none() {
            lines.extend(self.case_lines());
        }
        lines.extend(self.detail.lines().map(str::to_owned));
        if self.count > 1 {
            lines.push(format!("seen:     {} times", grouped(self.count)));
        }
        let files: Vec<_> =
            [&self.file, &self.input, &self.answer].into_iter().flatten().cloned().collect();
        if !files.is_empty() {
            lines.push(format!("saved:    {}", files.join(", ")));
        }
        if let Some(error) = &self.save_error {
            lines.push(format!("NOT SAVED: {error}"));
        }
        if let Some(command) = &self.trace {
            lines.push(format!("trace:    {command}"));
        }
        if let Some(command) = &self.replay {
            lines.push(format!("replay:   {command}"));
        }
        writeln!(f, "{}", printable_lines(lines.join("\n").as_bytes()))
    }
}
