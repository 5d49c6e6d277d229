use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "read-only-hint-missing",
    grade: Grade::GuessedNote,
    when: "A script tool only gets, lists or searches, and lacks `readOnlyHint`.",
    why: "Without the hint, an agent may interrupt its user to ask about a harmless call.",
    bad: tool!("list_trips", "Lists the traveller's booked trips, soonest first."),
    good: tool!(
        "list_trips",
        "Lists the traveller's booked trips, soonest first.",
        "annotations: { readOnlyHint: true }"
    ),
    checks: &[Check::Script(check)],
};

fn check(subject: &Subject, report: &mut Report) {
    let hints = subject.tool.hints();
    if let Some(intent) = subject.intent.as_ref().filter(|intent| intent.effect == Effect::Reads)
        && !hints.read_only_hint
        && !hints.consequential_hint
        && !subject.annotation_keys().iter().any(|key| key == "readOnlyHint")
        && !super::annotation_unknown::attempted(subject, "readOnlyHint")
    {
        let message = format!("Its name says {}, but it is not marked read-only.", quote(&intent.verb));
        let help = "If it changes nothing, add the hint. If it does, set the hint to `false`.";
        report.add(message, help).at("/annotations").js("annotations: { readOnlyHint: true },");
    }
}
