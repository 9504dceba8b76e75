//! A report for the terminal.

use std::collections::BTreeMap;
use std::fmt;

use super::program::{Cost, TimedCase};
use super::{ANY, Command, Report, SuiteCount, Timing};
use crate::diff::StateCount;
use crate::model::Verdict;
use crate::text::{counted, grouped, printable, short_time};

impl Report {
    /// The report's first line.
    pub(crate) fn headline(&self) -> String {
        let mut notes = vec![format!("{:.1} s", self.seconds)];
        if let Some(seed) = self.header.seed {
            notes.push(format!("seed {seed}"));
        }
        if let Some(shard) = self.header.shard {
            notes.push(format!("shard {shard}"));
        }
        if !self.complete {
            notes.push("stopped early".to_owned());
        }
        let mut result = self.result();
        if let Some(suite) = self.counts.suite
            && suite.played < suite.size
            && self.has_checked()
            && self.findings.is_empty()
        {
            result += &format!(", but only {suite} of the hard suite");
        }
        for timing in self.timing() {
            result += &format!("; {} {}", printable(timing.cases.as_bytes()), timing.conclusion());
        }
        format!("{}: {result} ({})", printable(self.game.as_bytes()), notes.join(", "))
    }

    fn result(&self) -> String {
        // A finding may come from screening, and a replay has only saved cases.
        let screened = if self.findings.is_empty() { 0 } else { self.counts.screened };
        let cases = match self.counts.cases.saturating_add(screened) {
            0 => counted(self.counts.replayed, self.case_noun()),
            played => counted(played, self.case_noun()),
        };
        match self.verdict {
            Verdict::AC if self.idle => "idle, with no case to check".to_owned(),
            Verdict::AC | Verdict::NONE if !self.has_checked() => "nothing was checked".to_owned(),
            Verdict::AC => match self.header.command {
                Command::Hunt => format!("searched {cases}"),
                Command::Ops => {
                    let total =
                        self.counts.operations.values().fold(0, |all, &n| n.saturating_add(all));
                    format!("no difference in {cases}, of {} in all", counted(total, "operation"))
                }
                Command::Stress | Command::Compare => format!("AC, right on {cases}"),
                _ => format!("the engines agree on {cases}"),
            },
            Verdict::NONE => format!("no verdict, after {cases}"),
            Verdict::CE => "CE".to_owned(),
            verdict => {
                let findings = counted(self.findings.len() as u64, "finding");
                format!("{verdict:?}, {findings} in {cases}")
            }
        }
    }

    fn case_noun(&self) -> &str {
        if self.header.command == Command::Ops { "run" } else { "case" }
    }

    /// What the run covered and what it did not, as labelled lines.
    pub(crate) fn coverage(&self) -> Vec<(&str, String)> {
        let subject = if self.header.command == Command::Hunt { "archive" } else { "checked" };
        let longest =
            self.counts.longest.as_ref().map(|(value, unit)| format!("{} {unit}", grouped(*value)));
        let states = self.counts.states.filter(|_| self.has_checked()).map(describe_states);
        let cost = self.program.cost.filter(|_| self.passed());
        let each = if self.game == ANY { "an input" } else { "a deck" };
        let slowest = self.program.slowest.as_ref().filter(|_| self.passed());
        let kinds = self.counts.operations.iter().filter(|_| self.findings.is_empty());
        let (drawn, never_drawn): (BTreeMap<_, _>, _) =
            kinds.map(|(kind, &count)| (kind.clone(), count)).partition(|(_, count)| *count > 0);
        let mut lines = vec![
            (subject, self.header.subject.clone()),
            ("rules", self.header.rules.clone()),
            ("replayed", unless_zero(self.counts.replayed, &format!("saved {}", self.case_noun()))),
            (if self.game == ANY { "inputs" } else { "decks" }, list(&self.counts.sources)),
            ("operations", list(&drawn)),
            ("never drew", Vec::from_iter(never_drawn.into_keys()).join(", ")),
            ("answers by", list(&self.program.answers)),
            ("outcomes", list(&self.counts.outcomes)),
            ("among them", list(&self.counts.events)),
            ("states", states.unwrap_or_default()),
            ("longest", longest.unwrap_or_default()),
            ("reached", self.other_records()),
            ("screened", unless_zero(self.counts.screened, "more outcome")),
            ("parsed", unless_zero(self.counts.parsed, "laid-out case")),
            ("long run", unless_zero(self.program.long_run, "more shuffle")),
            ("sanitized", unless_zero(self.program.sanitized, "case")),
            ("took", cost.map(|cost| describe_cost(cost, each)).unwrap_or_default()),
            ("slowest", slowest.map(TimedCase::to_string).unwrap_or_default()),
            ("skipped", unless_zero(self.counts.skipped, "declined or overlong case")),
        ];
        lines.extend(self.timing_lines());
        lines.extend(self.notes.iter().map(|note| ("note", note.clone())));
        // A program's own words may follow on further lines, which standard error has had.
        let first_line = |gap: &String| gap.split(":\n").next().unwrap_or_default().to_owned();
        lines.extend(self.gaps.iter().map(|gap| ("GAP", first_line(gap))));
        lines.retain(|(_, text)| !text.is_empty());
        lines
    }

