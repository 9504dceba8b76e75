//! One report for each game from the JSON reports of a run's shards. Whatever is wrong with the
//! set is a gap in the result, and never hides a finding.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{FORMAT, Header, Report};
use crate::model::{Shard, Verdict};
use crate::store::FileError;
use crate::store::files::read_text;

/// Thousands of shards may be missing at once.
const MAX_GAPS_NAMED: usize = 20;

/// One game's report from one file.
struct Part<'a> {
    path: &'a Path,
    report: Report,
}

/// Fails only if no file holds a report.
pub(crate) fn merge(paths: &[PathBuf]) -> Result<Vec<Report>, String> {
    let mut parts = Vec::new();
    let mut unreadable = Vec::new();
    for path in paths {
        if let Err(error) = read(path, &mut parts) {
            unreadable.push(error.to_string());
        }
    }
    let Some(first) = parts.first() else { return Err(unreadable.join("; ")) };
    let run = Part { path: first.path, report: blank(&first.report.game, &first.report.header) };

    let mut by_game: BTreeMap<String, Vec<Part>> = BTreeMap::new();
    for part in parts {
        for game in &part.report.header.other_games {
            by_game.entry(game.clone()).or_default();
        }
        by_game.entry(part.report.game.clone()).or_default().push(part);
    }
    let games: Vec<String> = by_game.keys().cloned().collect();
    let mut merged = Vec::new();
    for (game, parts) in by_game {
        let mut report = merge_game(&game, parts, &run, unreadable.clone());
        report.header.other_games = games.iter().filter(|&other| *other != game).cloned().collect();
        merged.push(report);
    }
    Ok(merged)
}

/// Adds the file's reports to `parts`, as far as they can be read.
fn read<'a>(path: &'a Path, parts: &mut Vec<Part<'a>>) -> Result<(), FileError> {
    const NOT_A_REPORT: &str = "not a report written with --json";
    let text = read_text(path)?;
    if text.trim().is_empty() {
        return Err(FileError::about(path, "it is empty: did that shard finish?"));
    }
    for report in serde_json::Deserializer::from_str(&text).into_iter::<Report>() {
        let report =
            report.map_err(|cause| FileError::about(path, format!("{NOT_A_REPORT}: {cause}")))?;
        if report.format == 0 || report.game.is_empty() {
            return Err(FileError::about(path, NOT_A_REPORT));
        } else if report.format != FORMAT {
            let cause = format!("this release reads format {FORMAT}, not {}", report.format);
            return Err(FileError::about(path, cause));
        }
        parts.push(Part { path, report });
    }
    Ok(())
}

fn blank(game: &str, header: &Header) -> Report {
    let (game, header) = (game.to_owned(), header.clone());
    Report { format: FORMAT, game, header, complete: true, ..Report::default() }
}

/// `run` is the first report of any game, whose command and seed the others must share.
fn merge_game(game: &str, parts: Vec<Part>, run: &Part, mut gaps: Vec<String>) -> Report {
    let own = parts.iter().find(|part| different_call(run, part).is_none());
    let first = match own {
        Some(part) => Part { path: part.path, report: blank(game, &part.report.header) },
        None => Part { path: run.path, report: blank(game, &run.report.header) },
    };
    let mut merged = first.report.clone();
    let mut seen: BTreeMap<u64, &Path> = BTreeMap::new();
    for part in parts {
        let (shard, name) = (shard_of(&part.report), part.path.display());
        let mut misfit = different_call(run, &part).or_else(|| different_plan(&first, &part));
        if let (None, Some(earlier)) = (&misfit, seen.get(&shard.index)) {
            misfit =
                Some(format!("shard {shard} is repeated, in {} and {name}", earlier.display()));
        }
        let mut report = part.report;
        if let Some(misfit) = misfit {
            // Its counts would make the totals wrong, but a fault is a fault.
            gaps.push(misfit);
            for finding in report.findings {
                merged.add_finding(finding);
            }
            continue;
        }
        seen.insert(shard.index, part.path);
        if !report.complete && report.verdict <= Verdict::PE && report.gaps.is_empty() {
            gaps.push(format!("shard {shard}, in {name}, was interrupted"));
        }
        gaps.extend(report.gaps.drain(..).map(|gap| format!("shard {shard}, in {name}: {gap}")));
        // Machines differ in their SIMD levels.
        if !merged.header.subject.contains(&report.header.subject) {
            merged.header.subject += &format!("; {}", report.header.subject);
        }
        merged.absorb(report);
    }

    let count = shard_of(&first.report).count;
    for index in (1..=count).filter(|index| !seen.contains_key(index)) {
        gaps.push(format!("shard {index}/{count} is missing"));
    }
    if gaps.is_empty() && merged.findings.is_empty() && !merged.has_checked() {
        gaps.push("no shard checked a case".to_owned());
    }
    if gaps.len() > MAX_GAPS_NAMED {
        let more = gaps.split_off(MAX_GAPS_NAMED).len();
        gaps.push(format!("and {more} more"));
    }
    if !gaps.is_empty() {
        merged.add_gap(gaps.join("; "));
        merged.complete = false;
    }
    merged.header.shard = None;
    merged
}

fn shard_of(report: &Report) -> Shard {
    report.header.shard.unwrap_or(Shard::WHOLE)
}

fn different_call(one: &Part, other: &Part) -> Option<String> {
    let seed = |report: &Report| report.header.seed.map_or("none".into(), |seed| seed.to_string());
    differ(one, other, "command", |report| report.header.command.to_string())
        .or_else(|| differ(one, other, "seed", seed))
}

fn different_plan(one: &Part, other: &Part) -> Option<String> {
    let shards = |report: &Report| shard_of(report).count.to_string();
    differ(one, other, "cases", |report| report.header.plan.clone())
        .or_else(|| differ(one, other, "rules", |report| report.header.rules.clone()))
        .or_else(|| differ(one, other, "number of shards", shards))
}

fn differ(one: &Part, other: &Part, what: &str, value: fn(&Report) -> String) -> Option<String> {
    let (left, right) = (value(&one.report), value(&other.report));
    let (one, other) = (one.path.display(), other.path.display());
    (left != right).then(|| {
        format!(
            "{one} and {other} are from different runs: they differ in {what} ({left}; {right})"
        )
    })
}
