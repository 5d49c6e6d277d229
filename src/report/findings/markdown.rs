//! Findings for a pull request or a job's summary.

use std::fmt::Write;

use super::Findings;
use crate::report::markdown::{block, prose};
use crate::report::terminal::indented;

pub fn write(report: &Findings, summary: &str) -> String {
    let mut page = format!("# WebMCP findings\n\n{summary}\n");
    for super::Problem { input, reason, .. } in &report.problems {
        _ = writeln!(page, "\n**Not checked:** {}\n\n{}", code(input), block("text", reason));
    }
    for items in report.items.chunk_by(|one, next| one.input == next.input) {
        _ = writeln!(page, "\n## {}\n", code(&items[0].input));
        for item in items {
            let tool = item.tool.as_ref().map(|tool| format!(" in {}", code(tool))).unwrap_or_default();
            let (severity, message) = (item.severity.label(), prose(&item.message));
            _ = writeln!(page, "- **{severity}** `{}`{tool}: {message}", item.rule);
            for (label, place) in [("Where", Some(&item.place)), ("Other", item.related.as_ref())] {
                let parts = place.into_iter().flat_map(|it| [it.address(), it.part().map(str::to_owned)]);
                let parts: Vec<_> = parts.flatten().map(|part| code(&part)).collect();
                if !parts.is_empty() {
                    _ = writeln!(page, "  - {label}: {}", parts.join(", "));
                }
            }
            _ = writeln!(page, "  - Fix: {}", prose(&item.help));
            page.extend(
                item.fix.as_ref().map(|fix| indented(&block(fix.language.label(), &fix.code), 4) + "\n"),
            );
        }
    }
    page
}

/// As in a finding's message, a backtick is shown as an apostrophe.
fn code(text: &str) -> String {
    crate::report::markdown::code(&text.replace('`', "'"))
}
