//! Findings as a compiler prints them.

use webmcp_inspector::lint::Severity;

use super::report::{Item, Report};
use crate::terminal::{BOLD, CYAN, DIM, RED, YELLOW, paint, safe};

pub fn write(report: &Report, summary: &str) -> String {
    let mut blocks: Vec<_> = report.items.iter().map(block).collect();
    blocks.push(summary.to_owned());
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
