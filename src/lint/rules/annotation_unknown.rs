use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "annotation-unknown",
    grade: Grade::Warning,
    when: "`annotations` has a key that Chrome drops, such as `readOnly` or MCP's `destructiveHint`.",
    why: "The author believes that the tool is marked, and agents see no mark. In a tool list, MCP's own \
        hints are accepted.",
    bad: tool!(
        "list_trips",
        "Lists the traveller's booked trips, soonest first.",
        "annotations: { readOnly: true }"
    ),
    good: tool!(
        "list_trips",
        "Lists the traveller's booked trips, soonest first.",
        "annotations: { readOnlyHint: true }"
    ),
    checks: &[Check::Script(check)],
};

const HINTS: [&str; 4] = ["readOnlyHint", "untrustedContentHint", "consequentialHint", "debugging"];
const MCP_ANNOTATIONS: &str = "title destructiveHint idempotentHint openWorldHint";

/// The hint that a key is, or is meant for.
pub(crate) fn hint_for(key: &str) -> Option<&'static str> {
    match split(key).iter().map(String::as_str).find(|word| *word != "is")? {
        "read" | "readonly" => Some("readOnlyHint"),
        "untrusted" => Some("untrustedContentHint"),
        "consequential" | "destructive" | "dangerous" => Some("consequentialHint"),
        "debug" | "debugging" => Some("debugging"),
        _ => nearest(key, HINTS),
    }
}

/// Whether the author tried to give `hint` under a wrong key or in the wrong place, which has its own finding.
pub(crate) fn attempted(subject: &Subject, hint: &str) -> bool {
    let wrong_keys = subject.annotation_keys().iter().filter(|key| *key != hint);
    wrong_keys.chain(subject.members()).any(|key| hint_for(key) == Some(hint))
}

fn check(subject: &Subject, report: &mut Report) {
    for key in subject.annotation_keys() {
        if HINTS.contains(&key.as_str()) || subject.from_list && among(key, MCP_ANNOTATIONS) {
            continue;
        }
        let help = match hint_for(key) {
            Some(hint) => format!("Use `{hint}`."),
            None if key == "title" => "Put `title` beside `name`.".to_owned(),
            None => format!("Remove it. The hints are {}.", quote_all(HINTS)),
        };
        let finding = report.add(format!("Chrome drops the annotation {}.", quote(key)), help);
        hint_for(key).map(|hint| finding.js(format!("{hint}: true,")));
        finding.at(child("/annotations", key));
    }
}
