use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "debugging-hint",
    grade: Grade::GuessedNote,
    when: "A diagnostic tool lacks `debugging`, or a consequential tool has it.",
    why: "The hint keeps developers' tools out of a visitor's agent. It is not access control: anyone can \
        still call the tool.",
    bad: tool!("dump_state", "Returns the whole store, for debugging."),
    good: tool!("dump_state", "Returns the whole store, for debugging.", "annotations: { debugging: true }"),
    checks: &[Check::Script(check)],
};

fn check(subject: &Subject, report: &mut Report) {
    let hints = subject.tool.hints();
    if hints.debugging && hints.consequential_hint {
        let help = "`debugging` does not stop anyone calling it. Leave the tool out of production builds.";
        report.add("A debugging tool is consequential.", help).at("/annotations/debugging");
    }
    if hints.debugging || super::annotation_unknown::attempted(subject, "debugging") {
        return;
    }
    // Anywhere but at the end of the first sentence, debugging tends to be one use among others.
    let opening = split(sentences(&subject.tool.description).next().unwrap_or_default());
    let name = split(&subject.tool.name);
    // A debugger's own tools are for its visitors.
    let found = find_phrase(&name, &["debug|devtools", "dump app? state|store"])
        .filter(|_| !name.iter().any(|word| stem(word) == "session"))
        .or_else(|| find_phrase(&opening[opening.len().saturating_sub(3)..], &["for debugging|diagnostics"]));
    if let Some(words) = found {
        let message =
            format!("It sounds like a developer's tool ({}), but is not marked as one.", quote(&words));
        report.add(message, "Add the hint to `annotations`.").at("/annotations").js("debugging: true,");
    }
}
