use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "consequential-hint-missing",
    grade: Grade::GuessedWarning,
    when: "A script tool pays, books, transfers or deletes, and lacks `consequentialHint`.",
    why: "The hint is how an agent knows to ask its user first. In a tool list, MCP's `destructiveHint` \
        counts too.",
    bad: tool!("pay_fare", "Charges the saved card."),
    good: tool!("pay_fare", "Charges the saved card.", "annotations: { consequentialHint: true }"),
    checks: &[Check::Script(check)],
};

fn check(subject: &Subject, report: &mut Report) {
    let hints = subject.tool.hints();
    // With `readOnlyHint`, it is `annotation-conflict`.
    if let Some(intent) = subject.intent.as_ref().filter(|intent| intent.effect == Effect::Commits)
        && !subject.tool.is_consequential()
        && !hints.read_only_hint
        && !super::annotation_unknown::attempted(subject, "consequentialHint")
    {
        let message = format!("Its name says {}, but it is not marked consequential.", quote(&intent.verb));
        let help = "If its effect is hard to undo, add the hint, so that agents ask first.";
        report.add(message, help).at("/annotations").js("annotations: { consequentialHint: true },");
    }
}
