//! A report for the terminal.

use std::collections::BTreeMap;
use std::fmt;

use super::{Report, Reported, Verdict};
use crate::text::{counted, grouped, printable, printable_lines};

/// A finding on more cases than this shows only the first of them, if it has a file.
const CASES_SHOWN: usize = 6;

impl Report {
    /// The report's first line.
    pub(crate) fn headline(&self) -> String {
        let played = self.cases.saturating_add(if self.passed() { 0 } else { self.screened });
        let cases = counted(if played == 0 { self.replayed } else { played }, "case");
        let result = match (self.command.as_str(), self.verdict) {
            ("hunt", Verdict::AC) => format!("searched {cases}"),
            ("stress", Verdict::AC) => format!("AC, right on {cases}"),
            (_, Verdict::AC) => format!("the engines agree on {cases}"),
            (_, Verdict::CE) => "CE".to_owned(),
            (_, verdict) => format!(
                "{verdict:?}, {} in {cases}",
                counted(self.findings.len() as u64, "finding")
            ),
        };
        let mut notes = vec![format!("{:.1} s", self.seconds)];
        notes.extend(self.seed.map(|seed| format!("seed {seed}")));
        notes.extend(self.shard.map(|shard| format!("shard {shard}")));
        notes.extend((!self.complete).then(|| "stopped early".to_owned()));
        format!("{}: {result} ({})", printable(self.game.as_bytes()), notes.join(", "))
    }

    /// What the run covered, as labelled lines.
    pub(crate) fn coverage(&self) -> Vec<(&'static str, String)> {
        let list = |counts: &BTreeMap<String, u64>| {
            counts
                .iter()
                .map(|(name, &count)| format!("{name} {}", grouped(count)))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let unless_zero =
            |count: u64, noun: &str| if count > 0 { counted(count, noun) } else { String::new() };
        let mut records: Vec<(&str, u64)> = Vec::new();
        for measure in self.measures.iter().filter(|measure| measure.headline) {
            match records.last_mut() {
                _ if self.longest.as_ref().is_some_and(|(_, unit)| *unit == measure.name) => {}
                Some((name, highest)) if *name == measure.name => {
                    *highest = measure.highest.max(*highest)
                }
                _ => records.push((&measure.name, measure.highest)),
            }
        }
        let records: Vec<_> =
            records.iter().map(|&(name, highest)| format!("{} {name}", grouped(highest))).collect();
        let lines = [
            (if self.command == "hunt" { "archive" } else { "checked" }, self.subject.clone()),
            ("rules", self.rules.clone()),
            ("replayed", unless_zero(self.replayed, "saved case")),
            ("decks", list(&self.sources)),
            (
                "outcomes",
                if self.outcomes.values().any(|&count| count > 0) {
                    list(&self.outcomes)
                } else {
                    String::new()
                },
            ),
            ("among them", list(&self.events)),
            (
                "longest",
                self.longest
                    .as_ref()
                    .map_or(String::new(), |(value, unit)| format!("{} {unit}", grouped(*value))),
            ),
            ("reached", records.join(", ")),
            ("screened", unless_zero(self.screened, "more outcome")),
            ("skipped", unless_zero(self.skipped, "declined or overlong case")),
        ];
        lines.into_iter().filter(|(_, text)| !text.is_empty()).collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.headline())?;
        for (label, text) in self.coverage() {
            writeln!(f, "  {label:10}  {}", printable(text.as_bytes()))?;
        }
        self.findings.iter().try_for_each(|finding| write!(f, "\n{finding}"))
    }
}

impl fmt::Display for Reported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = vec![format!("{:?}: {}", self.verdict, self.summary)];
        if self.flaky {
            lines.push("flaky: this did not happen again on the same input".to_owned());
        }
        // A program's finding shows the start of its input in the judge's format instead.
        if self.trace.is_none() || self.file.is_none() {
            let shown = if self.file.is_some() { CASES_SHOWN } else { usize::MAX };
            lines.extend(self.cases.iter().take(shown).map(|case| format!("case:     {case}")));
            if let Some(more @ 1..) = self.cases.len().checked_sub(shown) {
                lines.push(format!("          and {more} more"));
            }
            lines.extend(self.original.iter().map(|case| format!("original: {case}")));
        }
        lines.extend(self.detail.lines().map(str::to_owned));
        lines.extend((self.count > 1).then(|| format!("seen:     {} times", grouped(self.count))));
        let files: Vec<_> =
            [&self.file, &self.input, &self.answer].into_iter().flatten().cloned().collect();
        lines.extend((!files.is_empty()).then(|| format!("saved:    {}", files.join(", "))));
        lines.extend(self.save_error.iter().map(|error| format!("NOT SAVED: {error}")));
        lines.extend(
            self.trace
                .iter()
                .filter(|_| self.file.is_some())
                .map(|command| format!("trace:    {command}")),
        );
        lines.extend(self.replay.iter().map(|command| format!("replay:   {command}")));
        writeln!(f, "{}", printable_lines(lines.join("\n").as_bytes()))
    }
}
