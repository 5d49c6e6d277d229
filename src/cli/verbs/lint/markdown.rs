//! Findings for a pull request or a job's summary. The page's words stay inside code spans and blocks.

use std::fmt::Write;

use webmcp_inspector::text::spans;

use super::report::Report;
use crate::terminal::{safe, safe_lines};

pub fn write(report: &Report, summary: &str) -> String {
    let mut page = format!("# WebMCP findings\n\n{summary}\n");
    for problem in &report.problems {
        _ = write!(
            page,
            "\n**Not checked:** {}\n\n{}",
            code(&problem.input),
            block("text", &problem.reason, "")
        );
    }
    for items in report.items.chunk_by(|one, next| one.input == next.input) {
        _ = writeln!(page, "\n## {}\n", code(&items[0].input));
        for item in items {
            let tool = item.tool.as_ref().map(|tool| format!(" in {}", code(tool))).unwrap_or_default();
            _ = writeln!(
                page,
                "- **{}** `{}`{tool}: {}",
                item.severity.label(),
                item.rule,
                prose(&item.message)
            );
            for (label, place) in [("Where", Some(&item.place)), ("Other", item.related.as_ref())] {
                let parts = place.into_iter().flat_map(|it| [it.address(), it.part().map(str::to_owned)]);
                let parts: Vec<_> = parts.flatten().map(|part| code(&part)).collect();
                if !parts.is_empty() {
                    _ = writeln!(page, "  - {label}: {}", parts.join(", "));
                }
            }
            _ = writeln!(page, "  - Fix: {}", prose(&item.help));
            page.extend(item.fix.as_ref().map(|fix| block(fix.language.label(), &fix.code, "    ")));
        }
    }
    page
}

fn code(text: &str) -> String {
    format!("`{}`", safe(text).replace('`', "'"))
}

/// A validator's sentence can quote a schema outside a code span.
fn prose(text: &str) -> String {
    let escape = |piece: &str| {
        let escaped = |c| "\\*_[]<>&~@#!$".contains(c).then_some('\\').into_iter().chain([c]);
        safe(piece)
            .chars()
            .flat_map(escaped)
            .collect::<String>()
            .replace("://", "\\://")
            .replace("www.", "www\\.")
    };
    spans(text).map(|(piece, is_code)| if is_code { code(piece) } else { escape(piece) }).collect()
}

fn block(language: &str, text: &str, indent: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", safe_lines(text))
        .lines()
        .map(|line| format!("{indent}{line}\n"))
        .collect()
}
