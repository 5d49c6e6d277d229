use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "annotation-conflict",
    grade: Grade::GuessedWarning,
    when: "A tool is marked read-only, and is also consequential or has a verb that changes things.",
    why: "Agents run read-only tools without asking.",
    bad: tool!("add_bag", "Adds one checked bag to the booking.", "annotations: { readOnlyHint: true }"),
    good: tool!("add_bag", "Adds one checked bag to the booking."),
    checks: &[Check::Script(check)],
};

fn check(subject: &Subject, report: &mut Report) {
    let hints = subject.tool.hints();
    let message = match &subject.intent {
        _ if !hints.read_only_hint => return,
        _ if hints.consequential_hint => "It is marked both read-only and consequential.".to_owned(),
        Some(intent) if intent.effect != Effect::Reads => {
            format!("It is marked read-only, but its name says {}.", quote(&intent.verb))
        }
        _ => return,
    };
    report.add(message, "Keep `readOnlyHint` for tools that change nothing.").at("/annotations/readOnlyHint");
}
