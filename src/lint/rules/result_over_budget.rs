use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "result-over-budget",
    grade: Grade::Note,
    when: "A result is over 1,500 characters.",
    why: "This is the budget in Chrome's guide to secure tools. An agent may cut a longer result short.",
    bad: called!("execute: () => ({ terms: \"Bags must be labelled. \".repeat(100) })"),
    good: called!("execute: () => ({ terms: \"https://example.com/terms\" })"),
    checks: &[Check::Call(check)],
};

const BUDGET: u64 = 1_500;

fn check(subject: &CallSubject, report: &mut Report) {
    // What counts is the text that the caller got: a string arrives without its quotes and escapes.
    if subject.call.result().is_some_and(|result| result.length() > BUDGET) {
        let length = match subject.call.received_or_inferred() {
            Some((Received::Text(text), _)) => text.length(),
            _ => subject.call.result().map_or(0, |result| result.length()),
        };
        if length > BUDGET {
            let help = format!("Keep to {BUDGET}: return fewer fields, or a page at a time.");
            report.add(format!("A result had {length} characters."), help);
        }
    }
}
