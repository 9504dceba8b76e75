//! Reports as one self-contained page. All text from outside goes through [`escape`].

use super::{Histogram, Report, Reported};
use crate::text::grouped;

const PAGE: &str = include_str!("page.html");
const CHART_WIDTH: f64 = 200.0;
const CHART_HEIGHT: f64 = 30.0;

pub(crate) fn render(reports: &[Report], errors: &[String]) -> String {
    let error =
        |error: &String| format!("<h2><b class=fail>error</b></h2><pre>{}</pre>", escape(error));
    let body: String = reports.iter().map(section).chain(errors.iter().map(error)).collect();
    PAGE.replacen("<!-- reports -->", &body, 1)
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('\'', "&#39;")
}

fn section(report: &Report) -> String {
    let class = if report.passed() { "pass" } else { "fail" };
    let mut html = format!(
        "<section><h2><b class={class}>{:?}</b> {}</h2><dl>",
        report.verdict,
        escape(&report.headline())
    );
    for (label, text) in report.coverage() {
        html += &format!("<dt>{label}<dd>{}", escape(&text));
    }
    html += "</dl>";
    html.extend(report.findings.iter().map(finding));
    let (headline, others): (Vec<_>, Vec<_>) =
        report.measures.iter().partition(|measure| measure.headline);
    if !headline.is_empty() {
        html += &format!("<h3>How far this run reached</h3>{}", charts(&headline));
    }
    if !others.is_empty() {
        html += &format!(
            "<details><summary>{} more measures</summary>{}</details>",
            others.len(),
            charts(&others)
        );
    }
    html + "</section>\n"
}

fn finding(finding: &Reported) -> String {
    let mut html = format!("<article><pre>{}</pre>", escape(&finding.to_string()));
    if !finding.steps.is_empty() {
        // Most rows stay as they were, and those are sent as 0.
        let mut previous: &[(String, Vec<String>)] = &[];
        let mut steps = Vec::new();
        for step in &finding.steps {
            let row = |(index, row)| {
                if previous.get(index) == Some(row) { 0.into() } else { serde_json::json!(row) }
            };
            steps.push(serde_json::json!([
                step.title,
                step.rows.iter().enumerate().map(row).collect::<Vec<_>>()
            ]));
            previous = &step.rows;
        }
        let game = serde_json::json!({"columns": finding.columns, "steps": steps});
        html += &format!("<div class=game data-game='{}'></div>", escape(&game.to_string()));
    }
    html + "</article>"
}

fn charts(measures: &[&Histogram]) -> String {
    let header = "<tr><th>measure<th>outcome<th>games by value (log scale)<th>lowest<th>highest<th>hard suite";
    format!(
        "<table class=measures>{header}{}</table>",
        measures.iter().map(|measure| chart(measure)).collect::<String>()
    )
}

/// Bars from 0 to the best value known, with a line where this run stopped.
fn chart(measure: &Histogram) -> String {
    let Histogram { name, outcome, lowest, highest, bars, best_known, .. } = measure;
    let x = |value: u64| {
        value as f64 * CHART_WIDTH / (best_known.unwrap_or(0).max(*highest) as f64 + 1.0)
    };
    let tallest = (bars.values().copied().max().unwrap_or(1) as f64).ln_1p();
    let mut path = String::new();
    for (&start, &count) in bars {
        let end = (start + 1)
            .max(start + (1 << start.max(4).ilog2() >> 2))
            .min(highest.saturating_add(1));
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
