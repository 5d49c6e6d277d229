//! How the cases of an eval went.

use serde_json::json;

use super::{Format, Output, Report, Status, pretty};
use crate::agent::{Miss, Scorecard, Usage};
use crate::report::terminal::{BOLD, DIM, GREEN, RED, YELLOW, paint, safe};
use crate::text::{count, shorten};

pub struct Scores {
    pub model: String,
    pub cards: Vec<Scorecard>,
    /// The percentage of each case's runs that must pass.
    pub min_pass: u32,
    /// Why the runs ended early.
    pub error: Option<String>,
}

impl Report for Scores {
    fn render(&self, format: Format) -> Output {
        let cards = || self.cards.iter();
        let (runs, passed) =
            cards().fold((0, 0), |(runs, passed), card| (runs + card.runs, passed + card.passed));
        let tokens: Usage = cards().map(|card| card.tokens).sum();
        // Runs that were paid for are reported, whatever happened after them.
        let body = match format {
            _ if runs == 0 => String::new(),
            Format::Json => pretty(
                &json!({ "model": self.model, "runs": runs, "passed": passed, "tokens": tokens, "cases": self.cards }),
            ),
            _ => {
                let lines: Vec<_> = cards().flat_map(|card| case(card, self.min_pass)).collect();
                lines.join("\n")
                    + &format!("\n\n{passed} of {} passed. {tokens}.", count(runs as usize, "run"))
            }
        };
        let unscored: Vec<_> = cards().flat_map(|card| &card.errors).collect();
        let last = unscored
            .last()
            .map(|last| format!("{} could not be scored. {last}", count(unscored.len(), "run")));
        let errors = Vec::from_iter(self.error.clone().or(last));
        let status = Status::of(errors.is_empty(), cards().all(|card| card.meets(self.min_pass)));
        Output { body, errors, status, ..Output::default() }
    }
}

fn case(card: &Scorecard, min_pass: u32) -> Vec<String> {
    let verdict = match card.runs {
        0 => paint(YELLOW, "----"),
        _ if card.meets(min_pass) => paint(GREEN, "pass"),
        _ => paint(RED, "FAIL"),
    };
    let Scorecard { runs, passed, right_tools, .. } = card;
    let mut lines = vec![format!("{verdict} {passed}/{runs}  {}", paint(BOLD, &shorten(&card.prompt, 200)))];
    let mut add = |line: String| lines.push(format!("     {line}"));
    if let Some(name) = card.name.as_ref().filter(|name| **name != card.prompt) {
        add(paint(DIM, name));
    }
    if card.passed < card.runs {
        add(format!("right tools {right_tools}/{runs}, with the right arguments {passed}/{runs}"));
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
