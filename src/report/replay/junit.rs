//! The verdicts as JUnit XML: a suite for each trace, and a case for each step.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Run, text};
use crate::replay::Verdict;
use crate::report::terminal::safe;

pub fn report(runs: &[Run]) -> String {
    let mut report = Report::new("webmcp-inspector replay");
    report.add_test_suites(runs.iter().map(suite));
    report.to_string().expect("it is written to memory")
}

/// XML cannot hold control characters or these two, even as references.
fn xml_text(text: &str) -> String {
    safe(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn suite(run: &Run) -> TestSuite {
    let file = xml_text(&run.file);
    let mut suite = TestSuite::new(&file);
    for (index, step) in run.replay.steps().iter().enumerate() {
        let report = run.reports.get(index);
        let (mut status, message) = match (report.map(|report| report.verdict), &run.error) {
            (None, Some(error)) if index == run.reports.len() => {
                (TestCaseStatus::non_success(NonSuccessKind::Error), &**error)
            }
            (None, _) => (TestCaseStatus::skipped(), "Not reached"),
            (Some(Verdict::Skipped), _) => (TestCaseStatus::skipped(), "Made by the page itself"),
            (Some(verdict), _) if verdict.passes() => (TestCaseStatus::success(), ""),
            (Some(verdict), _) => (TestCaseStatus::non_success(NonSuccessKind::Failure), verdict.label()),
        };
        let at =
            report.and_then(|report| report.differences.first()).map(|first| format!(" at {}", first.path));
        status.set_message(xml_text(&format!("{message}{}", at.unwrap_or_default())));
        let details: Vec<_> =
            report.into_iter().flat_map(text::details).map(|line| xml_text(&line)).collect();
        status.set_description(details.join("\n"));
        let mut case = TestCase::new(xml_text(&format!("{} {}", index + 1, step.tool.name)), status);
        case.set_classname(&file);
        case.time = report.and_then(|report| Duration::try_from_secs_f64(report.duration()? / 1000.0).ok());
        suite.add_test_case(case);
    }
    suite
}
