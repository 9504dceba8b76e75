//! Reports as JUnit XML: a suite for each game, and a test for the run or for each finding and gap.

use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{FindingReport, Report};
use crate::model::Verdict;
use crate::text::printable_lines;

pub(crate) fn render(reports: &[Report], errors: &[String]) -> String {
    let mut junit = quick_junit::Report::new("twindeck");
    junit.add_test_suites(reports.iter().map(suite));
    for cause in errors {
        let mut suite = TestSuite::new("twindeck");
        suite.add_test_case(TestCase::new("set-up", error(cause)));
        junit.add_test_suite(suite);
    }
    let xml = junit.to_string().expect("writing to memory cannot fail");
    // Jenkins's schema allows no `skipped` on the outermost element, which comes first.
    let xml = xml.replacen(&format!(r#" skipped="{}""#, junit.skipped), "", 1);
    // XML has no way to hold these two, and the writer lets them through.
    xml.replace('\u{fffe}', r"\u{fffe}").replace('\u{ffff}', r"\u{ffff}")
}

fn suite(report: &Report) -> TestSuite {
    let command = &report.header.command.to_string();
    let mut tests = Vec::new();
    for (finding, number) in report.findings.iter().zip(1..) {
        tests.push(TestCase::new(format!("{command} finding {number}"), failure(finding)));
    }
    for (gap, number) in report.gaps.iter().zip(1..) {
        tests.push(TestCase::new(format!("{command} gap {number}"), error(gap)));
    }
    if tests.is_empty() && report.complete && !report.idle {
        tests.push(TestCase::new(command, TestCaseStatus::success()));
    } else if tests.is_empty() {
        tests.push(TestCase::new(command, TestCaseStatus::skipped()));
    }
    for test in &mut tests {
        test.set_classname(&report.game);
    }
    let time = Duration::try_from_secs_f64(report.seconds).unwrap_or_default();
    tests[0].set_time(time).set_system_out(report.to_string());
    let mut suite = TestSuite::new(&report.game);
    suite.set_time(time).add_test_cases(tests);
    suite
}

fn failure(finding: &FindingReport) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(match finding.verdict {
        Verdict::CE => NonSuccessKind::Error,
        _ => NonSuccessKind::Failure,
    });
    status
        .set_type(format!("{:?}", finding.verdict))
        .set_message(printable_lines(finding.summary.as_bytes()))
        .set_description(finding.to_string());
    status
}

fn error(cause: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(printable_lines(cause.as_bytes()));
    status
}
