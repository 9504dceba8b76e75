//! Reports as JUnit XML: a suite for each game, and a test for the run or for each finding.

use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{Report, Verdict};
use crate::text::printable_lines;

pub(crate) fn render(reports: &[Report], errors: &[String]) -> String {
    let mut junit = quick_junit::Report::new("twindeck");
    junit.add_test_suites(reports.iter().map(suite));
    for error in errors {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(printable_lines(error.as_bytes()));
        let mut suite = TestSuite::new("twindeck");
        suite.add_test_case(TestCase::new("set-up", status));
        junit.add_test_suite(suite);
    }
    junit.to_string().expect("writing to memory cannot fail")
}

fn suite(report: &Report) -> TestSuite {
    let mut tests = Vec::new();
    for (finding, number) in report.findings.iter().zip(1..) {
        let kind = if finding.verdict == Verdict::CE {
            NonSuccessKind::Error
        } else {
            NonSuccessKind::Failure
        };
        let mut status = TestCaseStatus::non_success(kind);
        status
            .set_type(format!("{:?}", finding.verdict))
            .set_message(&finding.summary)
            .set_description(finding.to_string());
        tests.push(TestCase::new(format!("{} finding {number}", report.command), status));
    }
    if tests.is_empty() {
        let status =
            if report.complete { TestCaseStatus::success() } else { TestCaseStatus::skipped() };
        tests.push(TestCase::new(&report.command, status));
    }
    let time = Duration::try_from_secs_f64(report.seconds).unwrap_or_default();
    tests.iter_mut().for_each(|test| _ = test.set_classname(&report.game));
    tests[0].set_time(time).set_system_out(report.to_string());
    let mut suite = TestSuite::new(&report.game);
    suite.set_time(time).add_test_cases(tests);
    suite
}