    fn timing_lines(&self) -> Vec<(&str, String)> {
        let Some(first) = self.timing().first() else { return Vec::new() };
        let mut lines = vec![("against", self.timed.old.clone().unwrap_or_default())];
        lines.extend(self.timing().iter().map(|timing| (&*timing.cases, timing.to_string())));
        if let (Some(old), Some(new)) = (first.old.start_up_seconds, first.new.start_up_seconds) {
            lines.push(("start-up", format!("{} -> {}", short_time(old), short_time(new))));
        }
        let peak = |side: fn(&Timing) -> u64| self.timing().iter().map(side).max().unwrap_or(0);
        let peaks = [peak(|timing| timing.old.peak_bytes), peak(|timing| timing.new.peak_bytes)];
        if peaks != [0, 0] {
            let [old, new] = peaks.map(|bytes| match bytes {
                0 => "too little to measure".to_owned(),
                _ => format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)),
            });
            lines.push(("memory", format!("{old} -> {new}")));
        }
        let none = "no case was found on which the new version is slower".to_owned();
        lines.push(("worst", self.timed.worst.as_ref().map_or(none, ToString::to_string)));
        lines
    }

    /// The highest value of each headline measure, but for the game's length.
    fn other_records(&self) -> String {
        let mut records: BTreeMap<&str, u64> = BTreeMap::new();
        for measure in self.measures.iter().filter(|measure| measure.headline) {
            let highest = records.entry(&measure.name).or_default();
            *highest = measure.highest.max(*highest);
        }
        if let Some((_, unit)) = &self.counts.longest {
            records.remove(unit.as_str());
        }
        let records = records.iter().map(|(name, &highest)| format!("{} {name}", grouped(highest)));
        records.collect::<Vec<_>>().join(", ")
    }
}

fn describe_cost(Cost { decks, cpu_seconds, peak_bytes }: Cost, each: &str) -> String {
    let time = short_time(cpu_seconds / decks.max(1) as f64);
    let memory = match peak_bytes.div_ceil(1 << 20) {
        0 => "too little memory to measure".to_owned(),
        mebibytes => format!("{} MiB at most", grouped(mebibytes)),
    };
    format!("{time} of CPU time {each}, with start-ups; {memory}")
}

impl fmt::Display for TimedCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", short_time(self.seconds), self.case)
    }
}

fn describe_states(StateCount { compared, unmatched }: StateCount) -> String {
    if compared == 0 && unmatched == 0 {
        return "none were shown, so only outcomes were compared".to_owned();
    }
    format!("{} compared, {} with no match", grouped(compared), grouped(unmatched))
}

/// Empty if every count is 0.
fn list(counts: &BTreeMap<String, u64>) -> String {
    if counts.values().all(|&count| count == 0) {
        return String::new();
    }
    let items = counts.iter().map(|(name, &count)| format!("{name} {}", grouped(count)));
    items.collect::<Vec<_>>().join(", ")
}

fn unless_zero(count: u64, noun: &str) -> String {
    if count > 0 { counted(count, noun) } else { String::new() }
}

impl fmt::Display for SuiteCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", grouped(self.played), grouped(self.size))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.headline())?;
        for (label, text) in self.coverage() {
            writeln!(f, "  {:10}  {}", printable(label.as_bytes()), printable(text.as_bytes()))?;
        }
        for finding in &self.findings {
            write!(f, "\n{finding}")?;
        }
        Ok(())
    }
}
