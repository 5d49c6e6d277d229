//! Findings as a compiler prints them.

use super::{Findings, Item, Subject};
use crate::lint::Severity;
use crate::report::terminal::{BOLD, CYAN, DIM, RED, YELLOW, paint, safe};
use crate::source::Use;
use crate::text::shorten;

pub fn write(report: &Findings, summary: &str) -> String {
    let mut blocks = Vec::new();
    if let Subject::Files(1.., uses) = &report.subject {
        blocks.push(tools_in_source(uses));
    }
    blocks.extend(report.items.iter().map(block));
    // "No findings" would read as a pass.
    if !report.items.is_empty() || report.tools > 0 || report.problems.is_empty() {
        blocks.push(summary.to_owned());
    }
    blocks.join("\n\n")
}

fn block(item: &Item) -> String {
    let style = match item.severity {
        Severity::Error => RED,
        Severity::Warning => YELLOW,
        Severity::Note => CYAN,
    };
    let heading = paint(style, &format!("{}[{}]", item.severity.label(), item.rule));
    let mut lines = vec![format!("{heading}: {}", paint(BOLD, &item.message))];
    let mut add = |label: &str, text: &str| {
        lines.push(format!("{} {}", paint(DIM, &format!("{label:>7}")), safe(text)))
    };
    add("-->", &item.place.address().unwrap_or_else(|| item.input.clone()));
    match (&item.tool, item.place.part()) {
        (Some(tool), Some(part)) => add("tool:", &format!("{tool} at {part}")),
        (Some(tool), None) => add("tool:", tool),
        (None, Some(part)) => add("at:", part),
        (None, None) => {}
    }
    if let Some(other) = &item.related {
        let parts: Vec<_> = other.address().into_iter().chain(other.element.clone()).collect();
        add("other:", &parts.join(" at "));
    }
    if item.occurrences > 1 {
        add("seen:", &format!("{} times", item.occurrences));
    }
    add("help:", &item.help);
    item.fix.iter().flat_map(|fix| fix.code.lines()).for_each(|line| add("|", line));
    lines.join("\n")
}

fn tools_in_source(uses: &[Use]) -> String {
    let line = |found: &Use| {
        let name = found.name.as_ref().map(|name| format!(" {}", paint(BOLD, &shorten(name, 130))));
        let (file, kind) = (safe(&found.source.url), paint(DIM, found.kind.label()));
        format!("{file}:{}: {kind}{}", found.source.line, name.unwrap_or_default())
    };
    let lines: Vec<_> = uses.iter().filter(|found| found.kind.makes_a_tool()).map(line).collect();
    if lines.is_empty() { "No tool is registered or declared here.".to_owned() } else { lines.join("\n") }
}
