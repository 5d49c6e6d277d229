//! The report of `eval`, for people and as JSON.

use serde_json::{Value, json};
use webmcp_inspector::agent::{Miss, Remote, Scorecard, Usage};
use webmcp_inspector::text::{count, shorten};

use crate::terminal::{BOLD, DIM, GREEN, RED, YELLOW, paint, safe};

pub fn json(remote: &Remote, cards: &[Scorecard]) -> Value {
    let (runs, passed, tokens) = totals(cards);
    json!({ "model": remote.name(), "runs": runs, "passed": passed, "tokens": tokens, "cases": cards })
}

pub fn text(cards: &[Scorecard], min_pass: u32) -> String {
    let mut lines: Vec<String> = cards.iter().flat_map(|card| case(card, min_pass)).collect();
    let (runs, passed, tokens) = totals(cards);
    lines.push(format!("\n{passed} of {} passed. {tokens}.", count(runs as usize, "run")));
    lines.join("\n")
}

fn totals(cards: &[Scorecard]) -> (u32, u32, Usage) {
    let each = || cards.iter();
    (
        each().map(|card| card.runs).sum(),
        each().map(|card| card.passed).sum(),
        each().map(|card| card.tokens).sum(),
    )
}

fn case(card: &Scorecard, min_pass: u32) -> Vec<String> {
    let verdict = match card.runs {
        0 => paint(YELLOW, "----"),
        _ if card.meets(min_pass) => paint(GREEN, "pass"),
        _ => paint(RED, "FAIL"),
    };
    let mut lines = vec![format!(
        "{verdict} {}/{}  {}",
        card.passed,
        card.runs,
        paint(BOLD, &shorten(&card.prompt, 200))
    )];
    let mut add = |line: String| lines.push(format!("     {line}"));
    if let Some(name) = card.name.as_ref().filter(|name| **name != card.prompt) {
        add(paint(DIM, name));
    }
    if card.passed < card.runs {
        add(format!(
            "right tools {1}/{0}, with the right arguments {2}/{0}",
            card.runs, card.right_tools, card.passed
        ));
    }
    for miss in &card.instead {
        add(format!("{}× instead: {}", miss.runs, safe(&chosen(miss))));
        miss.faults.iter().for_each(|fault| add(format!("   {}", paint(DIM, fault))));
    }
    if !card.not_run.is_empty() {
        add(paint(DIM, &format!("scored but not run: {}", card.not_run.join(", "))));
    }
    card.errors.iter().for_each(|error| add(format!("{} {}", paint(YELLOW, "not scored:"), safe(error))));
    lines
}

fn chosen(miss: &Miss) -> String {
    if miss.calls.is_empty() {
        return format!("no call, and the answer \"{}\"", shorten(&miss.answer, 200));
    }
    let calls = miss
        .calls
        .iter()
        .map(|call| format!("{} {}", call.function_name, shorten(&call.arguments.to_string(), 200)));
    calls.collect::<Vec<_>>().join(", then ")
}
