//! Reports as one self-contained page. All text from outside goes through [`escape`].

use serde_json::json;

use super::records::Records;
use super::{FindingReport, Histogram, Report, Timing};
use crate::diff::Stepper;
use crate::text::{grouped, short_time};

const PAGE: &str = include_str!("page.html");
const CHART_WIDTH: f64 = 200.0;
const CHART_HEIGHT: f64 = 30.0;
const PLOT_SIDE: f64 = 280.0;

/// `records_of` gives the hard suite's records for a game's name.
pub(crate) fn render(
    reports: &[Report],
    errors: &[String],
    records_of: impl Fn(&str) -> Records,
) -> String {
    let mut body = String::new();
    for report in reports {
        body += &section(report, &records_of(&report.game));
    }
    for error in errors {
        body += &format!("<h2><b class=fail>error</b></h2><pre>{}</pre>", escape(error));
    }
    PAGE.replacen("<!-- reports -->", &body, 1)
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('\'', "&#39;")
}

fn section(report: &Report, records: &Records) -> String {
    let class = if report.passed() { "pass" } else { "fail" };
    let mut html = format!(
        "<section><h2><b class={class}>{:?}</b> {}</h2><dl>",
        report.verdict,
        escape(&report.headline())
    );
    for (label, text) in report.coverage() {
        html += &format!("<dt>{}<dd>{}", escape(label), escape(&text));
    }
    html += "</dl>";
    html.extend(report.timing().iter().filter(|timing| !timing.points.is_empty()).map(plot));
    html.extend(report.findings.iter().map(finding));
    let (headline, others): (Vec<_>, Vec<_>) =
        report.measures.iter().partition(|measure| measure.headline);
    if !headline.is_empty() {
        html += &format!("<h3>How far this run reached</h3>{}", charts(&headline, records));
    }
    if !others.is_empty() {
        html += &format!(
            "<details><summary>{} more measures</summary>{}</details>",
            others.len(),
            charts(&others, records)
        );
    }
    html + "</section>\n"
}

/// A dot for each pair, with the old version's time across and the new one's up. Dots below the
/// diagonal are gains, and the shaded wedge is the interval.
fn plot(timing: &Timing) -> String {
    let longest = timing.points.iter().flatten().copied().fold(f64::MIN_POSITIVE, f64::max);
    let at = |[old, new]: [f64; 2]| {
        let [across, up] = [old, new].map(|seconds| PLOT_SIDE * seconds / longest);
        format!("{across:.1} {:.1}", PLOT_SIDE - up)
    };
    let edge = |speedup: f64| at([longest * speedup.min(1.0), longest / speedup.max(1.0)]);
    let corner = at([longest; 2]);
    let (origin, low, high) = (at([0.0; 2]), edge(timing.low), edge(timing.high));
    let middle = edge(1f64.clamp(timing.low, timing.high.max(timing.low)));
    let dots: String = timing.points.iter().map(|&pair| format!("M{}h0", at(pair))).collect();
    format!(
        "<figure><svg width={PLOT_SIDE} height={PLOT_SIDE}>\
         <path class=interval d='M{origin}L{low}L{middle}L{high}z'/>\
         <path class=even d='M{origin}L{corner}'/><path class=pairs d='{dots}'/></svg>\
         <figcaption><b>{}: {}.</b> Each dot is a pair of runs, with the old version's time across and \
         the new one's up, from 0 to {}. Below the line, the new one is faster.</figcaption></figure>",
        escape(&timing.cases),
        timing.conclusion(),
        short_time(longest),
    )
}

fn finding(finding: &FindingReport) -> String {
    let mut html = format!("<article><pre>{}</pre>", escape(&finding.to_string()));
    if !finding.stepper.steps.is_empty() {
        let game = escape(&stepper_json(&finding.stepper));
        html += &format!("<div class=game data-game='{game}'></div>");
    }
    html + "</article>"
}

/// Most rows stay as they were, and those are sent as 0.
fn stepper_json(stepper: &Stepper) -> String {
    let mut previous_rows = &[][..];
    let mut steps = Vec::new();
    for step in &stepper.steps {
        let mut rows = Vec::new();
        for (index, row) in step.rows.iter().enumerate() {
            let is_unchanged = previous_rows.get(index) == Some(row);
            rows.push(if is_unchanged { json!(0) } else { json!([row.label, row.cells]) });
        }
        steps.push(json!([step.title, rows]));
        previous_rows = &step.rows;
    }
    json!({"columns": stepper.columns, "steps": steps}).to_string()
}

fn charts(measures: &[&Histogram], records: &Records) -> String {
    let header = "<tr><th>measure<th>outcome<th>games by value (log scale)<th>lowest<th>highest<th>hard suite";
    format!(
        "<table class=measures>{header}{}</table>",
        measures.iter().map(|measure| chart(measure, records.of(measure))).collect::<String>()
    )
}

/// Bars from 0 to the best value known, with a line where this run stopped.
fn chart(measure: &Histogram, best_known: Option<u64>) -> String {
    let Histogram { name, outcome, lowest, highest, bars, .. } = measure;
    let x = |value: u64| {
        value as f64 * CHART_WIDTH / (best_known.unwrap_or(0).max(*highest) as f64 + 1.0)
    };
    let tallest = (bars.values().copied().max().unwrap_or(1) as f64).ln_1p();
    let mut path = String::new();
    for (&start, &count) in bars {
        // There are four bars to each doubling.
        let width = 1 << (start.max(4).ilog2() - 2);
        let end = start.saturating_add(width).min(highest.saturating_add(1));
        let height = (CHART_HEIGHT * (count as f64).ln_1p() / tallest).ceil();
        path += &format!(
            "M{:.0} {CHART_HEIGHT}v-{height}H{:.0}v{height}",
            x(start).floor(),
            x(end).ceil()
        );
    }
    format!(
        "<tr><td>{}<td>{}<td><svg width={CHART_WIDTH} height={CHART_HEIGHT}><path d='{path}'/>\
         <path class=reach d='M{:.0} 0v{CHART_HEIGHT}'/></svg><td>{}<td>{}<td>{}",
        escape(&name.replace('#', "n")),
        escape(outcome),
        x(highest.saturating_add(1)),
        grouped(*lowest),
        grouped(*highest),
        best_known.map_or(String::new(), grouped),
    )
}
